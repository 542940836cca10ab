package config

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// flowWith returns a flow from "a", which states must declare, to the final
// state "end". Its states start on line 2, and its transitions two lines after them.
func flowWith(states, transitions string) string {
	return `{"initial": "a", "states": [{"name": "end", "final": true},
		` + states + `
		], "transitions": [["ended", "a", "end"],
		` + transitions + `
		]}`
}

func TestEveryKeyOfAFlowIsRead(t *testing.T) {
	spec := sound(t, files{"m/states.JSON": flowWith(
		`{"name": "a", "on_enter": [{"set": {"z": 1, "temp:a": "$z + 1"}}, "evaluate"], "on_exit": "evaluate",
		  "timeout": 60, "on_timeout": ["evaluate", "repriced"], "prompt": "P", "actions": ["query", "LEAVE"]},
		 {"name": "café", "actions": []}`,
		`{"trigger": "repriced", "source": ["a", "cafe\u0301"], "dest": "=", "unless": ["$z", "$step"]},
		 ["replied", "*", null, "$offers", null, "evaluate", ["evaluate"]], ["in", "a", "café"], ["out", "café", "end"]`,
	)}).Flow.Spec()
	evaluate := []engine.Callback{{Evaluate: true}}
	set := []engine.Assignment{
		{Name: "z", Value: json.RawMessage(`1`)}, {Name: "temp:a", Value: json.RawMessage(`"$z + 1"`)},
	}
	expectEqual(t, spec.States[1:], []engine.State{{
		Name: "a", OnEnter: []engine.Callback{{Set: set}, {Evaluate: true}}, OnExit: evaluate,
		Timeout: engine.Duration(time.Minute), OnTimeout: []engine.Callback{{Evaluate: true}, {Trigger: "repriced"}},
		Prompt:  agent.Instruction{Text: "P", Origin: "configurations/m/states.JSON:3"},
		Actions: []agora.Action{agora.ActionQuery, agora.ActionLeave},
	}, {Name: "café", Actions: []agora.Action{}}})
	expectEqual(t, spec.Transitions[1:3], []engine.Transition{
		{Trigger: "repriced", Source: []string{"a", "café"}, Dest: "=", Unless: []string{"$z", "$step"}},
		{Trigger: "replied", Source: []string{"*"}, Conditions: []string{"$offers"}, Before: evaluate, After: evaluate},
	})
}

func TestAFileWithoutTransitionsGetsTheDefaultFlow(t *testing.T) {
	a := sound(t, files{"m/states.JSON": `{"initial": "entering",
		"states": ["entering", {"name": "waiting-for-offers", "actions": "BUY"}, "success", "fail"]}`})
	want := engine.DefaultFlow()
	want.States[1].Actions = []agora.Action{agora.ActionBuy}
	expectEqual(t, a.Flow.Spec(), want)
}

func TestProblemsOfAFileWithoutTransitions(t *testing.T) {
	const others = `"waiting-for-offers", "success", "failure"`
	expectEachMarked(t, "m/states.JSON", nil, map[string]string{
		"empty": `{} //! "states" is missing //! "initial" is missing`,
		"other name": `{"initial": "enterin", "states": ["enterin", ` + others +
			`]} //! "enterin" is none of them; did you mean "entering"?`,
		"missing name":  `{"initial": "entering", "states": ["entering", "success", "fail"]} //! add waiting-for-offers`,
		"both failures": `{"initial": "entering", "states": ["entering", "fail", ` + others + `]} //! "fail" is none of them`,
		"other initial": `{"initial": "failure", "states": ["entering", ` + others + `]} //! starts in "entering"`,
		"other final": `{"initial": "entering", "states": [{"name": "entering", "final": true}, ` + others +
			`]} //! is false for "entering"`,
	})
}

