package agent

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/basket"
)

// patience is how often a seller is asked for the same order before it is passed over.
const patience = 3

// purchasePlan is a basket turned into things to do.
type purchasePlan struct {
	offers []agora.Offer // to buy now
	whole  []agora.Offer // those of them whose goals lack no other offer
	// baskets holds the ids of those that are to be bought together or not at all.
	baskets  [][]string
	cost     int64           // with its sellers' risks
	queries  []agora.Message // for offers and prices that are still missing
	resumeAt time.Time       // when the next purchases can be made
	later    int             // sets of purchases that cannot be made yet
	goalsMet int
	// unsure says that the search for its basket was cut short.
	unsure bool
}

// bestPlan plans with the restocks until a time, and passes over sellers that do not offer what they listed.
func (b *buyer) bestPlan(until time.Time) purchasePlan {
	for {
		var t purchasePlan
		if b.landed {
			t = b.landedPlan(until)
		} else {
			t = b.spreadPlan(b.allSupplies(), until)
		}
		tired := slices.IndexFunc(t.queries, func(q agora.Message) bool {
			return b.asked[question{q.TargetAgent, subject(q)}].recent >= patience
		})
		if tired < 0 {
			return t
		}
		b.seller(t.queries[tired].TargetAgent).silent = true
	}
}

func (b *buyer) allSupplies() (s supplies) {
	varying := b.varyingPrices()
	for _, seller := range b.sellers {
		if !seller.silent {
			s.addSeller(seller, b, varying)
			continue
		}
		for _, offer := range seller.offers {
			if b.isOpen(offer) {
				s.addOffer(seller, offer)
			}
		}
	}
	return s
}

func (b *buyer) openOffers() (s supplies) {
	for _, offer := range b.Offers {
		if b.isOpen(offer) {
			s.addOffer(b.seller(offer.Seller), offer)
		}
	}
	return s
}

func (b *buyer) remaining() agora.Money { return b.Mandate.Budget.Remaining(b.Spent) }

func (b *buyer) planFrom(s supplies, until time.Time) purchasePlan {
	s = s.without(func(i int) bool { return s.origins[i].vetoed })
	s.addOwned(b.Receipts)
	best, cost := b.solveWarily(basket.Problem{
		Goals: b.Mandate.Goals, Sources: s.sources, Budget: b.remaining().Minor(), Now: b.Now, Deadline: until,
		Receipts: b.Receipts, Strict: b.Mandate.Strict, Landed: b.landed,
	}, s)
	t := purchasePlan{goalsMet: best.GoalsMet, unsure: best.Unsure, cost: cost}
	for _, batch := range best.Batches {
		later := batch.At.After(b.Now)
		if later {
			t.resumeAt, t.later = agora.Earliest(t.resumeAt, batch.At), t.later+1
		}
		offers, queries := len(t.offers), len(t.queries)
		for _, purchases := range batch.Orders {
			o := s.order(purchases)
			offer, open := b.offerFor(o)
			switch {
			case !later && open && !slices.ContainsFunc(t.offers, offer.Replaces):
				t.offers = append(t.offers, offer)
			case !open && (!later || !o.quoted):
				t.queries = append(t.queries, o.query())
			}
		}
		if len(t.queries) == queries {
			t.whole = append(t.whole, t.offers[offers:]...)
		}
		if b.landed && len(t.offers) > offers+1 {
			t.baskets = append(t.baskets, basketsOf(t.offers[offers:])...)
		}
	}
	if b.isRacing() {
		b.putContestedLast(t.offers)
	}
	return t
}

// solve allows for totals that are rounded down. The search takes each to be up to half a minor unit
// more than it is, and would rule out a basket that the budget just suffices for.
func solve(p basket.Problem) basket.Basket {
	best := basket.Solve(p)
	roomy := p
	for _, source := range p.Sources {
		if source.Curve != nil {
			roomy.Budget++
		}
	}
	if best.GoalsMet == len(p.Goals) || roomy.Budget == p.Budget || p.Landed {
		return best
	}
	if more := basket.Solve(roomy); more.GoalsMet > best.GoalsMet && more.Cost <= p.Budget {
		return more
	}
	return best
}

func (b *buyer) offerFor(o order) (agora.Offer, bool) {
	for _, offer := range b.Offers {
		if offer.Seller == o.seller.name && b.isOpen(offer) && agora.SameItems(offer.Items, o.items) {
			return offer, true
		}
	}
	return agora.Offer{}, false
}

func idsOf(offers []agora.Offer) (ids []string) {
	for _, offer := range offers {
		ids = append(ids, offer.ID)
	}
	return ids
}

// basketsOf returns the offers' ids in as few baskets as the limits of a BUY allow.
func basketsOf(offers []agora.Offer) (baskets [][]string) {
	first, items := 0, 0
	for i, offer := range offers {
		items += len(offer.Items)
		if i-first == agora.MaxOffers || items > agora.MaxBasketItems {
			baskets, first, items = append(baskets, idsOf(offers[first:i])), i, len(offer.Items)
		}
	}
	return append(baskets, idsOf(offers[first:]))
}

func (t purchasePlan) purchases() []agora.Message { return t.purchasesOf(t.offers) }

// purchasesOf returns a BUY for each offer, or for each basket of them.
func (t purchasePlan) purchasesOf(offers []agora.Offer) (buys []agora.Message) {
	for _, offer := range offers {
		i := slices.IndexFunc(t.baskets, func(ids []string) bool { return slices.Contains(ids, offer.ID) })
		switch {
		case i < 0:
			buys = append(buys, about(offer, agora.ActionBuy))
		case t.baskets[i][0] == offer.ID:
			buys = append(buys, agora.Message{Action: agora.ActionBuy, Topic: "all of these or none", OfferIDs: t.baskets[i]})
		}
	}
	if len(buys) > 0 && t.unsure && offers[0].Delivery != (agora.Delivery{}) {
		buys[0].Topic += " (the cheapest plan found, which is not proven to be the best)"
	}
	return buys
}

// about names no goods where they may have codes and sizes, since the market reads the numbers in a topic.
func about(offer agora.Offer, action agora.Action) agora.Message {
	topic := agora.ListItems(offer.Items)
	if offer.Delivery != (agora.Delivery{}) {
		topic = "the whole order"
	}
	return agora.Message{Action: action, TargetAgent: offer.Seller, Topic: topic, OfferID: offer.ID}
}

// receiptsAfter returns the buyer's receipts as they will be once it has bought some offers.
func (b *buyer) receiptsAfter(offers []agora.Offer) []agora.Receipt {
	receipts := slices.Clip(b.Receipts)
	for _, o := range offers {
		receipt := o.Receipt(b.Now)
		receipt.ID = o.ID
		receipts = append(receipts, receipt)
	}
	return receipts
}
