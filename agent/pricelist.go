package agent

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/basket"
)

// listedWare is what the built-in buyer knows of one line of a seller's price list.
type listedWare struct {
	// Quote is the latest one.
	agora.Quote
	key string
	// gone counts the units that have left the stock since the quote.
	gone int64
	// refusedFor is a number of units that the market has found not to be in stock since the quote, or 0.
	refusedFor int64
	// rates holds the quoted price of one lot, in minor units, by number of lots.
	rates map[int64]float64
	// rate is the latest of them.
	rate float64
	// postponed says that a restock was put off, after which none is believed.
	postponed bool

	// lotPrices holds the quoted price of one lot in the seller's currency, by number of units.
	lotPrices map[int64]decimal.Decimal
	// inferred says that the seller has only made offers. unitPrices then holds their prices for one unit, by number of
	// units, and offered the latest of those numbers.
	inferred   bool
	unitPrices map[int64]decimal.Decimal
	offered    int64
}

func (l *listedWare) update(quote agora.Quote, currency agora.Currency, now time.Time) {
	l.postponed = l.postponed || l.postponedBy(quote, now)
	if l.postponed {
		quote.Restocks = nil
	}
	l.Quote, l.gone, l.refusedFor, l.rate = quote, 0, 0, inMinorUnits(quote.Price, currency)
	lots := lotsFor(cmp.Or(quote.For, 1), quote.Quantity)
	l.lotPrices[lots*quote.Quantity], l.inferred = quote.Price.Decimal(), false
	if _, ok := totalAt(l.rate, lots); ok {
		l.rates[lots] = l.rate
	}
}

// inMinorUnits returns a price that may have more decimals than the currency.
func inMinorUnits(price agora.Money, currency agora.Currency) float64 {
	if price == currency.FromMinor(price.Minor()) {
		return float64(price.Minor())
	}
	digits := -currency.FromMinor(1).Decimal().Exponent()
	return price.Decimal().Mul(decimal.New(1, digits)).InexactFloat64()
}

// totalAt rounds as a seller does, and reports false for a total that nobody could pay.
func totalAt(rate float64, lots int64) (int64, bool) {
	const floatNoise, tooLarge = 1e-7, 1e15
	total := math.Round(rate*float64(lots) + floatNoise)
	if total >= tooLarge {
		return 0, false
	}
	if rate > 0 {
		total = max(total, 1)
	}
	return int64(total), true
}

// postponedBy reports whether a quote has a new restock in place of one that was due.
func (l *listedWare) postponedBy(quote agora.Quote, now time.Time) bool {
	due, next := l.NextRestock(), quote.NextRestock()
	announced := slices.ContainsFunc(l.Restocks, func(r agora.Restock) bool { return r.At.Equal(next) })
	return !due.IsZero() && !due.After(now) && !next.IsZero() && !announced
}

// trustRefusal lowers the stock to one lot less than was refused.
func (l *listedWare) trustRefusal() {
	if l.refusedFor == 0 {
		return
	}
	if l.Stock == nil {
		l.Stock = new(l.refusedFor)
	}
	l.gone = max(l.gone, *l.Stock-max(l.refusedFor-l.Quantity, 0))
}

func (l *listedWare) lotsAt(at time.Time) int64 {
	units, limited := l.Supply(at)
	if !limited {
		return agora.MaxQuantity / l.Quantity
	}
	return min(units-l.gone, agora.MaxQuantity) / l.Quantity
}

// listTotal returns what lots cost by the quote for that many, or else by the latest.
func (l *listedWare) listTotal(lots int64) (int64, bool) {
	if rate, quoted := l.rates[lots]; quoted {
		return totalAt(rate, lots)
	}
	return totalAt(l.rate, lots)
}

// quotedTotals returns the totals that the seller has named, by number of lots.
func (l *listedWare) quotedTotals() map[int64]int64 {
	totals := make(map[int64]int64, len(l.rates))
	for lots := range l.rates {
		totals[lots], _ = l.listTotal(lots)
	}
	return totals
}

// priceChanges counts the quoted quantities whose price for one lot is unlike that of any other.
func (l *listedWare) priceChanges() int {
	if len(l.rates) < 2 {
		return 0
	}
	return len(slices.Compact(slices.Sorted(maps.Values(l.rates)))) - 1
}

// estimate gives a source its price for the quantities that were not quoted. At first that is the best
// price seen, which leads to asking about them and never to missing them. With a fixed fee every such
// guess is too low, so where prices are known to vary it is read off the line between the nearest quotes.
func (l *listedWare) estimate(source *basket.Source, varies bool) {
	least := l.rate
	for _, rate := range l.rates {
		least = min(least, rate)
	}
	switch {
	case varies && len(l.rates) > 1:
		source.Curve = &basket.Curve{Least: least, Total: l.interpolation()}
	case least != math.Trunc(least):
		source.Curve = &basket.Curve{Least: least, Total: func(lots int64) (int64, bool) { return totalAt(least, lots) }}
	default:
		source.Price = int64(least)
	}
}

func (l *listedWare) interpolation() func(lots int64) (int64, bool) {
	quoted := slices.Sorted(maps.Keys(l.rates))
	return func(lots int64) (int64, bool) {
		above, _ := slices.BinarySearch(quoted, lots)
		if above == 0 || above == len(quoted) {
			return totalAt(l.rates[quoted[min(above, len(quoted)-1)]], lots)
		}
		few, many := quoted[above-1], quoted[above]
		low, high := l.rates[few]*float64(few), l.rates[many]*float64(many)
		return totalAt(low+(high-low)*float64(lots-few)/float64(many-few), 1)
	}
}
