package engine

import (
	"encoding/json"
	"hash/fnv"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Barred returns the actions that the conversation's state forbids and that it cannot expect another
// state to allow: none ahead does, or its plans are about to be stopped for changing nothing.
// A timeout ahead stands for WAIT, since it lets time pass.
func (f *Flow) Barred(c *Conversation) []agora.Action {
	barred := agora.BuyerActions()
	lift := func(allowed ...agora.Action) {
		barred = slices.DeleteFunc(barred, func(action agora.Action) bool { return slices.Contains(allowed, action) })
	}
	lift(f.Actions(c.State)...)
	if len(barred) == 0 || c.Fruitless >= maxFruitless-1 {
		return barred
	}
	for name, plans := range f.statesAhead(c.State) {
		if plans {
			lift(f.Actions(name)...)
		}
		if f.states[name].pauses() {
			lift(agora.ActionWait)
		}
	}
	return barred
}

// statesAhead returns the states that a mission can reach from one before it ends,
// supposing that any condition can hold, and for each whether a plan can be asked for there.
func (f *Flow) statesAhead(from string) map[string]bool {
	ahead := map[string]bool{from: true}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		source := f.states[queue[0]]
		for _, t := range f.spec.Transitions {
			if t.Trigger == Ended || !slices.Contains(t.Source, source.Name) && !slices.Contains(t.Source, AnyState) {
				continue
			}
			dest := source
			if t.Dest != "" && t.Dest != SameState {
				dest = f.states[t.Dest]
			}
			if dest.Final {
				continue
			}
			plans, seen := ahead[dest.Name]
			if !seen {
				queue = append(queue, dest.Name)
			}
			callbacks := slices.Concat(source.OnTimeout, source.OnExit, t.Before, dest.OnEnter, t.After, dest.OnTimeout)
			ahead[dest.Name] = plans || slices.ContainsFunc(callbacks, func(c Callback) bool { return c.Evaluate })
		}
	}
	return ahead
}

// pauses reports whether the state has a timeout after which the mission goes on.
func (s State) pauses() bool {
	return s.Timeout > 0 && !slices.ContainsFunc(s.OnTimeout, func(c Callback) bool { return c.Trigger == Ended })
}

// notePlan records what a plan that has just begun says besides its actions. To pass changes
// something as long as the flow moves: a timeout came before it, or the state or its variables are new.
// A second pass in the very same place sleeps until the state's timeout, if that is what moves it on.
func (s *step) notePlan(plan agent.Plan, timedOut bool) {
	s.Obstacles = plan.Obstacles
	if !plan.Passes || timedOut {
		s.Passed = nil
	}
	if !plan.Passes {
		return
	}
	digest := fnv.New32a()
	_ = json.NewEncoder(digest).Encode([]any{s.State, s.Values}) // both are stored as JSON
	seen := slices.Index(s.Passed, digest.Sum32())
	switch {
	case seen < 0:
		s.Round.Fruitful = true
		s.Passed = append(s.Passed[max(len(s.Passed)+1-maxHeard, 0):], digest.Sum32())
	case len(s.Passed) == seen+1 && s.flow.states[s.State].pauses() && s.TimeoutAt.After(s.Now):
		s.Round.Fruitful, s.Round.Until = true, s.TimeoutAt
	}
}
