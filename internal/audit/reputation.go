package audit

import (
	"maps"
	"slices"

	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/reputation"
)

// checkReputations works each seller's out from its orders.
func (a *audit) checkReputations() {
	stored := reputation.In(a.books)
	reviews, unreadable := map[string][]reputation.Review{}, map[string]bool{}
	for _, seller := range stored.Sellers() {
		reviews[seller] = nil
	}
	for _, row := range process.In(a.books).All() {
		if row.Kind != process.KindOrder {
			continue
		}
		state, err := row.State()
		if err != nil {
			unreadable[row.Seller] = true // what that order said is lost
			continue
		}
		order := state.(process.Order)
		reviews[row.Seller] = append(reviews[row.Seller], reputation.Review{
			Customer: reputation.Customer(order.Buyer, order.Owner),
			Feedback: reputation.FeedbackOf(order.Order, order.Terms),
		})
	}
	for _, seller := range slices.Sorted(maps.Keys(reviews)) {
		has, earned := stored.Get(seller), reputation.Of(reviews[seller])
		if has != earned && !unreadable[seller] {
			a.violation(Reputation, "the books give %s the %s, and its orders the %s", seller, has, earned)
		}
	}
}
