package config

import (
	"maps"
	"slices"

	"github.com/agora/agora/engine"
)

// edges gives the states that each state leads to, or comes from.
type edges map[string][]string

// checkGraph reports the states that a conversation can never enter or never
// finish from, supposing that any condition can hold.
func (f *flowFile) checkGraph() {
	if f.unreadStates || f.unreadTransitions {
		return
	}
	f.checkTimeoutTriggers()
	forward, backward := f.edges()
	reachable := f.reachable(forward, backward)
	// A dead end counts as an end, so that it is blamed and not all that lead to it.
	ends := slices.DeleteFunc(slices.Clone(f.names), func(name string) bool { return len(forward[name]) > 0 })
	finishes := backward.closure(append(ends, unknownName)...)
	for i, state := range f.spec.States {
		switch at := f.declared[i].get("name"); {
		case !reachable[state.Name]:
			at.fail("the state %s is unreachable: no transitions lead to it from %s", quote(state.Name), quote(f.spec.Initial))
		case !state.Final && (len(forward[state.Name]) == 0 || !finishes[state.Name]):
			at.fail(`the state %s has no way to a final state: add a transition, or give it "final": true`, quote(state.Name))
		}
	}
}

// reachable gives states the benefit of the doubt where a name is invalid.
func (f *flowFile) reachable(forward, backward edges) map[string]bool {
	if f.spec.Initial == unknownName {
		return forward.closure(f.names...)
	}
	starts := []string{f.spec.Initial, unknownName}
	if len(backward[unknownName]) > 0 {
		// The unknown destination may be what leads to a whole chain of states.
		starts = slices.AppendSeq(starts, maps.Keys(backward))
	}
	return forward.closure(starts...)
}

func (f *flowFile) edges() (forward, backward edges) {
	forward, backward = edges{}, edges{}
	link := func(source, dest string) {
		forward[source], backward[dest] = append(forward[source], dest), append(backward[dest], source)
	}
	for _, t := range f.spec.Transitions {
		if t.Dest == "" || t.Dest == engine.SameState {
			continue
		}
		if slices.Contains(t.Source, unknownName) {
			link(unknownName, t.Dest)
		}
		for _, state := range f.spec.States {
			if !state.Final && state.Name != t.Dest && leaves(t, state.Name) {
				link(state.Name, t.Dest)
			}
		}
	}
	return forward, backward
}

// closure returns the states, with all that the edges lead to from them.
func (e edges) closure(states ...string) map[string]bool {
	found := map[string]bool{}
	for len(states) > 0 {
		next := states[0]
		states = states[1:]
		if !found[next] {
			found[next] = true
			states = append(states, e[next]...)
		}
	}
	return found
}
