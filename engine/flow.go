package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/looplab/fsm"

	"github.com/agora/agora/internal/expr"
)

// Flow is a FlowSpec with its expressions compiled. It does not change.
type Flow struct {
	id         string
	spec       FlowSpec
	states     map[string]State
	events     fsm.Events
	conditions map[string]*expr.Program
	values     map[string]*expr.Value
}

// NewFlow compiles a flow. It checks only what running needs; reading
// states.JSON reports errors in full.
func NewFlow(spec FlowSpec) (*Flow, error) {
	stored, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(stored)
	f := &Flow{
		id: hex.EncodeToString(digest[:12]), spec: spec, states: map[string]State{},
		conditions: map[string]*expr.Program{}, values: map[string]*expr.Value{},
	}
	var errs []error
	for _, state := range spec.States {
		f.states[state.Name] = state
		errs = append(errs, f.compileCallbacks(state.OnEnter, state.OnExit, state.OnTimeout))
	}
	errs = append(errs, f.checkState(spec.Initial))
	for i, t := range spec.Transitions {
		errs = append(errs, f.addEvents(i, t), f.compileConditions(t), f.compileCallbacks(t.Before, t.After))
	}
	return f, errors.Join(errs...)
}

// ID is the same for flows with the same spec.
func (f *Flow) ID() string { return f.id }

// Spec returns what the flow was made from, which the caller must not change.
func (f *Flow) Spec() FlowSpec { return f.spec }

// State returns the state with a name.
func (f *Flow) State(name string) (State, bool) {
	state, ok := f.states[name]
	return state, ok
}

func (f *Flow) checkState(name string) error {
	if _, ok := f.states[name]; !ok {
		return fmt.Errorf("unknown state %q", name)
	}
	return nil
}

// addEvents gives a transition an event of its own, because fsm has no guards
// and keeps only one destination for an event and a source. Final states get none.
func (f *Flow) addEvents(index int, t Transition) error {
	stays := t.Dest == "" || t.Dest == SameState
	for _, state := range f.spec.States {
		if state.Final || !slices.Contains(t.Source, state.Name) && !slices.Contains(t.Source, AnyState) {
			continue
		}
		event := fsm.EventDesc{Name: eventName(index), Src: []string{state.Name}, Dst: t.Dest}
		if stays {
			event.Dst = state.Name
		}
		f.events = append(f.events, event)
	}
	if stays {
		return nil
	}
	return f.checkState(t.Dest)
}

func eventName(transition int) string { return strconv.Itoa(transition) }

func (f *Flow) compileConditions(t Transition) (err error) {
	for _, source := range slices.Concat(t.Conditions, t.Unless) {
		f.conditions[source], err = expr.Compile(source)
		if err != nil {
			return fmt.Errorf("condition %q: %w", source, err)
		}
	}
	return nil
}

func (f *Flow) compileCallbacks(lists ...[]Callback) error {
	for _, callback := range slices.Concat(lists...) {
		for _, assignment := range callback.Set {
			if err := f.compileValue(assignment.Value); err != nil {
				return fmt.Errorf("set %s: %w", assignment.Name, err)
			}
		}
		for i := 0; callback.Compute != nil && i < len(callback.Compute.Values); i++ {
			if err := f.compileValue(callback.Compute.Values[i]); err != nil {
				return fmt.Errorf("compute %s: %w", callback.Compute.Into, err)
			}
		}
	}
	return nil
}

func (f *Flow) compileValue(written json.RawMessage) error {
	value := new(expr.Value)
	f.values[compact(written)] = value
	return json.Unmarshal(written, value)
}

// machine returns a state machine that stands in a state.
func (f *Flow) machine(state string) *fsm.FSM { return fsm.NewFSM(state, f.events, nil) }

// Triggers returns the triggers, other than the engine's, that a state takes.
// AnyState gives those of the whole flow.
func (f *Flow) Triggers(state string) (triggers []string) {
	machine := f.machine(state)
	for i, t := range f.spec.Transitions {
		if !isEngineTrigger(t.Trigger) && !slices.Contains(triggers, t.Trigger) &&
			(state == AnyState || machine.Can(eventName(i))) {
			triggers = append(triggers, t.Trigger)
		}
	}
	return triggers
}

func isEngineTrigger(trigger string) bool {
	return trigger == Planned || trigger == Replied || trigger == Ended
}
