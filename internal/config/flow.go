package config

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/spell"
)

// Limits on a flow.
const (
	maxStates      = 1000
	maxTransitions = 1000
	maxSlot        = 100 // callbacks, conditions or actions under one key
)

// unknownName stands in for a state or trigger that is invalid. No name is like it.
const unknownName = "?"

var stateKeys = []string{"name", "final", "on_enter", "on_exit", "timeout", "on_timeout", "prompt", "actions"}

// flowFile is a states.JSON being read.
type flowFile struct {
	workspace *Workspace
	agora     *Agora
	spec      engine.FlowSpec
	// names and declared have an element for each of spec.States.
	names    []string
	declared []object
	// timeouts are the triggers that on_timeout fires.
	timeouts []timeoutTrigger
	uses     []use
	// exported says that pytransitions wrote the file, which leaves out a dest of null.
	exported bool
	// These say that a problem hides whole states or transitions.
	unreadStates, unreadTransitions bool
}

// readFlow reads states.JSON and returns the variables that it uses. A flow that
// is missing or at fault is replaced by the default one.
func (w *Workspace) readFlow(a *Agora, folder listing) []use {
	// The default flow always compiles.
	a.Flow, _ = engine.NewFlow(engine.DefaultFlow())
	root, ok := folder.optional(statesFile)
	if !root.given() {
		a.unread.assigned = !ok
		return nil
	}
	f := &flowFile{workspace: w, agora: a}
	if root.readsCleanly(func() { f.read(root) }) {
		if flow, err := engine.NewFlow(f.spec); root.check(err) {
			a.Flow = flow
		}
	}
	return f.uses
}

func (f *flowFile) read(root value) {
	o, _ := root.objectBeside(foreignFlowKeys, "initial", "states", "transitions")
	f.exported = o.has(autoTransitionsKey)
	f.readStates(o.require("states"))
	f.readInitial(o.require("initial"))
	if o.has("transitions") {
		f.readTransitions(o.get("transitions"))
	} else {
		f.adoptDefaultFlow(o)
	}
	f.checkSuccess()
	f.checkGraph()
}

func (f *flowFile) readStates(v value) {
	entries := v.filled().list(maxStates)
	f.unreadStates = len(entries) == 0
	for _, entry := range entries {
		f.readState(entry)
	}
}

func (f *flowFile) readState(v value) {
	o := object{v, []field{{name: "name", label: v.label, value: v.node}}}
	if v.is(jsonfile.Object) {
		o, _ = v.objectBeside(foreignStateKeys, stateKeys...)
	}
	if o.get("children").isSet() {
		f.unreadStates = true
	}
	name := o.require("name")
	written, _ := name.name()
	state := f.readStateKeys(written, o)
	if written == "" {
		f.unreadStates = true
		return
	}
	if first := slices.IndexFunc(f.names, sameID(state.Name)); first >= 0 {
		name.fail("the state %s is declared twice, first on line %d", quote(state.Name), f.declared[first].node.Line)
		return
	}
	f.spec.States, f.names, f.declared = append(f.spec.States, state), append(f.names, state.Name), append(f.declared, o)
}

func sameID(name string) func(string) bool {
	id := agora.ID(name)
	return func(other string) bool { return agora.ID(other) == id }
}

func (f *flowFile) readStateKeys(name string, o object) engine.State {
	state := engine.State{
		Name: name, OnEnter: f.readCallbacks(o.get("on_enter")), OnExit: f.readCallbacks(o.get("on_exit")),
		Timeout: engine.Duration(o.get("timeout").duration(0)), OnTimeout: f.readTimeoutCallbacks(name, o),
		Actions: readActions(o.get("actions")),
	}
	// Whoever writes "final": "yes" need not also hear that the state is a dead end.
	final, ok := o.get("final").flag()
	state.Final = final || !ok && o.has("final")
	if state.Final {
		refuseLateComputations(o.get("on_enter"), state.OnEnter)
	}
	prompt, uses := f.agora.readInstruction(o.get("prompt"))
	state.Prompt, f.uses = prompt, append(f.uses, uses...)
	return state
}

// readActions returns nil, which allows all, only if the key is left out.
func readActions(v value) []agora.Action {
	if !v.given() {
		return nil
	}
	return append([]agora.Action{}, choices(v, "action", maxSlot, agora.BuyerActions())...)
}

func (f *flowFile) readInitial(v value) {
	f.spec.Initial = f.readStateName(v)
	if f.spec.Initial == engine.Success {
		v.fail("a conversation cannot start in %q, which only receipts can earn", engine.Success)
		f.spec.Initial = unknownName
	}
}

// readStateName returns, for an unknown state, the one that was likely meant, so
// that a typo does not also make it look unreachable.
func (f *flowFile) readStateName(v value) string {
	name, ok := v.composed()
	if ok && slices.Contains(f.names, name) {
		return name
	}
	if ok && !f.unreadStates {
		v.fail("unknown state %s%s", quote(name), advise(name, f.names))
	}
	if meant, ok := spell.Nearest(name, f.names); ok {
		return meant
	}
	return unknownName
}

func (f *flowFile) checkSuccess() {
	i := slices.IndexFunc(f.names, sameID(engine.Success))
	if i < 0 {
		return
	}
	name := f.declared[i].get("name")
	if f.names[i] != engine.Success {
		name.fail("write %q in lower case: only that state is checked against receipts", engine.Success)
	}
	if !f.spec.States[i].Final {
		name.fail(`the state %q must be final: write {"name": %[1]q, "final": true}`, engine.Success)
	}
	f.spec.States[i].Final = true
}
