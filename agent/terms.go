package agent

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
	"github.com/agora/agora/internal/mind/basket"
)

// Where goods have details or sellers have terms, the built-in buyer plans by landed cost. This file holds what it
// learns for that: each seller's tariff and exact prices, and whether the seller's offers keep to them.

// usesDetails reports whether a buyer's agora, its goals or anything that it has heard calls for landed costs.
func usesDetails(v View) bool {
	return v.Rules.Detailed || slices.ContainsFunc(v.Mandate.Goals, agora.Goal.Detailed) ||
		slices.ContainsFunc(v.Talk, func(line Line) bool {
			return line.Terms != agora.Terms{} ||
				slices.ContainsFunc(line.Prices, func(q agora.Quote) bool { return q.Detailed() }) ||
				slices.ContainsFunc(line.Offers, func(o agora.Offer) bool { return o.Delivery != agora.Delivery{} })
		})
}

// heardTerms learns from a seller's answer to a QUERY, after its price list has been read.
func (k *knowledge) heardTerms(seller *knownSeller, m, query agora.Message) {
	if m.Terms != (agora.Terms{}) {
		seller.terms = m.Terms
	}
	for _, offer := range m.Offers {
		if seller.terms.Shipping == nil && offer.Shipping != nil {
			// It has registered no fee, so the first that it charges is the best guess.
			seller.unlistedFee = cmp.Or(seller.unlistedFee, offer.Shipping.Minor())
		}
	}
	tariff, err := cost.NewTariff(k.rules, seller.terms)
	if err != nil {
		seller.erratic = true
		return
	}
	seller.tariff = tariff
	for _, offer := range m.Offers {
		seller.inferPrices(offer, query.Items, m.Now)
		total, lead, listed := seller.expect(offer.Items)
		// Converting a total at once, and not line by line, may move it by a minor unit for each line.
		dearer := offer.Total.Minor() > total+int64(len(offer.Items))
		if listed && (dearer || offer.DeliveryAt.After(m.Now.Add(lead))) {
			seller.erratic = true
		}
	}
}

// inferPrices makes a price list of the offers of a seller that sends none. It takes more than was asked for a whole
// lot, less for all the stock, and otherwise any quantity to be on sale at the same price for a unit.
func (a *knownSeller) inferPrices(offer agora.Offer, asked []agora.Item, now time.Time) {
	for _, item := range offer.Items {
		line := a.line(item)
		if item.Total == nil || line != nil && !line.inferred {
			continue
		}
		quote := agora.Quote{Ware: agora.Ware{Item: bare(item)}, For: item.Quantity}
		quote.Aliases, quote.Unverified, quote.Quantity = item.Aliases, item.Unverified, 1
		if line != nil {
			quote.Ware = line.Ware
		}
		if i := slices.IndexFunc(asked, item.Is); i >= 0 && item.Quantity < asked[i].Quantity {
			quote.Stock = new(item.Quantity)
		} else if i < 0 || item.Quantity > asked[i].Quantity && line == nil {
			quote.Quantity = item.Quantity
		} else if item.Quantity > asked[i].Quantity {
			quote.Quantity = commonLot(line.offered, item.Quantity, asked[i].Quantity)
		}
		if item.Quantity%quote.Quantity != 0 {
			quote.Quantity = 1
		}
		if len(offer.Items) == 1 || line == nil {
			quote.LeadTime = new(agora.LeadTime(max(offer.DeliveryAt.Sub(now), 0)))
		}
		a.quoted(quote, a.tariff.Ledger, now)
		line = a.line(item)
		line.inferred, line.offered = true, item.Quantity
		line.unitPrices[item.Quantity] = item.Total.Decimal().Div(a.tariff.Exactly(decimal.NewFromInt(item.Quantity)))
	}
}

// commonLot guesses the lot of a ware that was offered in one quantity before, and has now been rounded up to another.
func commonLot(before, offered, asked int64) int64 {
	if offered%before == 0 && offered-asked < before {
		return before
	}
	return offered
}

