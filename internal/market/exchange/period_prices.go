package exchange

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/trader"
)

const (
	// mostPublicPrices is how many of a period's prices are published, and mostPricesTold how many go with a message.
	mostPublicPrices = 1000
	mostPricesTold   = 100
)

// noteOffer records the prices of an offer that no haggling has led to.
func (t Periods) noteOffer(offer agora.Offer) {
	if t.Rules.Periods == nil || offer.Round > 0 {
		return
	}
	for i, item := range offer.Items {
		total, known := lineTotal(offer.Items, i, offer.Total, offer.Shipping)
		if !known {
			continue
		}
		price, asked := t.books.PeriodPrices.Get(t.Number(), offer.Seller, item), t.unitPrice(total, item.Quantity)
		if price.Asked == nil || asked.Compare(*price.Asked) < 0 {
			price.Asked = &asked
			t.books.PeriodPrices.Save(t.Number(), price)
		}
	}
}

func (t Periods) noteSale(receipt agora.Receipt) {
	if t.Rules.Periods == nil {
		return
	}
	for i, item := range receipt.Items {
		total, known := lineTotal(receipt.Items, i, receipt.Total, receipt.Shipping)
		if !known {
			continue
		}
		price := t.books.PeriodPrices.Get(t.Number(), receipt.Seller, item)
		price.Sold, price.Revenue = price.Sold+item.Quantity, price.Revenue.Add(total)
		price.Paid = new(t.unitPrice(price.Revenue, price.Sold))
		t.books.PeriodPrices.Save(t.Number(), price)
	}
}

// lineTotal returns what one of some items costs without shipping. In a bundle that may not be known.
func lineTotal(items []agora.Item, i int, total agora.Money, shipping *agora.Money) (agora.Money, bool) {
	switch {
	case len(items) == 1:
		return total.Sub(*cmp.Or(shipping, new(agora.Money))), true
	case items[i].Total != nil:
		return *items[i].Total, true
	}
	return agora.Money{}, false
}

func (t Periods) unitPrice(total agora.Money, units int64) agora.Money {
	exact := total.Decimal().Div(decimal.NewFromInt(max(units, 1)))
	price, _ := t.Rules.Currency.RoundPrice(exact, agora.PriceDecimals) // it is no more than an amount that was offered
	return price
}

// Current returns the period with the last one's prices, or nil before the first. The caller must not change it.
func (t Periods) Current() *agora.Period {
	period := t.brief()
	if period == nil || t.period.public != nil {
		return t.period.public
	}
	period.LastPrices, period.MorePrices = t.books.PeriodPrices.Of(period.Number-1, mostPublicPrices)
	t.work.add(len(period.LastPrices) / readsPerUnit)
	slices.SortStableFunc(period.LastPrices, func(a, b agora.PublicPrice) int {
		return cmp.Or(cmp.Compare(a.Goods().Key(), b.Goods().Key()), shownPrice(a).Compare(shownPrice(b)))
	})
	t.period.public = period
	return period
}

func shownPrice(p agora.PublicPrice) agora.Money { return *cmp.Or(p.Asked, p.Paid, new(agora.Money)) }

// about returns the period with the prices of some goods, or with the first prices if none are named.
// Those of one seller are never left out.
func (t Periods) about(goods []agora.Item, seller string) *agora.Period {
	all := t.Current()
	if all == nil {
		return nil
	}
	period := *all
	period.LastPrices = nil
	for _, price := range all.LastPrices {
		switch {
		case len(goods) > 0 && !slices.ContainsFunc(goods, price.Goods().Is):
		case len(period.LastPrices) < mostPricesTold || price.Seller == seller:
			period.LastPrices = append(period.LastPrices, price)
		default:
			period.MorePrices++
		}
	}
	return &period
}

// forSeller returns the period with the prices of what a seller is asked for.
func (t Periods) forSeller(seller *roster.Member, question agora.Message) *agora.Period {
	isDeaf := !seller.Remote && seller.Model == agent.Builtin && trader.Strategy(seller.Strategy) != trader.Undercut
	if t.Rules.Periods == nil || isDeaf {
		return nil
	}
	question.Tags = nil
	if len(question.Offers) > 0 {
		question.Items = question.Offers[0].Items
	}
	var goods []agora.Item
	for _, match := range seller.Index().Search(question) {
		for _, found := range match.Wares[:min(len(match.Wares), agora.MaxOffers)] {
			ware := match.Catalog[found.Index]
			goods = append(goods, agora.Item{Item: ware.Item.Item, Variant: ware.Variant, Size: ware.Size})
		}
	}
	return t.about(goods, seller.Name)
}

// forBuyer returns the period with the prices of a buyer's goals. If those are hidden, the prices must not tell them.
func (t Periods) forBuyer(mandate agent.Mandate) *agora.Period {
	if t.Rules.Periods == nil {
		return nil
	}
	if mandate.ScoreOnly {
		return t.about(nil, "")
	}
	var goods []agora.Item
	for _, goal := range mandate.Goals {
		for _, way := range goal.Ways() {
			for _, need := range way.Needs {
				goods = append(goods, agora.Item{Item: need.Item.Item, Variant: need.Variant})
			}
		}
	}
	return t.about(goods, "")
}
