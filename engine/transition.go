package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/looplab/fsm"

	"github.com/agora/agora/agora"
)

const (
	// maxValue bounds what one set may store, since a value can be built from itself.
	maxValue = 64 << 10
	// successCheck is recorded when the engine refuses success.
	successCheck = "receipts meet every goal"
)

// try runs a change of state as a whole or not at all. A failure pauses the
// conversation, and the next call tries again.
func (s *step) try(change func() error) {
	position, values, recorded := s.Position, maps.Clone(s.Values), len(s.Effects.Entries)
	if err := change(); err != nil {
		s.Position, s.Values, s.Effects.Entries = position, values, s.Effects.Entries[:recorded]
		s.pause(err.Error(), false)
	}
}

func (s *step) enterInitial() error {
	initial := s.flow.spec.Initial
	if initial == Success && !s.allMet() {
		return errors.New("a conversation cannot start in success")
	}
	if !s.Restarted {
		s.recordMove(Move{Dest: initial})
	}
	s.Restarted = false
	return s.enter(initial)
}

func (s *step) fireOwn() error {
	trigger := s.Firing
	s.Firing = ""
	return s.fire(trigger, nil)
}

// interrupt runs callbacks that come from a timeout or from outside. Leaving the
// state withdraws a due evaluation, and asking for one cuts the round short,
// unless that waits for a person or for goods.
func (s *step) interrupt(callbacks []Callback) error {
	wasDue, left := s.Due, false
	s.Due = false
	for _, callback := range callbacks {
		var err error
		switch {
		case s.Finished || callback.Trigger != "" && s.postpone(callback):
		case callback.Trigger == Ended:
			s.end(EndedByTimeout)
			left = true
		case callback.Trigger != "":
			err = s.fire(callback.Trigger, &left)
		default:
			err = s.run([]Callback{callback})
		}
		if err != nil {
			return err
		}
	}
	if s.Due && !s.Holding() && !s.awaitsGoods() {
		s.dropRound()
	}
	if left {
		s.Attempt++
		s.dropToolCalls()
	} else if !s.Finished {
		s.Due = s.Due || wasDue
	}
	return nil
}

// fire takes the first transition for a trigger whose conditions hold, and notes
// whether that left the state.
func (s *step) fire(trigger string, left *bool) error {
	machine := s.flow.machine(s.State)
	move := Move{Trigger: trigger, Source: s.State, Dest: s.State}
	for i, t := range s.flow.spec.Transitions {
		if t.Trigger != trigger || !machine.Can(eventName(i)) {
			continue
		}
		allowed, err := s.allows(t, &move)
		if err != nil {
			return err
		}
		if !allowed {
			continue
		}
		// fsm reports a transition that ends where it began as an error.
		err = machine.Event(context.Background(), eventName(i))
		if err != nil && !errors.As(err, new(fsm.NoTransitionError)) {
			return err
		}
		move.Dest, s.Ignored = machine.Current(), ""
		s.recordMove(move)
		if left != nil && t.Dest != "" {
			*left = true
		}
		return s.take(t, move.Dest)
	}
	move.Ignored, s.Ignored = true, trigger
	// Most flows take planned only once, and the record would repeat that at every step.
	if trigger != Planned || len(move.Checks) > 0 {
		s.recordMove(move)
	}
	return nil
}

func (s *step) recordMove(move Move) {
	move.At = s.Now
	s.record(Entry{Agent: agora.Market, Move: &move})
}

func (s *step) allows(t Transition, move *Move) (bool, error) {
	for i, condition := range slices.Concat(t.Conditions, t.Unless) {
		watched := watchedScope{s.scope(), map[string]any{}}
		holds, err := s.flow.conditions[condition].IsTrue(watched)
		if err != nil {
			return false, fmt.Errorf("the condition %q of the trigger %q failed: %w", condition, t.Trigger, err)
		}
		check := Check{Condition: condition, Holds: holds, Unless: i >= len(t.Conditions), Values: watched.read}
		move.Checks = append(move.Checks, check)
		if check.Holds == check.Unless {
			return false, nil
		}
	}
	if t.Dest == Success && !s.allMet() {
		move.Checks = append(move.Checks, Check{Condition: successCheck})
		return false, nil
	}
	return true, nil
}

func (s *step) take(t Transition, dest string) error {
	if err := s.run(t.Before); err != nil {
		return err
	}
	if t.Dest != "" {
		if err := s.run(s.flow.states[s.State].OnExit); err != nil {
			return err
		}
		if err := s.enter(dest); err != nil {
			return err
		}
	}
	return s.run(t.After)
}

func (s *step) enter(name string) error {
	state := s.flow.states[name]
	s.State, s.TimeoutAt, s.TimeoutHeld = name, state.timeoutAt(s.Now), false
	if state.Final {
		s.finish()
	}
	return s.run(state.OnEnter)
}

func (s *step) run(callbacks []Callback) error {
	for _, callback := range callbacks {
		s.Due = s.Due || callback.Evaluate && !s.Remote && !s.Finished && !s.Ending.isLimit()
		if callback.Evaluate || s.postpone(callback) {
			continue
		}
		for _, assignment := range callback.Set {
			if err := s.set(assignment); err != nil {
				return fmt.Errorf("setting %s in the state %q failed: %w", assignment.Name, s.State, err)
			}
		}
		if callback.Compute != nil {
			if err := s.beginComputing(*callback.Compute); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *step) set(assignment Assignment) error {
	value, err := s.flow.values[compact(assignment.Value)].Eval(s.scope())
	if err != nil {
		return err
	}
	return s.assign(assignment.Name, value)
}

func (s *step) assign(name string, value any) error {
	if stored, err := json.Marshal(value); err != nil || len(stored) > maxValue {
		return fmt.Errorf("the value is too large: the limit is %d KiB", maxValue>>10)
	}
	if s.Values == nil {
		s.Values = map[string]any{}
	}
	s.Values[name] = value
	return nil
}
