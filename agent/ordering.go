package agent

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// fewGoals is the number of goals up to which a search is cheap enough to repeat for each plan.
const fewGoals = 20

// ordering is how the buyer's requests for whole orders have fared. The search for the lowest landed cost may stop
// short of the best, so the buyer holds on to the offers that it has until a new search finds better.
type ordering struct {
	// orders holds the ids of those requests, and rounds counts the plans that had any.
	orders []string
	rounds int
	// firm holds the ids of the offers that answered them, or a bid.
	firm []string
	// upset says that something has not gone as the first such plan expected.
	upset bool
}

// noteOrder takes a QUERY for an order if the directory was not asked the same.
func (k *knowledge) noteOrder(query agora.Message) {
	_, surveyed := k.named[subject(query)]
	if surveyed || query.TargetAgent == k.rules.Directory {
		return
	}
	if query.OrderNo == 1 || k.rounds == 0 {
		k.rounds++
	}
	k.orders = append(k.orders, query.ID)
}

// noteAnswer must see an answer before its prices are learned.
func (k *knowledge) noteAnswer(seller *acquaintance, m, cause agora.Message) {
	ordered := slices.Contains(k.orders, cause.ID)
	if !k.landed || !ordered && cause.Action != agora.ActionNegotiate {
		return
	}
	for _, offer := range m.Offers {
		k.firm = append(k.firm, offer.ID)
	}
	total, _, listed := seller.expect(cause.Items)
	asExpected := len(m.Offers) == 1 && listed && m.Offers[0].Total.Minor() == total
	k.upset = k.upset || ordered && !asExpected
}

// landedTrip returns the better of a new search and the offers in hand. It spares the search if those are what
// the last one asked for.
func (b *buyer) landedTrip(until time.Time) trip {
	var inHand supplies
	for _, offer := range b.Offers {
		if b.isOpen(offer) && slices.Contains(b.firm, offer.ID) {
			inHand.addOffer(b.seller(offer.Seller), offer)
			inHand.sources[len(inHand.sources)-1].Seller = offer.Seller
		}
	}
	held := b.tripFrom(inHand, b.Now)
	whole := len(held.offers) == len(b.orders) && len(held.offers) == len(inHand.sources)
	if b.rounds == 1 && !b.upset && whole && held.goalsMet == len(b.Met) && len(b.Met) > fewGoals {
		held.unsure = true
		return held
	}
	fresh := b.spreadTrip(b.allSupplies(), until)
	asGood := held.goalsMet > fresh.goalsMet || held.goalsMet == fresh.goalsMet && held.cost <= fresh.cost
	if len(held.offers) > 0 && asGood && !b.overdraws(held.offers) {
		held.unsure = fresh.unsure
		return held
	}
	return fresh
}

// blindOrders asks for all its goods at once a seller that has a minimum total and no price list, and so has named no
// price for any of them alone.
func (b *buyer) blindOrders() (queries []agora.Message) {
	inquiries := b.inquiries(func(int) bool { return true })
	for _, seller := range b.sellers {
		listed := slices.ContainsFunc(seller.prices, func(line *listedWare) bool { return !line.inferred })
		if seller.terms.MinTotal == nil || seller.silent || listed {
			continue
		}
		var items []agora.Item
		for _, query := range inquiries {
			if slices.Contains(b.named[subject(query)].Agents, seller.name) {
				items = append(items, query.Items...)
			}
		}
		query := order{seller: seller, items: items[:min(len(items), agora.MaxOrderLines)]}.query()
		if len(items) > max(len(seller.prices), 1) && b.asked[question{seller.name, subject(query)}].times == 0 {
			queries = append(queries, query)
		}
	}
	return queries
}
