package agent

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/basket"
)

// patience is how often a seller is asked for the same order before it is passed over.
const patience = 3

// trip is a basket turned into things to do.
type trip struct {
	offers   []agora.Offer   // to buy now
	whole    []agora.Offer   // those of them whose goals lack no other offer
	queries  []agora.Message // for offers and prices that are still missing
	resumeAt time.Time       // when the next purchases can be made
	later    int             // sets of purchases that cannot be made yet
	goalsMet int
	// unsure says that the search for its basket was cut short.
	unsure bool
}

// bestTrip plans with the restocks until a time, and passes over sellers that do not offer what they listed.
func (b *buyer) bestTrip(until time.Time) trip {
	for {
		t := b.spreadTrip(b.allSupplies(), until)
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

func (b *buyer) tripFrom(s supplies, until time.Time) trip {
	s = s.without(func(i int) bool { return s.origins[i].vetoed })
	s.addOwned(b.Receipts)
	best := solve(basket.Problem{
		Goals: b.Mandate.Goals, Sources: s.sources, Budget: b.remaining().Minor(), Now: b.Now, Deadline: until,
		Receipts: b.Receipts, Strict: b.Mandate.Strict,
	})
	t := trip{goalsMet: best.GoalsMet, unsure: best.Unsure}
	for _, errand := range best.Errands {
		later := errand.At.After(b.Now)
		if later {
			t.resumeAt, t.later = agora.Earliest(t.resumeAt, errand.At), t.later+1
		}
		offers, queries := len(t.offers), len(t.queries)
		for _, o := range s.orders(errand) {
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
	if best.GoalsMet == len(p.Goals) || roomy.Budget == p.Budget {
		return best
	}
	if more := basket.Solve(roomy); more.GoalsMet > best.GoalsMet && costOf(more, p.Sources) <= p.Budget {
		return more
	}
	return best
}

func costOf(b basket.Basket, sources []basket.Source) (cost int64) {
	for _, errand := range b.Errands {
		for _, purchase := range errand.Purchases {
			cost += sources[purchase.Source].Total(purchase.Lots)
		}
	}
	return cost
}

func (b *buyer) offerFor(o order) (agora.Offer, bool) {
	for _, offer := range b.Offers {
		if offer.Seller == o.seller.name && b.isOpen(offer) && agora.SameItems(offer.Items, o.items) {
			return offer, true
		}
	}
	return agora.Offer{}, false
}

func (t trip) purchases() []agora.Message { return purchases(t.offers) }

func purchases(offers []agora.Offer) (buys []agora.Message) {
	for _, offer := range offers {
		buys = append(buys, about(offer, agora.ActionBuy))
	}
	return buys
}

func about(offer agora.Offer, action agora.Action) agora.Message {
	return agora.Message{Action: action, TargetAgent: offer.Seller, Topic: agora.ListItems(offer.Items), OfferID: offer.ID}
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
