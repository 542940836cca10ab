package think

import (
	"math"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/mind/baseline"
)

// Recalled returns how many of its latest messages an agent is given. A model's
// memory is cut from those, and a built-in buyer reads them all.
func Recalled(who *agent.Definition) int {
	if baseline.NeedsNoModel(who.Model) || who.Mandate.BuiltinPlanner {
		return math.MaxInt
	}
	return 400
}

// Standing returns how a buyer's mission stands: its mandate, its purchases and its open offers.
func Standing(c *engine.Conversation, at engine.Moment) agent.View {
	// Goals that were put over REST, and sellers that have registered, may have details that the files have not.
	at.Rules.Detailed = at.Rules.Detailed || slices.ContainsFunc(c.Mandate.Goals, agora.Goal.Detailed) ||
		slices.ContainsFunc(c.Offers, func(o agora.Offer) bool { return o.Currency != "" })
	spent := c.Spent
	for _, bid := range c.Bids {
		spent = spent.Add(bid.Total)
	}
	return agent.View{
		Name: c.Agent, Rules: at.Rules, Mandate: c.Mandate, Now: at.Now, Spent: spent, Met: c.Covered(),
		Receipts: c.Purchases(), Offers: c.OpenOffers(at.Now), StepsLeft: c.StepsLeft(), Problem: c.Problem,
		Failures: c.Failures(), Bids: c.Bids,
	}
}

// View returns what a buyer's conversation and flow tell it for its next plan.
// The caller adds the talk, and what it knows of the sellers.
func View(buyer *agent.Definition, flow *engine.Flow, c *engine.Conversation, at engine.Moment) agent.View {
	view := Standing(c, at)
	view.Actions, view.Barred = flow.Actions(c.State), flow.Barred(c)
	if !baseline.NeedsNoModel(buyer.Model) && !c.Mandate.BuiltinPlanner {
		view.Tools, view.Workings = buyer.Tools, c.Workings
	}
	return view
}
