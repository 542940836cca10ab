package config

import (
	"slices"

	"github.com/agora/agora/internal/jsonfile"
)

// A flow may be the markup that pytransitions' MarkupMachine exports, which has keys that a flow has no use for.

// foreignKey is one of those. Without a refusal, it changes nothing here whatever its value. With one, it is
// accepted only while it is null, false or an empty list.
type foreignKey struct{ name, refusal string }

const (
	autoTransitionsKey = "auto_transitions"

	noMachineCallbacks = `callbacks of the whole machine are not run: move them to "before", "after" or a state`
	noNesting          = "states cannot be nested: list each as a state of the flow"
)

var (
	foreignFlowKeys = []foreignKey{
		// These concern Python's objects, and the calls of Python's callbacks.
		{name: "name"}, {name: "models"}, {name: "model_attribute"}, {name: "model_override"},
		{name: "send_event"}, {name: "queued"},
		// A trigger that no transition takes is always ignored.
		{name: "ignore_invalid_triggers"},
		{autoTransitionsKey, "there are no to_<state> triggers, since they would skip every condition: " +
			"build the machine with auto_transitions=False, or write false here"},
		{"ordered_transitions", `no transitions are added for you: write each "next_state" transition out`},
		{"before_state_change", noMachineCallbacks}, {"after_state_change", noMachineCallbacks},
		{"prepare_event", noMachineCallbacks}, {"finalize_event", noMachineCallbacks},
		{"on_final", `it is not run: move its callbacks to "on_enter" of the final states`},
		{"on_exception", "it is not run, since an error pauses the conversation: remove it"},
	}
	foreignStateKeys = []foreignKey{
		{name: "ignore_invalid_triggers"}, {name: "tags"}, {name: "label"},
		{"children", noNesting}, {"initial", noNesting}, {"transitions", noNesting},
	}
	foreignTransitionKeys = []foreignKey{
		{name: "label"},
		{"prepare", `no callback runs ahead of the conditions: move it to "before", or compute it in the condition`},
	}
)

// objectBeside is like object, but also knows foreign keys and refuses those that would have an effect.
func (v value) objectBeside(foreign []foreignKey, own ...string) (object, bool) {
	known := slices.Clone(own)
	for _, key := range foreign {
		known = append(known, key.name)
	}
	o, ok := v.object(known...)
	for _, key := range foreign {
		if setting := o.get(key.name); key.refusal != "" && setting.isSet() {
			setting.fail("%s", key.refusal)
		}
	}
	return o, ok
}

func (v value) isSet() bool {
	return v.given() && !v.isEmptyList() && (!v.is(jsonfile.Bool) || v.node.Text == "true")
}
