package config

import (
	"errors"

	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/mind/baseline"
)

// completeMandate asks for what the buyer cannot do without. A model can derive
// the rest from a task; the built-in buyer and a remote one cannot.
func (f agentFile) completeMandate() {
	d := f.definition
	hasGoals := f.has("goals") && !f.get("goals").isEmptyList()
	if !baseline.NeedsNoModel(d.Model) && !d.Remote {
		if !hasGoals && f.get("task").isBlank() {
			f.fail(`a buyer needs a "task" or "goals"`)
		}
		return
	}
	kind := d.Model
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

// deriveBudget takes the budget from the task. Whoever states a budget there expects a date there to count too.
func (f agentFile) deriveBudget(kind string) {
	const missing = `a %s buyer needs a "budget": an amount, or "unlimited"`
	task, rules := f.definition.Task.Text, f.agora.Rules
	mandate, err := f.definition.Mandate.WithBudgetFrom(task, rules.Currency)
	switch {
	case errors.Is(err, exact.ErrNoAmount):
		f.fail(missing, kind)
		return
	case err != nil:
		f.fail(missing+"; %v", kind, err)
		return
	}
	if !f.has("deadline") {
		mandate.Deadline, err = exact.Deadline(task, mandate.Goals, rules.Zone)
		if err != nil {
			f.fail(`this %s buyer takes its budget from its task, and %v: add "deadline", `+
				`or add "budget" if there is no deadline`, kind, err)
		}
		if !mandate.Deadline.IsZero() {
			mandate.Derived["deadline"] = "code"
		}
	}
	f.definition.Mandate = mandate
}
