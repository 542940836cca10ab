// Package cost works out what an order from one seller costs. Sellers, buyers, the market and scores all use it, and so
// agree to the cent.
//
// A line is its exact price × its lots × the rate of the seller's currency, rounded once. The fee for shipping is
// converted and rounded on its own, and the total is the sum. Whether an order reaches minTotal and freeOver is decided
// in the seller's currency, so that neither the rate nor its rounding can move a threshold.
package cost

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
)

// Tariff is a seller's terms on an agora.
type Tariff struct {
	agora.Terms
	// Own is the seller's currency, and Ledger the agora's.
	Own, Ledger agora.Currency
	// rate is nil if they are the same.
	rate *decimal.Decimal
	fee  agora.Money
}

// NewTariff uses the rate in the terms, or else the agora's. It fails for a currency that has neither.
func NewTariff(rules agora.Rules, terms agora.Terms) (t Tariff, err error) {
	t = Tariff{Terms: terms, Own: rules.Currency, Ledger: rules.Currency, fee: rules.Currency.FromMinor(0)}
	if terms.Currency != "" && terms.Currency != rules.Currency.String() {
		err = t.useCurrency(rules)
	}
	if err == nil && terms.Shipping != nil {
		t.fee, err = t.Convert(terms.Shipping.Fee)
	}
	return t, err
}

func (t *Tariff) useCurrency(rules agora.Rules) (err error) {
	t.Own, err = agora.ParseCurrency(t.Currency)
	t.rate = t.Rate
	if err != nil || t.rate != nil {
		return err
	}
	rate, err := rules.Rate(t.Currency)
	t.rate = &rate
	return err
}

// Line is some units of a ware on a seller's price list.
type Line struct {
	Quote agora.Quote
	Units int64
}

// Amount is the total of a line or of several, in both currencies.
type Amount struct {
	// Due is in the agora's currency, and is what the buyer pays.
	Due agora.Money
	// Own is in the seller's currency, and is what counts toward minTotal and freeOver.
	Own agora.Money
}

// Bill is what an order costs. Its amounts are in the agora's currency.
type Bill struct {
	// Units and Lines hold each line's units, raised to what the seller sells, and its total.
	Units []int64
	Lines []Amount
	// Total is Goods and Shipping.
	Goods, Shipping, Total agora.Money
	// BelowMinTotal says that the seller does not take the order.
	BelowMinTotal bool
	// LeadTime is that of the slowest line, since an order is delivered as one.
	LeadTime time.Duration
}

// Order returns what one order of some lines costs at list prices. Each ware must be in one line only.
// Stock is the caller's concern.
func (t Tariff) Order(lines ...Line) (Bill, error) {
	units, amounts := make([]int64, len(lines)), make([]Amount, len(lines))
	var lead time.Duration
	for i, line := range lines {
		ware := line.Quote.Ware
		units[i] = ware.Orderable(line.Units)
		amount, err := t.Line(line.Quote.PriceFor(units[i]).Decimal(), units[i]/max(ware.Quantity, 1))
		if err != nil {
			return Bill{}, err
		}
		amounts[i], lead = amount, max(lead, t.LeadTimeOf(ware))
	}
	bill, err := t.Sum(amounts...)
	bill.Units, bill.LeadTime = units, lead
	return bill, err
}

// Sum is the second half of Order, for a caller that has priced the lines. It leaves out Units and LeadTime.
func (t Tariff) Sum(lines ...Amount) (Bill, error) {
	bill, own := Bill{Lines: lines, Goods: t.Ledger.FromMinor(0)}, t.Own.FromMinor(0)
	for _, line := range lines {
		bill.Goods, own = bill.Goods.Add(line.Due), own.Add(line.Own)
	}
	bill.Shipping = t.ShippingOn(own)
	bill.BelowMinTotal = t.MinTotal != nil && own.Compare(*t.MinTotal) < 0
	bill.Total = bill.Goods.Add(bill.Shipping)
	_, err := bill.Total.Times(1) // refuses what is too large
	return bill, err
}

// Fee returns the fee for shipping in the agora's currency.
func (t Tariff) Fee() agora.Money { return t.fee }

// ShippingOn returns what shipping costs, in the agora's currency, for goods of some value in the seller's.
func (t Tariff) ShippingOn(own agora.Money) agora.Money {
	if t.Shipping != nil && t.Shipping.FreeOver != nil && own.Compare(*t.Shipping.FreeOver) >= 0 {
		return t.Ledger.FromMinor(0)
	}
	return t.fee
}

// Line returns the total of some lots, given the exact price of one in the seller's currency. Halves are rounded up.
func (t Tariff) Line(price decimal.Decimal, lots int64) (Amount, error) {
	return t.line(agora.Currency.Round, price, lots)
}

// Floor is like Line, but rounds up, so that a seller never gets less than its floor.
func (t Tariff) Floor(floor decimal.Decimal, lots int64) (Amount, error) {
	return t.line(agora.Currency.RoundUp, floor, lots)
}

// Convert returns an amount of the seller's currency in the agora's.
func (t Tariff) Convert(own agora.Money) (agora.Money, error) {
	amount, err := t.Line(own.Decimal(), 1)
	return amount.Due, err
}

// Exactly returns a price of the seller's in the agora's currency, without rounding.
func (t Tariff) Exactly(price decimal.Decimal) decimal.Decimal {
	if t.rate == nil {
		return price
	}
	return price.Mul(*t.rate)
}

type rounding func(agora.Currency, decimal.Decimal) (agora.Money, error)

func (t Tariff) line(round rounding, each decimal.Decimal, lots int64) (amount Amount, err error) {
	// A quotient is cut off after many digits, and 3 × (20 / 3) must not be rounded up to 20.01.
	const divisionNoise = 12
	exact := each.Mul(decimal.NewFromInt(lots))
	if exact.Exponent() < -divisionNoise {
		exact = exact.Round(divisionNoise)
	}
	amount.Own, err = atLeastOne(round, t.Own, exact, each.IsPositive())
	amount.Due = amount.Own
	if err == nil && t.rate != nil {
		amount.Due, err = atLeastOne(round, t.Ledger, t.Exactly(exact), each.IsPositive())
	}
	return amount, err
}

// atLeastOne rounds a total, which is at least one minor unit if the goods have a price.
func atLeastOne(round rounding, currency agora.Currency, exact decimal.Decimal, priced bool) (agora.Money, error) {
	total, err := round(currency, exact)
	if err == nil && total.Minor() == 0 && priced {
		return currency.FromMinor(1), nil
	}
	return total, err
}
