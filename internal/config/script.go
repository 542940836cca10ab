package config

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

const sharedLocation = "has the same script_location or prompt_location for another instruction: give each its own"

// checkScriptIsOwn keeps a seller from sharing a file with another, or with the flow.
func (a *Agora) checkScriptIsOwn(f agentFile) {
	own := f.definition.Pricing
	if own == nil {
		return
	}
	a.checkAgainstFlow(f.get("pricing"), *own)
	if own.ScriptLocation == nil && own.PromptLocation == nil {
		return
	}
	for _, other := range a.Agents {
		if other.Pricing != nil && clash(*own, *other.Pricing) && agora.ID(other.Name) != agora.ID(f.definition.Name) {
			f.get("pricing").fail("%s "+sharedLocation, other.Name)
		}
	}
}

func (a *Agora) checkAgainstFlow(at value, s agent.Sequence) {
	if slices.ContainsFunc(a.computations, func(other agent.Sequence) bool { return clash(s, other) }) {
		at.fail("a callback " + sharedLocation)
	}
}

// clash reports whether two sequences would have one file written over and over.
func clash(a, b agent.Sequence) bool {
	same := func(x, y json.RawMessage) bool { return x != nil && bytes.Equal(x, y) }
	return !same(a.Instructions, b.Instructions) &&
		(same(a.ScriptLocation, b.ScriptLocation) || same(a.PromptLocation, b.PromptLocation))
}
