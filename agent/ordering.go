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
func (k *knowledge) noteAnswer(seller *knownSeller, m, cause agora.Message) {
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

// landedPlan returns the better of a new search and the offers in hand. It spares the search if those are what
// the last one asked for.
func (b *buyer) landedPlan(until time.Time) purchasePlan {
	var inHand supplies
	for _, offer := range b.Offers {
		if b.isOpen(offer) && slices.Contains(b.firm, offer.ID) {
			inHand.addOffer(b.seller(offer.Seller), offer)
			inHand.sources[len(inHand.sources)-1].Seller = offer.Seller
		}
	}
	held := b.planFrom(inHand, b.Now)
	whole := len(held.offers) == len(b.orders) && len(held.offers) == len(inHand.sources)
	if b.rounds == 1 && !b.upset && whole && held.goalsMet == len(b.Met) && len(b.Met) > fewGoals {
		held.unsure = true
		return held
	}
	fresh := b.spreadPlan(b.allSupplies(), until)
	asGood := held.goalsMet > fresh.goalsMet || held.goalsMet == fresh.goalsMet && held.cost <= fresh.cost
	if len(held.offers) > 0 && asGood && !b.overdraws(held.offers) {
		held.unsure = fresh.unsure
		return held
	}
	return fresh
}

// blindOrders asks again a seller that has a minimum total and no price list, and so has named no price for a small
// order: first for all its goods at once, and then for more of each that still has no price.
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
		} else {
			queries = append(queries, b.probes(seller, items)...)
		}
	}
	return queries
}

// A probe asks for probeFactor times as much as the last one, up to mostProbes times.
const probeFactor, mostProbes = 4, 5

// probes asks for more of each item whose price is unknown. An offer of one line shows its price and its size, from
// which the buyer works out the order that it wants.
func (b *buyer) probes(seller *knownSeller, items []agora.Item) (queries []agora.Message) {
	seen := map[string]bool{}
	for _, item := range items {
		if seen[item.Key()] || slices.ContainsFunc(seller.prices, func(line *listedWare) bool { return line.Is(item) }) {
			continue
		}
		seen[item.Key()] = true
		for range mostProbes {
			item.Quantity = min(item.Quantity*probeFactor, agora.MaxQuantity)
			query := order{seller: seller, items: []agora.Item{item}}.query()
			if b.asked[question{seller.name, subject(query)}].times == 0 {
				queries = append(queries, query)
				break
			}
		}
	}
	return queries
}
