package agent

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
)

// LinePrice is what a number of lots of one ware costs.
type LinePrice struct {
	// Lot is the price of one lot, to six decimals. Total is worked out from the exact price.
	Lot agora.Money
	// Total is the list price of the line, and Floor the least that the seller takes for it.
	Total, Floor agora.Money
}

// PriceLine prices units of a ware, rounded up to whole lots. The ware is the
// nth of the seller's catalog as it stands now. The seller's Pricing is not applied.
func (d *Definition) PriceLine(
	rules agora.Rules, nth int, ware agora.Ware, units int64, now time.Time,
) (LinePrice, error) {
	lots := lotsFor(max(units, 1), ware.Quantity)
	each, err := d.lotRates(rules, nth, ware, lots*ware.Quantity, now, nil)
	if err != nil {
		return LinePrice{}, err
	}
	return each.line(rules.Currency, lots)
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

// line is the one place where prices become amounts to pay. The total is rounded half up, and the floor up.
func (r lotRates) line(currency agora.Currency, lots int64) (line LinePrice, err error) {
	line.Lot, err = currency.RoundPrice(r.asking(), agora.PriceDecimals)
	if err != nil {
		return line, err
	}
	line.Total, err = roundLine(currency, currency.Round, r.price, lots)
	line.Floor = line.Total
	if err != nil || r.floor == nil {
		return line, err
	}
	line.Floor, err = roundLine(currency, currency.RoundUp, *r.floor, lots)
	if line.Total.Compare(line.Floor) < 0 {
		line.Total = line.Floor
	}
	return line, err
}

type rounding func(decimal.Decimal) (agora.Money, error)

// roundLine returns what lots cost, which is at least one minor unit unless they are free.
func roundLine(currency agora.Currency, round rounding, each decimal.Decimal, lots int64) (agora.Money, error) {
	// A quotient is cut off after many digits, and 3 × (20 / 3) must not be rounded up to 20.01.
	const divisionNoise = 12
	exact := each.Mul(decimal.NewFromInt(lots))
	if exact.Exponent() < -divisionNoise {
		exact = exact.Round(divisionNoise)
	}
	total, err := round(exact)
	if err == nil && total.Minor() == 0 && each.IsPositive() {
		return currency.FromMinor(1), nil
	}
	return total, err
}
