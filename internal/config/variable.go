package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/spell"
)

const (
	appPrefix  = "app:"
	userPrefix = "user:"
	tempPrefix = "temp:"
)

// promptVariables are known to placeholders but not to expressions.
var promptVariables = []string{"agent", "agora"}

// use is a place where an expression or a placeholder reads a variable.
type use struct {
	name        string
	at          value
	placeholder bool
	// file is the instruction's, if the placeholder is in one.
	file string
}

func (u use) String() string {
	switch {
	case !u.placeholder:
		return "variable " + u.spell(u.name)
	case u.file != "":
		return "placeholder " + u.spell(u.name) + " in " + u.file
	}
	return "placeholder " + u.spell(u.name)
}

func (u use) spell(name string) string {
	if u.placeholder {
		return "{" + excerpt(name) + "}"
	}
	return "$" + excerpt(name)
}

func (u use) hint(known []string) string {
	nearest, ok := spell.Nearest(u.name, known)
	for _, prefix := range []string{appPrefix, userPrefix, tempPrefix} {
		if slices.Contains(known, prefix+u.name) {
			nearest, ok = prefix+u.name, true
		}
	}
	if !ok {
		return ""
	}
	return "; did you mean " + u.spell(nearest) + "?"
}

// remedy says where the variable could get a value.
func (u use) remedy() string {
	switch {
	case strings.HasPrefix(u.name, appPrefix):
		return `: add it to "state" in ` + agoraFile
	case hasScope(u.name):
		return `: no "set" in ` + statesFile + " assigns it"
	case u.placeholder:
		return `: add it to the agent's "state", or write ` + u.spell(u.name+"?") + " if it may be missing"
	}
	return `: it is not built in, assigned by a "set" or in a buyer's "state"`
}

func hasScope(name string) bool {
	return strings.HasPrefix(name, appPrefix) || strings.HasPrefix(name, userPrefix) || strings.HasPrefix(name, tempPrefix)
}

// readState reports false if a problem hides which variables there are.
func readState(v value, reserved []string) (state map[string]any, ok bool) {
	if !v.expect(jsonfile.Object) {
		return nil, !v.given()
	}
	state = map[string]any{}
	for _, m := range v.members() {
		if slices.Contains(reserved, m.name) {
			m.key.fail("state: %q would shadow the built-in variable $%s: choose another name", m.name, m.name)
		} else if hasScope(m.name) {
			m.key.fail("state: %s cannot start with %s, %s or %s", quote(m.name), appPrefix, userPrefix, tempPrefix)
		}
		state[m.name] = m.value.plain()
	}
	return state, true
}

// provides reports whether a variable has a value, or might but for another
// problem, whatever an agent's state holds.
func (a *Agora) provides(u use) bool {
	if name, isApp := strings.CutPrefix(u.name, appPrefix); isApp {
		_, ok := a.Rules.State[name]
		return ok || a.unread.state
	}
	return a.assigned[u.name] || a.unread.assigned || slices.Contains(engine.BuiltinVariables(), u.name) ||
		a.Rules.Escrow != nil && slices.Contains(engine.OrderVariables(), u.name) ||
		u.placeholder && slices.Contains(promptVariables, u.name)
}

func (a *Agora) reportUnknown(u use, state map[string]any) {
	known := slices.AppendSeq(engine.BuiltinVariables(), maps.Keys(a.assigned))
	known = slices.AppendSeq(known, maps.Keys(agent.Variables(a.Rules, state)))
	if u.placeholder {
		known = append(known, promptVariables...)
	}
	if slices.Contains(engine.OrderVariables(), u.name) {
		u.at.fail(`unknown %s%s; with "settlement": "escrow" it is built in`, u, u.remedy())
		return
	}
	u.at.fail("unknown %s%s", u, cmp.Or(u.hint(known), u.remedy()))
}
