package config

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/baseline"
)

func (f agentFile) readMandate() {
	mandate, rules := &f.definition.Mandate, f.agora.Rules
	if raw, ok := f.agora.amountJSON(f.get("budget")); ok {
		if budget, err := rules.Currency.ParseBudget(raw); f.get("budget").check(err) {
			mandate.Budget = &budget
		}
	}
	mandate.Deadline = f.get("deadline").time(agora.ParseDeadline, rules.Zone)
	mandate.Goals = f.agora.readGoals(f.get("goals"))
	mode := f.mandateMode()
	mandate.Strict, mandate.ScoreOnly = mode == "strict", mode == "score"
	haggle, given := f.get("haggle").flag()
	mandate.NoHaggling = given && !haggle
	mandate.Approval = f.readApproval(f.get("approval"))
	mandate.MinReputation = readMinReputation(f.get("minReputation"))
	f.definition.Owner = f.agora.readOwner(f.get("owner"))
}

// mandateMode is strict by default where the server itself lets a model spend.
func (f agentFile) mandateMode() string {
	switch d := f.definition; {
	case f.has("mandate"):
		return f.get("mandate").choice("mandate", "enforce", "strict", "score")
	case d.Role == agent.Buyer && !baseline.NeedsNoModel(d.Model) && (!d.Remote || f.madeRemote):
		return "strict"
	}
	return "enforce"
}
