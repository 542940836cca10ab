package config

import "github.com/agora/agora/agora"

func (f agentFile) readMandate() {
	mandate, rules := &f.definition.Mandate, f.agora.Rules
	if raw, ok := f.agora.amountJSON(f.get("budget")); ok {
		if budget, err := rules.Currency.ParseBudget(raw); f.get("budget").check(err) {
			mandate.Budget = &budget
		}
	}
	mandate.Deadline = f.get("deadline").time(agora.ParseDeadline, rules.Zone)
	mandate.Goals = f.agora.readGoals(f.get("goals"))
	mandate.ScoreOnly = f.get("mandate").choice("mandate", "enforce", "score") == "score"
	haggle, given := f.get("haggle").flag()
	mandate.NoHaggling = given && !haggle
	mandate.Approval = f.readApproval(f.get("approval"))
}
