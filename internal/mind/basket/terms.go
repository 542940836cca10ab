package basket

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
	"github.com/agora/agora/internal/mind/landed"
)

// Terms are what a source says beyond its price. They count only in a problem that is Landed.
type Terms struct {
	// Seller is shared by the sources from which one order at most is placed. It is empty for a source on its own.
	Seller string
	// Fee is for shipping, in the agora's minor units. FreeOver and MinTotal are in the seller's, and Rate is the
	// agora's minor units for one of those, or 0 if they are the same.
	Fee, FreeOver, MinTotal int64
	Rate                    float64

	MinLots int64
	// Breaks are the numbers of lots from which another price holds, in rising order.
	Breaks []int64
	// Cost returns the total of some lots. It is nil for an offer or a receipt, which is had whole or not at all.
	Cost func(lots int64) landed.Total

	// The goods of an order arrive after the LeadTime, and not before Arrives.
	LeadTime time.Duration
	Arrives  time.Time
}

func (t *Terms) arrival(ordered time.Time) time.Time {
	if after := ordered.Add(t.LeadTime); after.After(t.Arrives) {
		return after
	}
	return t.Arrives
}

// Listed returns the source for a line of a price list. price returns the total of some lots, and false if they cannot
// be had. The caller sets Tags and Lots.
func Listed(seller string, tariff cost.Tariff, ware agora.Ware, price func(lots int64) (cost.Amount, bool)) Source {
	known := map[int64]landed.Total{}
	terms := Terms{
		Seller: seller, Fee: tariff.Fee().Minor(), MinLots: ware.Orderable(1) / ware.Quantity,
		LeadTime: tariff.LeadTimeOf(ware),
	}
	terms.Cost = func(lots int64) landed.Total {
		if _, ok := known[lots]; !ok {
			known[lots] = landed.Total{Due: landed.Unaffordable, Own: landed.Unaffordable}
			if amount, ok := price(lots); ok {
				known[lots] = landed.Total{Due: amount.Due.Minor(), Own: amount.Own.Minor()}
			}
		}
		return known[lots]
	}
	terms.setThresholds(tariff)
	for _, tier := range ware.Tiers {
		terms.Breaks = append(terms.Breaks, (tier.From+ware.Quantity-1)/ware.Quantity)
	}
	source := Source{Lot: []agora.Item{ware.Item}, Venue: "seller " + seller, Terms: terms}
	source.Curve = &Curve{Total: func(lots int64) (int64, bool) {
		return terms.Cost(max(lots, terms.MinLots)).Due, true
	}}
	for _, restock := range ware.Restocks {
		source.Restocks = append(source.Restocks, restock.At)
	}
	return source
}

func (t *Terms) setThresholds(tariff cost.Tariff) {
	if tariff.MinTotal != nil {
		t.MinTotal = tariff.MinTotal.Minor()
	}
	if shipping := tariff.Shipping; shipping != nil && shipping.FreeOver != nil {
		t.FreeOver = shipping.FreeOver.Minor()
		if t.FreeOver == 0 {
			t.Fee = 0
		}
	}
	if tariff.Own.String() != tariff.Ledger.String() {
		minorUnit := func(c agora.Currency) decimal.Decimal { return c.FromMinor(1).Decimal() }
		t.Rate = tariff.Exactly(minorUnit(tariff.Own)).Div(minorUnit(tariff.Ledger)).InexactFloat64()
	}
}
