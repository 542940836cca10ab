package agent

import (
	"fmt"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/basket"
)

// Under escrow a failed order costs time and not money. The built-in buyer puts that at a share of the price.
const (
	costOfFailure = 0.2
	// costOfLastFailure is for a buyer that would have no time to buy again.
	costOfLastFailure = 1.0
)

// heardReputation keeps the latest that the market has put on a seller's reply.
func (a *knownSeller) heardReputation(m agora.Message) {
	if m.Reputation != nil {
		a.reputation = m.Reputation
	} else if len(m.Offers) > 0 {
		a.reputation = m.Offers[0].Reputation
	}
}

// isBelowMinimum reports whether the market would refuse a seller with a reputation, which may be nil.
func (m Mandate) isBelowMinimum(reputation *agora.Reputation) bool {
	return reputation != nil && reputation.Score < m.MinReputation
}

// avoidLowReputations passes over the sellers that are below the buyer's minimum.
func (b *buyer) avoidLowReputations() {
	for _, seller := range b.sellers {
		seller.lowReputation = b.Mandate.isBelowMinimum(seller.reputation)
		seller.avoided = seller.avoided || seller.lowReputation
	}
}

// solveWarily returns the best basket once each seller's risk is added to its prices, and its cost with those.
// The supplies must be the problem's, and the caller's own to change.
func (b *buyer) solveWarily(p basket.Problem, s supplies) (best basket.Basket, cost int64) {
	stake := b.stake(s)
	for i, from := range s.origins {
		if from.seller != nil && from.seller.reputation != nil {
			// If the score is the chance of success, these are the failures to expect before one.
			score := max(from.seller.reputation.Score, 0.001)
			p.Sources[i].Risk = stake * (1 - score) / score
		}
	}
	rounds := 8
	if len(p.Goals) > fewGoals {
		rounds = 2
	}
	best = basket.Safer(p, solve(p), solve, rounds)
	return best, p.CostWithRisks(best)
}

// stake returns what a failed order costs. It takes the time for one as the shortest lead time,
// the grace until its refund, and that lead time again.
func (b *buyer) stake(s supplies) float64 {
	limit := b.arrivalLimit()
	for i, goal := range b.Mandate.Goals {
		if !b.Met[i] {
			limit = agora.Earliest(limit, goal.DeliverBy)
		}
	}
	if limit.IsZero() || b.Rules.Escrow == nil {
		return costOfFailure
	}
	left := limit.Sub(b.Now)
	lead := left
	for _, source := range s.sources {
		if !source.Owned {
			lead = min(lead, max(source.LeadTime, source.Arrives.Sub(b.Now), 0))
		}
	}
	if spare := left - b.Rules.Escrow.DeliveryGrace; spare < 0 || spare/2 < lead {
		return costOfLastFailure
	}
	return costOfFailure
}

func (a *knownSeller) whyReputationIsLow() string {
	return fmt.Sprintf("the reputation of %s, %g, is below the minReputation", a.name, a.reputation.Score)
}

// objectToReputations marks the offers whose sellers are below the buyer's minimum.
func (a *appraisal) objectToReputations() {
	for _, offer := range a.Offers {
		if a.Mandate.isBelowMinimum(offer.Reputation) {
			a.objections[offer.ID] = lowReputation
		}
	}
}