func TestProblemsOfStates(t *testing.T) {
	expectEachMarked(t, "m/states.JSON", nil, map[string]string{
		"twice":          flowWith("\"a\",\n\"A\" //! declared twice, first on line 2", ""),
		"bad name":       flowWith(`"a", {"name": "x/y", "final": true} //! a name has only`, `["go", "a", "x/y"]`),
		"no name":        flowWith(`"a", {"final": true} //! "name" is missing`, `["go", "a", "b"]`),
		"wrong type":     flowWith(`"a", {"name": "b", "final": "yes"} //! expected true or false`, `["go", "a", "b"]`),
		"open success":   flowWith(`"a", "success" //! must be final`, `["go", "a", "success"]`),
		"other success":  flowWith(`"a", {"name": "Success", "final": true} //! lower case`, `["go", "a", "Success"]`),
		"action":         flowWith(`{"name": "a", "actions": ["QUERRY"]} //! did you mean "QUERY"?`, ""),
		"only timeout":   flowWith(`{"name": "a", "timeout": 5} //! needs "on_timeout"`, ""),
		"no timeout":     flowWith(`{"name": "a", "on_timeout": "ended"} //! needs "timeout"`, ""),
		"engine trigger": flowWith(`{"name": "a", "timeout": 5, "on_timeout": "replied"} //! only the engine fires`, ""),
		"idle trigger": flowWith(`"b", {"name": "a", "timeout": 5, "on_timeout": "back"} //! no transition takes the `+
			`trigger "back" from the state "a"`,
			`["go", "a", "b"], ["back", "b", "a"]`),
		"initial success": `{"initial": "success", "states": [{"name": "success", "final": true}], ` +
			`"transitions": []} //! cannot start in`,
		"callbacks": flowWith(`{"name": "a", "on_enter": [
			"evalute", //! did you mean "evaluate"?
			"ended", //! unknown callback
			5, //! not a number
			{}, //! expected "evaluate", 
			{"compute": 1}, //! expected an object
			{"set": {"budget": 1}}, //! shadow
			{"set": {"app:x": 1}}, //! the agora's state
			{"set": {"$n": 1}} //! with no "$"
		]}`, ""),
	})
}

func TestProblemsOfTransitions(t *testing.T) {
	expectEachMarked(t, "m/states.JSON", nil, map[string]string{
		"keys": flowWith(`"a"`, `
			{"trigger": "go", "source": "a"}, //! "dest" is missing
			{"dest": "end"}, //! "trigger" is missing //! "source" is missing
			{"trigger": "go", "source": [], "dest": "end"}, //! empty
			{"trigger": "go", "source": "a", "dest": "end", "condition": "1"}, //! did you mean "conditions"?
			["go", "b", "ennd"], //! unknown state "b" //! did you mean "end"?
			["go/on", "a", "end"], //! a name has only
			["Go", "a", "end"], //! also spelt "go"
			["replyed", "a", "end"], //! did you mean "replied"?
			["edned", "a", "end"], //! did you mean "ended"?
			["go", "a", "end", "$spent >"], //! bad expression
			["go", "a", "end", true], //! expected text
			["go", "a", "end", "$goalsmet", "$user:x"], //! did you mean $goalsMet? //! no "set"
			["go", "a", "end", "$agent"], //! unknown variable $agent
			["go", "a", null, [], [], {"set": {"n": "$count + 1", "m": "prose with $count"}}] //! unknown variable $count`),
		"shapes": flowWith(`"a", "b"`, `
			["go", "a"], //! the first 3 to 7
			"go" //! expected an object or`),
	})
}

func TestProblemsOfTheGraph(t *testing.T) {
	expectEachMarked(t, "m/states.JSON", nil, map[string]string{
		"unreachable":        flowWith(`"a", "b" //! "b" is unreachable`, `["go", "b", "end"]`),
		"behind a final one": flowWith(`"a", "b" //! "b" is unreachable`, `["go", "end", "b"], ["go", "b", "end"]`),
		"dead end": flowWith(`"a", "b", "c" //! "c" has no way to a final state: add a transition, `+
			`or give it "final": true`, `["go", "a", "b"], ["go", "b", "c"], ["go", "c", "="]`),
		"circle": flowWith(`"a", "b", "c" //! "b" has no way //! "c" has no way`,
			`["go", ["a", "c"], "b"], ["go", "b", "c"]`),
		"a typo is one fault": flowWith(`"a", "paying"`, `["go", "paying", "end"], ["go", "a", "payng"] //! unknown state`),
		"all at once": flowWith(`"a", "lost", "after", "trap" //! "lost" is unreachable //! "trap" has no way`,
			`["go", "lost", "after"], ["go", "after", "end"], ["fall", "a", "trap"], ["go", "a", "nowhere"] //! unknown state`),
	})
}
