package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
)

// Shop is a seller's listing with its private prices.
type Shop struct {
	agora.Listing
	// Prices has an element for each ware of a hosted seller's catalog.
	Prices []Pricing
}

// Pricing is what one lot of a ware costs.
type Pricing struct {
	Price Amount
	// Floor is the lowest price. Without one the seller does not haggle.
	Floor *Amount
	// Cost is what the seller gives up by selling the lot, in its own currency, or nil. No buyer is shown it.
	Cost *agora.Money `fingerprint:"omitzero"`
	// AuctionOnly says that the ware has no posted price. Price is then its Cost, and must reach no buyer.
	AuctionOnly bool `fingerprint:"omitzero"`
}

// Amount is a fixed sum of money or an expression that yields one.
type Amount struct {
	fixed   agora.Money
	formula *expr.Program
}

// Fixed returns an amount that never changes. It may have more decimals than the currency.
func Fixed(money agora.Money) Amount { return Amount{fixed: money} }

// Formula returns an amount that is computed for each quote. The expression
// sees $quantity (units asked for), $stock (units left, null if unlimited),
// $now, the seller's state, the agora's state as $app:name and, in a floor, $price.
func Formula(source string) (Amount, error) {
	formula, err := expr.Compile(source)
	return Amount{formula: formula}, err
}

// Variables returns the names of the variables that the amount depends on.
func (a Amount) Variables() []string {
	if a.formula == nil {
		return nil
	}
	return a.formula.Variables()
}

func (a Amount) compute(vars expr.Scope, currency agora.Currency) (decimal.Decimal, error) {
	if a.formula == nil {
		return a.fixed.Decimal(), nil
	}
	result, err := a.formula.Eval(vars)
	if err != nil {
		return decimal.Zero, err
	}
	number, ok := result.(json.Number)
	if !ok {
		return decimal.Zero, fmt.Errorf("%q gives %v, which is not a number", a.formula, result)
	}
	exact, err := decimal.NewFromString(number.String())
	if err != nil {
		return decimal.Zero, err
	}
	_, err = currency.RoundUp(exact) // refuses what is negative or too large
	return exact, err
}

// LotPrice returns the price and the floor of one lot of a ware, which is the
// nth of the seller's catalog as it stands now, when a number of units is asked for.
// Both are rounded to the currency, so their multiples can differ from the totals of [Definition.PriceLine].
func (d *Definition) LotPrice(
	rules agora.Rules, nth int, ware agora.Ware, units int64, now time.Time,
) (price, floor agora.Money, err error) {
	pricing := d.Shop.Prices[nth]
	if price, floor, ok := pricing.needsNoRounding(rules.Currency); ok {
		return price, floor, nil
	}
	each, err := d.lotRates(rules, nth, ware, units, now, nil)
	if err != nil {
		return price, floor, err
	}
	line, err := d.linePrice(rules, each, 1)
	return line.Total, line.Floor, err
}

// needsNoRounding returns a fixed price and floor for a caller whose rules name no currency to round them to.
func (p Pricing) needsNoRounding(currency agora.Currency) (price, floor agora.Money, ok bool) {
	lowest := *cmp.Or(p.Floor, &p.Price)
	price, floor = p.Price.fixed, lowest.fixed
	if price.Compare(floor) < 0 {
		price = floor
	}
	return price, floor, currency.String() == "" && p.Price.formula == nil && lowest.formula == nil
}

func (d *Definition) lotRates(
	rules agora.Rules, nth int, ware agora.Ware, units int64, now time.Time, work *expr.Budget,
) (lotRates, error) {
	pricing := d.Shop.Prices[nth]
	var vars expr.Vars
	if pricing.Price.formula != nil || pricing.Floor != nil && pricing.Floor.formula != nil {
		vars = Variables(rules, d.State)
		vars["quantity"], vars["stock"], vars["now"] = units, nil, now
		if ware.Stock != nil {
			vars["stock"] = *ware.Stock
		}
	}
	scope := priceScope{vars, cmp.Or(work, new(expr.Budget))}
	price, err := pricing.Price.compute(scope, rules.Currency)
	if err != nil {
		return lotRates{}, fmt.Errorf("price: %w", err)
	}
	tier, inTier := ware.TierFor(units)
	if inTier {
		price = tier.Price.Decimal()
	}
	if pricing.Floor == nil {
		return lotRates{price: price}, nil
	}
	if vars != nil {
		vars["price"] = price
	}
	floor, err := pricing.Floor.compute(scope, rules.Currency)
	if err != nil {
		return lotRates{}, fmt.Errorf("floor: %w", err)
	}
	if inTier && floor.GreaterThanOrEqual(price) {
		// A tier is a published price, which a floor that was set for smaller orders does not raise.
		return lotRates{price: price}, nil
	}
	return lotRates{price, &floor}, nil
}

// priceScope lets all formulas of one reply share a limit on their work.
type priceScope struct {
	expr.Vars
	work *expr.Budget
}

func (s priceScope) Budget() *expr.Budget { return s.work }

// Variables returns an agent's state together with the agora's, whose names
// start with "app:".
func Variables(rules agora.Rules, state map[string]any) map[string]any {
	vars := make(map[string]any, len(state)+len(rules.State))
	maps.Copy(vars, state)
	for name, value := range rules.State {
		vars["app:"+name] = value
	}
	return vars
}
