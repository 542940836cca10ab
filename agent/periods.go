package agent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/trader"
)

// mostPricesShown is how many of the last period's prices a prompt has.
const mostPricesShown = 12

// describePeriod is empty on an agora without periods.
func describePeriod(period *agora.Period, renewed string) string {
	if period == nil {
		return ""
	}
	var lines []string
	for _, price := range period.LastPrices[:min(len(period.LastPrices), mostPricesShown)] {
		var facts []string
		if price.Asked != nil {
			facts = append(facts, "asked "+price.Asked.String())
		}
		sales := "sold none"
		if price.Paid != nil {
			sales = fmt.Sprintf("sold %d at %s", price.Sold, price.Paid)
		}
		lines = append(lines, fmt.Sprintf("%s: %s %s",
			quote(price.Goods().Name()), price.Seller, strings.Join(append(facts, sales), " and ")))
	}
	return strings.TrimSpace(fmt.Sprintf("This is period %d of %d. Each period renews %s.\n%s",
		period.Number, period.Count, renewed, list("Prices for one unit in the last period:", "", lines)))
}

// costOf returns what some units of the nth ware cost the seller, in the agora's currency, or nil if that is unknown.
func (s Stall) costOf(nth int, units int64) *agora.Money {
	cost := s.Seller.Shop.Prices[nth].Cost
	tariff, err := s.tariff()
	if cost == nil || err != nil {
		return nil
	}
	amount, err := tariff.Line(cost.Decimal(), units/s.Wares[nth].Quantity)
	if err != nil {
		return nil
	}
	return &amount.Due
}

// undercuts reports whether the seller's strategy sets its prices. A model sets its own.
func (s Stall) undercuts() bool {
	chosen := trader.Strategy(s.Seller.Strategy) == trader.Undercut
	return chosen && s.Question.Period != nil && s.Seller.Model == Builtin
}

// undercut returns the price of one lot of the nth ware in this period, given its list price.
// Both are in the seller's currency.
func (s Stall) undercut(nth int, list decimal.Decimal) decimal.Decimal {
	tariff, err := s.tariff()
	if err != nil {
		return list
	}
	// The rule counts minor units of the agora's currency, in which buyers compare.
	ware, tick := s.Wares[nth], s.Rules.Currency.FromMinor(1).Decimal()
	ticks := func(own decimal.Decimal) int64 { return tariff.Exactly(own).Div(tick).Ceil().IntPart() }
	cost := cmp.Or(s.Seller.Shop.Prices[nth].Cost, new(agora.Money))
	posting := trader.Posting{Cost: ticks(cost.Decimal()), List: ticks(list)}
	goods := agora.Item{Item: ware.Item.Item, Variant: ware.Variant, Size: ware.Size}
	for _, last := range s.Question.Period.LastPrices {
		if last.Asked == nil || !last.Goods().Is(goods) {
			continue
		}
		asked := last.Asked.Decimal().Mul(decimal.NewFromInt(ware.Quantity)).Div(tick).Round(0).IntPart()
		if agora.ID(last.Seller) == agora.ID(s.Seller.Name) {
			// Wares may be what is left now.
			supply, limited := s.listedWare(nth).Supply(s.Question.Period.Begins)
			posting.Own, posting.SoldOut = asked, limited && last.Sold+ware.Quantity > supply
		} else if posting.Rival == 0 || asked < posting.Rival {
			posting.Rival = asked
		}
	}
	price := posting.Price()
	if price >= posting.List {
		return list
	}
	return decimal.NewFromInt(price).Mul(tick).Div(tariff.Exactly(decimal.NewFromInt(1)))
}

func (s Stall) listedWare(nth int) agora.Ware {
	if catalog := s.Seller.Shop.Catalog; nth < len(catalog) {
		return catalog[nth]
	}
	return s.Wares[nth]
}
