package config

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/spell"
)

var engineTriggers = []string{engine.Planned, engine.Replied, engine.Ended}

// timeoutTrigger is a trigger that a state's on_timeout fires.
type timeoutTrigger struct {
	state, trigger string
	at             value
}

func (f *flowFile) readTrigger(v value) string {
	trigger, ok := v.name()
	if !ok {
		return unknownName
	}
	if meant, slip := misspeltEngineTrigger(trigger); slip {
		v.fail("the engine never fires %q, and it looks like a misspelling of a built-in trigger; did you mean %q?",
			trigger, meant)
		return meant
	}
	same := sameID(trigger)
	for _, earlier := range f.spec.Transitions {
		if earlier.Trigger != trigger && same(earlier.Trigger) {
			v.fail("%q is also spelt %q: keep one spelling", trigger, earlier.Trigger)
			return earlier.Trigger
		}
	}
	return trigger
}

// misspeltEngineTrigger spots a single slip, which would silently make a REST
// trigger. Two would also catch real words, such as "repriced" and "banned".
func misspeltEngineTrigger(trigger string) (meant string, slip bool) {
	id := agora.ID(trigger)
	meant, near := spell.Nearest(id, engineTriggers)
	swapped := slices.Equal(slices.Sorted(slices.Values([]rune(id))), slices.Sorted(slices.Values([]rune(meant))))
	return meant, near && trigger != meant && (swapped || spell.Edits(id, meant) <= 1)
}

func (f *flowFile) checkTimeoutTriggers() {
	for _, timeout := range f.timeouts {
		known := []string{evaluateCallback}
		for _, t := range f.spec.Transitions {
			if leaves(t, timeout.state) || leaves(t, unknownName) {
				known = append(known, t.Trigger)
			}
		}
		if !slices.Contains(known, timeout.trigger) && !slices.Contains(known, unknownName) {
			timeout.at.fail("no transition takes the trigger %s from the state %s%s",
				quote(timeout.trigger), quote(timeout.state), spell.Hint(timeout.trigger, known))
		}
	}
}

func leaves(t engine.Transition, state string) bool {
	return slices.Contains(t.Source, state) || slices.Contains(t.Source, engine.AnyState)
}
