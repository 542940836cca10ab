package agent

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// mostFailures is how many of a seller's orders may come to nothing before the built-in buyer gives it up.
const mostFailures = 2

// planAroundFailures keeps away from the sellers that have failed the buyer for as long as the others have
// anything to offer. Before it leaves, it gives a second chance to those that have failed only once.
func planAroundFailures(v View) Plan {
	plan := newBuyer(v, 1).decide()
	last := len(plan.Actions) - 1
	leaves := last >= 0 && plan.Actions[last].Action == agora.ActionLeave
	switch {
	case !leaves || !slices.Contains(slices.Collect(maps.Values(v.Failures)), 1):
		return plan
	case last > 0:
		plan.Actions = plan.Actions[:last]
		return plan
	}
	return newBuyer(v, mostFailures).decide()
}

// avoidFailing passes over the sellers that have failed some number of times or more.
func (k *knowledge) avoidFailing(failures map[string]int, least int) {
	for _, seller := range k.sellers {
		seller.avoided = failures[seller.name] >= least
	}
}

func (k *knowledge) isAvoided(name string) bool {
	seller := k.byName[name]
	return seller != nil && seller.avoided
}

// heardOrder takes the time in which goods were awaited like a WAIT, and puts back goods that never left.
func (k *knowledge) heardOrder(order agora.Order) {
	if order.Status.Open() {
		return
	}
	if order.LastStep().At.After(order.Timeline[0].At) {
		k.waited()
	}
	if !order.Status.Undone() || !order.DeliveredAt.IsZero() {
		return
	}
	for _, item := range order.Items {
		if line := k.seller(order.Seller).line(item); line != nil {
			line.gone = max(line.gone-item.Quantity, 0)
		}
	}
}

// arrivalLimit returns when goods must have come for the mission to end in success, or the zero time.
func (v View) arrivalLimit() time.Time {
	if v.Rules.Escrow == nil {
		return time.Time{}
	}
	return v.Mandate.Deadline
}

// goalsInTime returns the goals with the arrivalLimit as their latest deliverBy.
func (v View) goalsInTime() []agora.Goal {
	goals := slices.Clone(v.Mandate.Goals)
	for i := range goals {
		goals[i].DeliverBy = agora.Earliest(goals[i].DeliverBy, v.arrivalLimit())
	}
	return goals
}

func (v View) isDueAtDeadline(goal agora.Goal) bool {
	return !goal.DeliverBy.IsZero() && goal.DeliverBy.Equal(v.arrivalLimit())
}

// lateness words the limit that goods for a goal would miss.
func (v View) lateness(goal agora.Goal) string {
	if v.isDueAtDeadline(goal) {
		return "after the deadline"
	}
	return "after its deliverBy"
}

// Alternative returns, for an offer from a seller that has failed the buyer, an open offer of
// some of the same goods that the buyer can take from a seller that has not.
func (v View) Alternative(offer agora.Offer) (agora.Offer, bool) {
	if v.Failures[offer.Seller] == 0 {
		return agora.Offer{}, false
	}
	return v.appraise("").alternative(offer)
}

func (a *appraisal) alternative(offer agora.Offer) (agora.Offer, bool) {
	for _, other := range a.Offers {
		refused := func(line Line) bool {
			return line.OfferID == other.ID && (line.Code == agora.CodeOutOfStock || line.Code == agora.CodeOutsideMandate)
		}
		usable := a.Failures[other.Seller] == 0 && a.mayBuy(other)
		if usable && a.sharesGoods(offer, other) && !slices.ContainsFunc(a.Talk, refused) {
			return other, true
		}
	}
	return agora.Offer{}, false
}

// sharesGoods goes by the needs that both offers can fill or, where the goals are hidden, by names.
func (a *appraisal) sharesGoods(one, other agora.Offer) bool {
	return slices.ContainsFunc(one.Items, func(mine agora.Item) bool {
		return slices.ContainsFunc(other.Items, func(theirs agora.Item) bool {
			if a.tally == nil {
				return agora.SameName(mine.Item, theirs.Item)
			}
			needs := a.tally.Takers(theirs, other.SellerTags)
			isShared := func(need int) bool { return slices.Contains(needs, need) }
			return slices.ContainsFunc(a.tally.Takers(mine, one.SellerTags), isShared)
		})
	})
}

// objectToOrders marks the offers that are no good under escrow. The other objections must be known.
func (a *appraisal) objectToOrders() {
	limit := a.arrivalLimit()
	for _, offer := range a.Offers {
		if !limit.IsZero() && offer.DeliveryAt.After(limit) {
			a.objections[offer.ID] = afterDeadline
		}
	}
	for _, offer := range a.Offers {
		if a.Failures[offer.Seller] == 0 || a.objections[offer.ID] != "" {
			continue
		}
		if _, found := a.alternative(offer); found {
			a.objections[offer.ID] = failedBefore
		}
	}
}

// failedSellers tells a model whom to avoid, or returns "".
func (v View) failedSellers() string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(v.Failures)) {
		entries = append(entries,
			name+" did not deliver what you paid for. You have the money back: ask other sellers.")
	}
	return list("Orders that failed:", "", entries)
}

// isRoutine reports whether a message tells of an order that goes as it should, which a model need not read.
func isRoutine(m agora.Message) bool {
	return m.Order != nil && m.Receipt == nil && m.Order.LastStep().Refund == nil
}

func recallRefund(order agora.Order) string {
	return fmt.Sprintf("You got %s back for %s from %s. The order is %s.",
		order.LastStep().Refund, quoteItems(order.Items), order.Seller, order.Status)
}
