package config

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/mind/trader"
)

// Strategies returns the values that "strategy" takes.
func Strategies() []string {
	return []string{string(trader.Truthful), string(trader.ZIC), string(trader.ZIP), string(trader.Undercut)}
}

// checkRepeatable refuses what a period could not wait for.
func (f agentFile) checkRepeatable() {
	if f.agora.Rules.Periods != nil && f.definition.Mandate.ConfirmGoals {
		f.get("confirmGoals").fail(`goals cannot be confirmed in an agora with periods: give the buyer its "goals" instead`)
	}
}

// readStrategy lets an agent with a model keep the key, so that an experiment can vary the model alone.
func (f agentFile) readStrategy() {
	v := f.get("strategy")
	f.definition.Strategy = v.choice("strategy", Strategies()...)
	if trader.Strategy(f.definition.Strategy) == trader.Undercut && f.definition.Role == agent.Buyer {
		v.fail(`"undercut" is a seller's strategy, and this agent is a buyer`)
	}
}
