package config

import (
	"maps"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/spell"
)

// settleNeeds decides who is to blame for a variable that the flow or a shared
// prompt uses and only a buyer's state can provide. If no buyer has it, the use
// is invalid. If one does, every buyer needs it.
func (a *Agora) settleNeeds(uses []use, agents []agentFile) {
	held, buyers, complete := buyersState(agents)
	for _, u := range uses {
		_, isHeld := held[u.name]
		switch {
		case a.provides(u):
		case hasScope(u.name):
			a.reportUnknown(u, nil)
		case isHeld || u.placeholder && buyers == 0:
			if !slices.ContainsFunc(a.needs, func(need use) bool { return need.name == u.name }) {
				a.needs = append(a.needs, u)
			}
		case complete:
			a.reportUnknown(u, held)
		}
	}
}

// buyersState merges the buyers' variables. It is not complete if a problem hides some.
func buyersState(agents []agentFile) (held map[string]any, buyers int, complete bool) {
	held, complete = map[string]any{}, true
	for _, f := range agents {
		if f.definition != nil && f.definition.Role == agent.Seller {
			continue
		}
		buyers++
		complete = complete && f.stateRead
		if f.stateRead {
			maps.Copy(held, f.definition.State)
		}
	}
	return held, buyers, complete
}

func (a *Agora) checkNeeds(f agentFile) {
	if f.definition.Role != agent.Buyer || !f.stateRead {
		return
	}
	at := f.value
	if f.has("state") {
		at = f.get("state")
	}
	for _, need := range a.needs {
		if _, ok := f.definition.State[need.name]; !ok {
			at.fail(`this buyer's "state" lacks %s, for the %s at %s%s`,
				quote(need.name), need, need.at.origin(), misspeltAs(need.name, f))
		}
	}
}

func misspeltAs(name string, f agentFile) string {
	if nearest, ok := spell.Nearest(name, slices.Collect(maps.Keys(f.definition.State))); ok {
		return "; is " + quote(nearest) + " misspelt?"
	}
	return ""
}
