package config

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/engine"
)

// exported returns a workspace whose flow was written by testdata/pytransitions/export.py.
func exported(t *testing.T, name string) files {
	t.Helper()
	data, err := os.ReadFile("testdata/pytransitions/" + name + ".json")
	must(t, err)
	return files{"m/states.JSON": string(data)}
}

func TestAnExportOfPytransitionsLoads(t *testing.T) {
	for _, name := range []string{"plain", "settings"} {
		spec := sound(t, exported(t, name)).Flow.Spec()
		expectEqual(t, spec.Initial, "browsing")
		expectEqual(t, spec.States[0].OnEnter, []engine.Callback{{Evaluate: true}})
		// The export has no dest for a transition that stays in its state.
		expectEqual(t, spec.Transitions[3], engine.Transition{
			Trigger: "replied", Source: []string{"haggling"}, After: []engine.Callback{{Evaluate: true}},
		})
	}
	haggling := sound(t, exported(t, "settings")).Flow.Spec().States[1]
	expectEqual(t, time.Duration(haggling.Timeout), 90*time.Second)
}

func TestSettingsOfPytransitionsThatWouldHaveAnEffectAreRefusedByName(t *testing.T) {
	for name, want := range map[string][]string{
		"automatic": {"auto_transitions"},
		"nested":    {"initial", "children"},
		"callbacks": {
			"before_state_change", "after_state_change", "prepare_event", "finalize_event", "on_exception", "on_final",
			"prepare", "after", "conditions",
		},
	} {
		var got []string
		for _, problem := range load(t, write(t, exported(t, name))).Problems() {
			key, _, _ := strings.Cut(problem.Message, ": ")
			got = append(got, key)
		}
		expectEqual(t, got, want)
	}
}
