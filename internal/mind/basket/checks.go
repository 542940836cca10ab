package basket

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/landed"
)

// needsChecks reports whether the market might refuse or count otherwise a plan that the optimiser takes for good. It
// knows only roughly how totals are charged to maximum prices, and how goods that needs compete for are shared out.
func (m *model) needsChecks() bool {
	ways := slices.Concat(m.Goals...)
	capped := slices.ContainsFunc(ways, func(w landed.Way) bool { return w.Ceiling < landed.Unaffordable })
	delicate := slices.ContainsFunc(slices.Concat(m.goods...), func(g good) bool {
		whole := m.given.Sources[g.source].Cost == nil
		return len(g.takers) > 1 || m.given.Strict && whole
	})
	return capped || delicate
}

// accepts asks the market's own rules about each order, as if the others were paid.
func (m *model) accepts(plan landed.Plan) bool {
	p, orders := m.given, m.ordersOf(plan)
	offers, steps := make([]agora.Offer, len(orders)), make([][]int64, len(orders))
	receipts := slices.Clone(p.Receipts)
	for i, o := range orders {
		offers[i], steps[i] = p.offerFor(o)
		receipts = append(receipts, offers[i].Receipt(o.at))
	}
	count := m.index.Of(receipts).Count()
	if !count.WithinCeilings || agora.CountMet(count.Met) < plan.GoalsMet {
		return false
	}
	for i, offer := range offers {
		own := len(p.Receipts) + i
		others := m.index.Of(slices.Concat(receipts[:own], receipts[own+1:]))
		excessive := p.Strict && others.CheckNeeded(offer, steps[i]) != nil
		if excessive || others.CheckDelivery(offer) != nil {
			return false
		}
	}
	return true
}

// offerFor returns the offer to be expected for an order, and by how many units each of its lines could be smaller.
// A tally reads only minor units, so any currency will do.
func (p *Problem) offerFor(o placed) (offer agora.Offer, steps []int64) {
	first := &p.Sources[o.purchases[0].Source]
	offer.SellerTags, offer.DeliveryAt = first.Tags, first.arrival(o.at)
	if first.Cost == nil {
		offer.Items, offer.Total = first.Lot, agora.Currency{}.FromMinor(first.Price)
		return offer, nil
	}
	var due, own int64
	for _, purchase := range o.purchases {
		source := &p.Sources[purchase.Source]
		item, total := source.Lot[0], source.Cost(purchase.Lots)
		step := item.Quantity
		if purchase.Lots <= source.MinLots {
			step *= purchase.Lots
		}
		item.Quantity, item.Total = item.Quantity*purchase.Lots, new(agora.Currency{}.FromMinor(total.Due))
		offer.Items, steps, due, own = append(offer.Items, item), append(steps, step), due+total.Due, own+total.Own
		if at := source.arrival(o.at); at.After(offer.DeliveryAt) {
			offer.DeliveryAt = at
		}
	}
	if first.FreeOver == 0 || own < first.FreeOver {
		due += first.Fee
	}
	offer.Total = agora.Currency{}.FromMinor(due)
	return offer, steps
}
