package agent

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
)

// PricingPreface comes before a seller's pricing rule, to tell the model what the rule is about.
const PricingPreface = `Work out a seller's price for one lot of a ware, as a number. {1} is a dict:
"item" and "variant" name the ware, "lot" is the number of units in one lot, and "price" is the list price of one lot;
"quantity" is the number of units that the buyer asks for, and "stock" the units left before this sale, or None if unlimited;
"now" is the local time in ISO 8601, and "state" holds the seller's variables.
The answer is the price of one lot, not of the whole quantity. Where the rule does not apply, it is the list price. The seller's rule:
`

// quoteFor returns the first input of a pricing. The floor is not in it: the server applies that.
func (s Stall) quoteFor(ware agora.Ware, units int64, list agora.Money) json.RawMessage {
	return json.RawMessage(quoteJSON(map[string]any{
		"item": ware.Item.Item, "variant": ware.Variant, "lot": ware.Quantity, "price": json.Number(list.String()),
		"quantity": units,
		"stock":    ware.Stock,
		"now":      s.Question.Now.In(s.Rules.Zone).Format(time.RFC3339),
		"state":    Variables(s.Rules, s.Seller.State),
	}))
}

// scriptDecimals is where the noise of floats begins: 1.15 * 0.9 is 1.0349999999999999 as one, and 1.035 to a merchant.
const scriptDecimals = 9

// lotRates applies the seller's pricing. A floor is worked out from the list price, so the rule cannot move it.
func (s Stall) lotRates(nth int, ware agora.Ware, units int64) (lotRates, error) {
	each, err := s.Seller.lotRates(s.Rules, nth, ware, units, s.Question.Now, s.work)
	if err == nil && s.undercuts() {
		each.price = s.undercut(nth, each.price)
	}
	if err != nil || s.Reprice == nil {
		return each, err
	}
	list, err := s.Rules.Currency.RoundPrice(each.asking(), scriptDecimals)
	if err != nil {
		return each, err
	}
	price, err := s.Reprice(s.quoteFor(ware, units, list))
	each.price = price.Decimal()
	return each, err
}

// ReadPrice checks the result of a pricing as that of a formula is checked.
// The price keeps the decimals that it has beyond the currency's, since only a line's total is rounded.
func ReadPrice(result json.RawMessage, currency agora.Currency) (agora.Money, error) {
	// A float cannot hold more digits than a price has, and has no exponent that takes long to round.
	var number *float64
	if json.Unmarshal(result, &number) != nil || number == nil {
		return agora.Money{}, fmt.Errorf("result must be a number, the price of one lot, and it is %.40s", result)
	}
	price, err := currency.RoundPrice(withoutNegativeNoise(*number), scriptDecimals)
	if err != nil {
		return price, fmt.Errorf("result is no price: %w", err)
	}
	return price, nil
}

// withoutNegativeNoise makes 0.3 - 0.1 - 0.2 the zero that it is meant to be.
func withoutNegativeNoise(number float64) decimal.Decimal {
	exact := decimal.NewFromFloat(number)
	if exact.IsNegative() {
		return exact.Round(scriptDecimals)
	}
	return exact
}
