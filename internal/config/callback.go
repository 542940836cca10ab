package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/spell"
)

const (
	evaluateCallback = "evaluate"
	callbackForms    = `"evaluate", {"set": {"name": value}} or {"compute": {"instruction": text, "into": name}}`
)

func (f *flowFile) readCallbacks(v value) (callbacks []engine.Callback) {
	for _, entry := range v.oneOrMore(maxSlot) {
		callbacks = append(callbacks, f.readCallback(entry))
	}
	return callbacks
}

func (f *flowFile) readCallback(v value) engine.Callback {
	switch {
	case v.isText(evaluateCallback):
		return engine.Callback{Evaluate: true}
	case v.is(jsonfile.Object):
		return f.readObjectCallback(v)
	case !v.is(jsonfile.String):
		v.wrongKind(callbackForms)
	default:
		hint := spell.Hint(v.node.Text, []string{evaluateCallback})
		if hint == "" {
			hint = "; expected " + callbackForms
		}
		v.fail("unknown callback %s%s", quote(v.node.Text), hint)
	}
	return engine.Callback{}
}

func (f *flowFile) readObjectCallback(v value) (callback engine.Callback) {
	var o object
	if v.readsCleanly(func() { o, _ = v.object("set", "compute") }) && !o.has("set") && !o.has("compute") {
		v.fail("expected " + callbackForms)
	}
	if o.has("compute") {
		callback.Compute = f.readComputation(o.get("compute"))
		o.refuse(`a callback of its own: write [{"set": …}, {"compute": …}] in the order wanted`, "set")
	} else if !o.get("set").is(jsonfile.Object) {
		f.agora.unread.assigned = true
	}
	for _, m := range o.get("set").members() {
		callback.Set = append(callback.Set, f.readAssignment(m))
	}
	return callback
}

var assignable = regexp.MustCompile(`^(?:` + userPrefix + `|` + tempPrefix + `)?[\pL_][\pL\pM\p{Nd}_]*$`)

// assign checks and notes a variable that the flow sets.
func (f *flowFile) assign(at value, name, prefix string) {
	switch {
	case slices.Contains(engine.BuiltinVariables(), name):
		at.fail(prefix+"%q would shadow the built-in variable $%s: choose another name", name, name)
	case strings.HasPrefix(name, appPrefix):
		at.fail(prefix+"%s is the agora's state, which a conversation cannot change", quote(name))
	case !assignable.MatchString(name):
		at.fail(prefix+`%s is not a variable's name: write letters, digits and "_" with no "$", as in "visits", `+
			`"user:visits" or "temp:visits"`, quote(name))
	}
	f.agora.assigned[strings.TrimPrefix(name, "$")] = true
}

func (f *flowFile) readAssignment(m member) engine.Assignment {
	f.assign(m.key, m.name, "set: ")
	if compiled, err := expr.CompileValue(m.value.plain()); m.value.check(err) {
		f.use(m.value, compiled.Variables())
	}
	return engine.Assignment{Name: m.name, Value: m.value.raw()}
}

// readTimeoutCallbacks reads a state's on_timeout, where a name may be a trigger.
func (f *flowFile) readTimeoutCallbacks(name string, state object) (callbacks []engine.Callback) {
	v := state.get("on_timeout")
	switch acts := v.given() && !v.isEmptyList(); {
	case state.has("timeout") && !acts:
		state.get("timeout").fail(`it needs "on_timeout", to say what happens then`)
	case acts && !state.has("timeout"):
		v.fail(`it needs "timeout", to say when`)
	}
	for _, entry := range v.oneOrMore(maxSlot) {
		if entry.is(jsonfile.String) && !entry.isText(evaluateCallback) {
			callbacks = append(callbacks, f.readTimeoutTrigger(entry, name))
		} else {
			callbacks = append(callbacks, f.readCallback(entry))
		}
	}
	return callbacks
}

func (f *flowFile) readTimeoutTrigger(v value, state string) engine.Callback {
	trigger, ok := v.name()
	switch {
	case trigger == engine.Planned || trigger == engine.Replied:
		v.fail("only the engine fires %q: name a trigger of your own, or %q", trigger, engine.Ended)
	case ok:
		f.timeouts = append(f.timeouts, timeoutTrigger{state, trigger, v})
	}
	return engine.Callback{Trigger: trigger}
}
