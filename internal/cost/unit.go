package cost

import (
	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
)

// Explains reports whether the price of a unit gives a line's total, but for rounding: of the price to six decimals,
// and of the total to a minor unit.
func Explains(unitPrice agora.Money, units int64, total agora.Money) bool {
	count := decimal.NewFromInt(units)
	rounding := decimal.New(1, total.Decimal().Exponent()).Add(count.Shift(-agora.PriceDecimals))
	return unitPrice.Decimal().Mul(count).Sub(total.Decimal()).Abs().LessThanOrEqual(rounding)
}

// UnitPrice returns the price of one unit of a line, in the agora's currency, which its Total must be in. That is the
// seller's own UnitPrice converted, if it has one that explains the total, and otherwise the average.
func (t Tariff) UnitPrice(line agora.Item) agora.Money {
	if line.UnitPrice != nil {
		price, err := t.Ledger.RoundPrice(t.Exactly(line.UnitPrice.Decimal()), agora.PriceDecimals)
		if err == nil && Explains(price, line.Quantity, *line.Total) {
			return price
		}
	}
	average := line.Total.Decimal().Div(decimal.NewFromInt(max(line.Quantity, 1)))
	price, _ := t.Ledger.RoundPrice(average, agora.PriceDecimals) // it is no more than the total
	return price
}