// bare returns an item as a buyer names it in a QUERY.
func bare(item agora.Item) agora.Item {
	item.Aliases, item.Unverified, item.UnitPrice, item.Total = nil, false, nil, nil
	return item
}

// expect returns the total and the lead time of an order by the price list, and false if that lacks an item.
func (a *knownSeller) expect(items []agora.Item) (total int64, lead time.Duration, listed bool) {
	amounts := make([]cost.Amount, len(items))
	for i, item := range items {
		line := a.line(item)
		if line == nil || item.Quantity%line.Quantity != 0 {
			return 0, 0, false
		}
		amounts[i], listed = line.amount(a.tariff, item.Quantity/line.Quantity)
		if !listed {
			return 0, 0, false
		}
		lead = max(lead, a.tariff.LeadTimeOf(line.Ware))
	}
	bill, err := a.tariff.Sum(amounts...)
	return bill.Total.Minor() + a.unlistedFee, lead, err == nil
}

// amount returns what some lots cost: by their tier, by the quote for that many, or else by an estimate.
func (l *listedWare) amount(tariff cost.Tariff, lots int64) (cost.Amount, bool) {
	units := lots * l.Quantity
	price, quoted := l.lotPrices[units]
	if tier, reached := l.TierFor(units); reached {
		price = tier.Price.Decimal()
	} else if l.inferred {
		price = between(l.unitPrices, units).Mul(decimal.NewFromInt(l.Quantity))
	} else if !quoted {
		price = between(l.lotPrices, units)
	}
	amount, err := tariff.Line(price, lots)
	return amount, err == nil
}

// between estimates a price from those for other quantities. The total is read off the line between the nearest two,
// which is exact for a price with a fixed fee in it.
func between(prices map[int64]decimal.Decimal, units int64) decimal.Decimal {
	quoted := slices.Sorted(maps.Keys(prices))
	above, found := slices.BinarySearch(quoted, units)
	if found || above == 0 || above == len(quoted) {
		return prices[quoted[min(above, len(quoted)-1)]]
	}
	few, many := quoted[above-1], quoted[above]
	if prices[few].Equal(prices[many]) {
		return prices[few]
	}
	low, high := prices[few].Mul(decimal.NewFromInt(few)), prices[many].Mul(decimal.NewFromInt(many))
	rise := high.Sub(low).Mul(decimal.NewFromInt(units - few)).Div(decimal.NewFromInt(many - few))
	return low.Add(rise).Div(decimal.NewFromInt(units))
}

// landedSource returns a line of a price list with its seller's terms.
func (l *listedWare) landedSource(seller *knownSeller) basket.Source {
	price := func(lots int64) (cost.Amount, bool) { return l.amount(seller.tariff, lots) }
	source := basket.Listed(seller.name, seller.tariff, l.Ware, price)
	source.Tags, source.Lots, source.Fee = seller.tags, l.lotsAt, source.Fee+seller.unlistedFee
	if len(l.lotPrices) > 1 {
		for units := range l.lotPrices {
			source.Breaks = append(source.Breaks, lotsFor(units, l.Quantity))
		}
		slices.Sort(source.Breaks)
	}
	return source
}

// addSellerWithTerms adds a seller's price list, and the offers that are better than it. Of a seller whose offers do
// not keep to its list, it adds only those offers.
func (s *supplies) addSellerWithTerms(seller *knownSeller, b *buyer) {
	for _, offer := range seller.offers {
		total, lead, listed := seller.expect(offer.Items)
		better := offer.Total.Minor() < total || offer.DeliveryAt.Before(b.offeredAt[offer.ID].Add(lead))
		switch {
		case b.refused[offer.ID]:
		case seller.erratic || !listed:
			if b.isOpen(offer) || offer.ExpiredAt(b.Now) {
				s.addOffer(seller, offer)
			}
		case better && b.isOpen(offer):
			s.addOffer(seller, offer)
			s.sources[len(s.sources)-1].Seller = seller.name
		}
	}
	for _, line := range seller.prices {
		if !seller.erratic {
			s.add(line.landedSource(seller), origin{seller: seller, line: line})
		}
	}
}
