package config

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agora/agora/configurations"
)

// FuzzStatesFile drives every flow that loads to its end, starting from the examples.
func FuzzStatesFile(f *testing.F) {
	names, _ := fs.Glob(configurations.Examples, "*/"+statesFile)
	for seed, name := range names {
		data, _ := fs.ReadFile(configurations.Examples, name)
		f.Add(data, uint64(seed))
	}
	for seed := range uint64(20) {
		f.Add(randomFlow(seed), seed)
	}
	f.Fuzz(func(t *testing.T, states []byte, seed uint64) {
		if a := withStates(states); len(a.Problems) == 0 {
			newMission(t, a, seed).runToTheEnd()
		}
	})
}

// FuzzRandomFlow reaches the odd flows that changing bytes of a file seldom gives.
func FuzzRandomFlow(f *testing.F) {
	f.Add(uint64(0), uint64(0))
	f.Fuzz(func(t *testing.T, flow, seed uint64) {
		if a := withStates(randomFlow(flow)); len(a.Problems) == 0 {
			t.Logf("%s", randomFlow(flow))
			newMission(t, a, seed).runToTheEnd()
		}
	})
}

// The fuzz targets would prove nothing if no flow loaded, or if all ended alike.
func TestRandomFlowsEndInEveryWay(t *testing.T) {
	endings := map[string]int{}
	for seed := range uint64(300) {
		if a := withStates(randomFlow(seed)); len(a.Problems) == 0 {
			endings[newMission(t, a, seed).runToTheEnd()]++
		}
	}
	for _, ending := range []string{"success", "failure", "paused", "waiting"} {
		if endings[ending] == 0 {
			t.Errorf("no flow ended as %s: %v", ending, endings)
		}
	}
}

func withStates(states []byte) *Agora {
	w := &Workspace{Embedded: true, Source: fstest.MapFS{
		"m/agora.JSON": {Data: []byte(`{"clock": {"start": "2024-05-20T09:00:00Z"}}`)},
		"m/agents/A.JSON": {
			Data: []byte(`{"role": "buyer", "budget": 9, "goals": ["tea", "figs"], "limits": {"steps": 12}, "state": {"n": 0}}`),
		},
		"m/" + statesFile: {Data: states},
	}}
	w.read()
	return w.Agoras[0]
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomFlow writes a states.JSON whose states can all be reached and left.
func randomFlow(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	callback := func() string {
		return pick(random, `[]`, `"evaluate"`, `"evaluate"`, `{"set": {"n": "$n + 1"}}`,
			`["evaluate", {"set": {"temp:x": "6 / (3 - $n)"}}]`)
	}
	transition := func(trigger, source, dest string) string {
		condition := pick(random, `[]`, `[]`, `[]`, `"$goalsMet == $goalsTotal"`, `"$n < 3"`, `"$step > 2"`,
			`"$reason == 'leave'"`, `"$offers"`)
		return fmt.Sprintf(`{"trigger": %q, "source": %q, "dest": %s, "conditions": %s, "after": %s}`,
			trigger, source, dest, condition, callback())
	}
	trigger := func() string { return pick(random, "planned", "replied", "replied", "ended", "nudge") }
	var states, transitions []string
	for _, link := range []string{"a b", "b c", "c success"} {
		name, next, _ := strings.Cut(link, " ")
		extra := pick(random, ``, ``, `, "actions": ["QUERY", "WAIT"]`,
			`, "timeout": "2h", "on_timeout": `+pick(random, `"nudge"`, `"ended"`, `"evaluate"`))
		states = append(states, fmt.Sprintf(`{"name": %q, "on_enter": %s, "on_exit": %s%s}`,
			name, callback(), callback(), extra))
		transitions = append(transitions, transition(trigger(), name, `"`+next+`"`))
	}
	transitions = append(transitions, transition("ended", "*", `"failure"`),
		transition("nudge", "*", pick(random, `"a"`, `"="`, `"success"`)))
	for range random.IntN(6) {
		transitions = append(transitions, transition(trigger(), pick(random, "a", "b", "c", "*"),
			pick(random, `"a"`, `"b"`, `"="`, `null`, `null`, `"success"`)))
	}
	random.Shuffle(len(transitions), func(i, j int) { transitions[i], transitions[j] = transitions[j], transitions[i] })
	file, _ := json.Marshal(json.RawMessage(fmt.Sprintf(
		`{"initial": "a", "states": [%s, {"name": "success", "final": true}, {"name": "failure", "final": true}], `+
			`"transitions": [%s]}`,
		strings.Join(states, ","), strings.Join(transitions, ","))))
	return file
}
