package agent

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/cost"
)

// LinePrice is what a number of lots of one ware costs.
type LinePrice struct {
	// Lot is the price of one lot, to six decimals, in the seller's currency. Total is worked out from the exact price.
	Lot agora.Money
	// Total is the list price of the line, and Floor the least that the seller takes for it.
	// Both are in the agora's currency.
	Total, Floor agora.Money
}

// PriceLine prices units of a ware, rounded up to whole lots and the minimum order. The ware is the
// nth of the seller's catalog as it stands now. The seller's Pricing is not applied.
func (d *Definition) PriceLine(
	rules agora.Rules, nth int, ware agora.Ware, units int64, now time.Time,
) (LinePrice, error) {
	units = ware.Orderable(units)
	each, err := d.lotRates(rules, nth, ware, units, now, nil)
	if err != nil {
		return LinePrice{}, err
	}
	return d.linePrice(rules, each, units/ware.Quantity)
}

func (d *Definition) linePrice(rules agora.Rules, each lotRates, lots int64) (LinePrice, error) {
	tariff, err := cost.NewTariff(rules, d.Shop.Terms)
	if err != nil {
		return LinePrice{}, err
	}
	line, err := each.line(tariff, lots)
	return LinePrice{line.lot, line.amount.Due, line.floor}, err
}

// lotRates are the price and the floor of one lot, before any rounding.
type lotRates struct {
	price decimal.Decimal
	// floor is nil if the seller does not haggle.
	floor *decimal.Decimal
}

// asking returns the price, which never goes under the floor.
func (r lotRates) asking() decimal.Decimal {
	if r.floor == nil {
		return r.price
	}
	return decimal.Max(r.price, *r.floor)
}

// pricedLine is a LinePrice with its total in both currencies.
type pricedLine struct {
	lot, floor agora.Money
	amount     cost.Amount
}

// line turns prices into amounts to pay. The total is rounded half up, and the floor up.
func (r lotRates) line(tariff cost.Tariff, lots int64) (line pricedLine, err error) {
	line.lot, err = tariff.Own.RoundPrice(r.asking(), agora.PriceDecimals)
	if err != nil {
		return line, err
	}
	line.amount, err = tariff.Line(r.price, lots)
	line.floor = line.amount.Due
	if err != nil || r.floor == nil {
		return line, err
	}
	floor, err := tariff.Floor(*r.floor, lots)
	line.floor = floor.Due
	if line.amount.Due.Compare(floor.Due) < 0 {
		line.amount = floor
	}
	return line, err
}
