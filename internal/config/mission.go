package config

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// completeMandate asks for what the buyer cannot do without. A model can derive
// the rest from a task; the built-in buyer and a remote one cannot.
func (f agentFile) completeMandate() {
	d := f.definition
	hasGoals := f.has("goals") && !f.get("goals").isEmptyList()
	if d.Model != agent.Builtin && !d.Remote {
		if !hasGoals && f.get("task").isBlank() {
			f.fail(`a buyer needs a "task" or "goals"`)
		}
		return
	}
	kind := agent.Builtin
	if d.Remote {
		kind = "remote"
	}
	if !hasGoals {
		f.fail(`a %s buyer needs "goals", such as [{"item": "olives"}]: only a model can take them from a task`, kind)
	}
	if !f.has("budget") && !f.agora.unread.currency {
		f.deriveBudget(kind)
	}
}

func (f agentFile) deriveBudget(kind string) {
	const missing = `a %s buyer needs a "budget": an amount, or "unlimited"`
	mentions := f.agora.Rules.Currency.Mentions(f.definition.Task.Text)
	mentions = slices.DeleteFunc(mentions, func(m agora.Mention) bool { return !m.Marked })
	switch {
	case len(mentions) == 0:
		f.fail(missing, kind)
	case len(mentions) > 1:
		f.fail(missing+"; its task names %d amounts, not one", kind, len(mentions))
	case mentions[0].Err != nil:
		f.fail(missing+"; in its task, %v", kind, mentions[0].Err)
	default:
		f.definition.Mandate.Budget = &agora.Budget{Limit: mentions[0].Amount}
		f.definition.Mandate.Derived = map[string]string{"budget": "code"}
	}
}
