package config

import (
	"slices"
	"strings"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/spell"
)

const (
	failureAlias    = "fail"
	defaultFlowNote = `a file without "transitions" gets the default flow, `
)

// adoptDefaultFlow completes a file that has no transitions, keeping what its states add.
func (f *flowFile) adoptDefaultFlow(root object) {
	standard := engine.DefaultFlow()
	if i := slices.Index(f.names, failureAlias); i >= 0 && !slices.Contains(f.names, engine.Failure) {
		f.names[i], f.spec.States[i].Name = engine.Failure, engine.Failure
	}
	f.spec.Transitions = standard.Transitions
	for _, state := range standard.States {
		if i := slices.Index(f.names, state.Name); i >= 0 {
			mergeState(&f.spec.States[i], state, f.declared[i].get("final"))
		}
	}
	fits := !f.unreadStates && root.readsCleanly(func() { f.checkDefaultNames(root, standard) })
	f.unreadTransitions = !fits
}

func mergeState(own *engine.State, standard engine.State, final value) {
	if final.given() && own.Final != standard.Final {
		final.fail(defaultFlowNote+"in which this is %t for %q", standard.Final, standard.Name)
	}
	own.Final = standard.Final
	if !slices.ContainsFunc(own.OnEnter, func(c engine.Callback) bool { return c.Evaluate }) {
		own.OnEnter = append(own.OnEnter, standard.OnEnter...)
	}
}

func (f *flowFile) checkDefaultNames(root object, standard engine.FlowSpec) {
	var wanted, missing []string
	for _, state := range standard.States {
		wanted = append(wanted, state.Name)
		if !slices.Contains(f.names, state.Name) {
			missing = append(missing, state.Name)
		}
	}
	note := defaultFlowNote + "whose states are " + strings.Join(wanted, ", ")
	fits := true
	for i, name := range f.names {
		if !slices.Contains(wanted, name) {
			f.declared[i].get("name").fail("%s: %s is none of them%s", note, quote(name), spell.Hint(name, missing))
			fits = false
		}
	}
	switch {
	case !fits:
	case len(missing) > 0:
		root.get("states").fail("%s: add %s", note, strings.Join(missing, ", "))
	case f.spec.Initial != standard.Initial && f.spec.Initial != unknownName:
		root.get("initial").fail(defaultFlowNote+"which starts in %q", standard.Initial)
	}
}
