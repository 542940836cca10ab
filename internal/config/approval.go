package config

import (
	"maps"
	"slices"
	"strconv"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/jsonfile"
)

// readApproval returns the source of a buyer's condition; true and false stand for themselves.
func (f agentFile) readApproval(v value) string {
	if v.is(jsonfile.Bool) {
		always, _ := v.flag()
		return strconv.FormatBool(always)
	}
	source, ok := v.text()
	if !ok {
		return ""
	}
	condition, err := expr.Compile(source)
	if !v.check(err) {
		return ""
	}
	known := map[string]any{}
	maps.Copy(known, f.definition.State)
	for _, name := range engine.ApprovalVariables() {
		known[name] = nil
	}
	isKnown := func(name string) bool {
		_, ok := known[name]
		return ok
	}
	for _, name := range slices.DeleteFunc(condition.Variables(), isKnown) {
		if u := (use{name: name, at: v}); f.stateRead && !f.agora.provides(u) {
			f.agora.reportUnknown(u, known)
		}
	}
	return source
}
