package config

import (
	"slices"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/jsonfile"
)

// transitionKeys are in the order of a positional transition.
var transitionKeys = []string{"trigger", "source", "dest", "conditions", "unless", "before", "after"}

func (f *flowFile) readTransitions(v value) {
	var entries []value
	complete := v.readsCleanly(func() { entries = v.list(maxTransitions) })
	for _, entry := range entries {
		if o, ok := transitionObject(entry); ok {
			f.spec.Transitions = append(f.spec.Transitions, f.readTransition(o))
		} else {
			complete = false
		}
	}
	if !complete || !v.is(jsonfile.List) {
		f.unreadTransitions, f.agora.unread.assigned = true, true
	}
}

// transitionObject gives the positional form the keys of the other.
func transitionObject(v value) (object, bool) {
	const required = 3
	const positional = "[trigger, source, dest, conditions, unless, before, after]"
	switch {
	case v.is(jsonfile.Object):
		return v.objectBeside(foreignTransitionKeys, transitionKeys...)
	case !v.is(jsonfile.List):
		v.wrongKind("an object or " + positional)
		return object{}, false
	case len(v.node.Items) < required || len(v.node.Items) > len(transitionKeys):
		v.fail("a positional transition has the first %d to %d of %s", required, len(transitionKeys), positional)
		return object{}, false
	}
	o := object{value: v}
	for i, node := range v.node.Items {
		o.set(field{name: transitionKeys[i], label: transitionKeys[i], value: node})
	}
	return o, true
}

func (f *flowFile) readTransition(o object) engine.Transition {
	t := engine.Transition{
		Trigger: f.readTrigger(o.require("trigger")), Source: f.readSources(o.require("source")), Dest: f.readDest(o),
		Conditions: f.readConditions(o.get("conditions")), Unless: f.readConditions(o.get("unless")),
		Before: f.readCallbacks(o.get("before")), After: f.readCallbacks(o.get("after")),
	}
	if i := slices.Index(f.names, t.Dest); i >= 0 && f.spec.States[i].Final {
		refuseLateComputations(o.get("before"), t.Before)
		refuseLateComputations(o.get("after"), t.After)
	}
	return t
}

func (f *flowFile) readSources(v value) (sources []string) {
	for _, entry := range v.filled().oneOrMore(maxStates) {
		if entry.isText(engine.AnyState) {
			sources = append(sources, engine.AnyState)
		} else if name := f.readStateName(entry); !slices.Contains(sources, name) {
			sources = append(sources, name)
		}
	}
	if len(sources) == 0 {
		return []string{unknownName}
	}
	return sources
}

func (f *flowFile) readDest(o object) string {
	switch dest := o.get("dest"); {
	case dest.is(jsonfile.Null), !dest.given() && f.exported:
		return ""
	case dest.isText(engine.SameState):
		return engine.SameState
	case dest.given():
		return f.readStateName(dest)
	}
	o.fail(`the key "dest" is missing: name a state, or write "=" to enter the source again or null to stay in it`)
	return unknownName
}

func (f *flowFile) readConditions(v value) (conditions []string) {
	for _, entry := range v.oneOrMore(maxSlot) {
		source, ok := entry.text()
		if !ok {
			continue
		}
		if program, err := expr.Compile(source); err != nil {
			entry.fail("bad expression %s: %v", quote(source), err)
		} else {
			f.use(entry, program.Variables())
		}
		conditions = append(conditions, source)
	}
	return conditions
}

func (f *flowFile) use(at value, variables []string) {
	for _, name := range variables {
		f.uses = append(f.uses, use{name: name, at: at})
	}
}
