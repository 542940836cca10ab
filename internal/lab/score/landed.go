package score

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
	"github.com/agora/agora/internal/mind/basket"
)

// landedSource prices a shelf with its seller's terms, as it stands at a time. units is the most that goals need.
func (l *listPrices) landedSource(s shelf, units int64, at time.Time) (source basket.Source, priced bool) {
	seller, ware := l.sellers[s.seller], l.ware(s)
	tariff, err := cost.NewTariff(l.rules, seller.Shop.Terms)
	if err != nil {
		return source, false
	}
	source = basket.Listed(s.seller, tariff, ware, func(lots int64) (cost.Amount, bool) {
		line, err := seller.PriceLine(l.rules, s.nth, ware.After(0, at), lots*ware.Quantity, at)
		if err != nil || tariff.Own.String() == tariff.Ledger.String() {
			return cost.Amount{Due: line.Total, Own: line.Total}, err == nil
		}
		amount, err := tariff.Line(line.Lot.Decimal(), lots)
		return cost.Amount{Due: line.Total, Own: amount.Own}, err == nil
	})
	source.Tags, source.Lots = seller.Shop.Tags, lotsOf(ware)
	if dependsOnQuantity(seller.Shop.Prices[s.nth]) {
		needed := ware.Orderable(min(units, agora.MaxQuantity)) / ware.Quantity
		source.Breaks = append(source.Breaks, breaksOf(source, samples(needed, source.Lots(never), true))...)
		slices.Sort(source.Breaks)
	}
	return source, true
}

// breaksOf returns the numbers of lots at which a formula's total falls, or its price for a lot rises.
func breaksOf(source basket.Source, samples []int64) (breaks []int64) {
	for i, lots := range samples[1:] {
		before, total := float64(source.Total(samples[i])), float64(source.Total(lots))
		if total < before || (total-1)/float64(lots) > (before+1)/float64(samples[i]) {
			breaks = append(breaks, lots)
		}
	}
	return breaks
}
