package config

import (
	"encoding/json"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
)

// amountJSON returns an amount for a Currency to read, unless the currency is invalid.
func (a *Agora) amountJSON(v value) ([]byte, bool) {
	if _, ok := v.figure(`an amount of money such as 20 or "2.50"`); !ok || a.unread.currency {
		return nil, false
	}
	if v.is(jsonfile.Number) {
		return []byte(v.node.Text), true
	}
	raw, err := json.Marshal(v.node.Text)
	return raw, v.check(err)
}

func (a *Agora) readMoney(v value) *agora.Money { return a.readWith(v, a.Rules.Currency.ParseJSON) }

// readPrice reads the price of one lot, which may have more decimals than the currency.
func (a *Agora) readPrice(v value) *agora.Money {
	return a.readWith(v, a.Rules.Currency.ParsePriceJSON)
}

func (a *Agora) readWith(v value, parse func([]byte) (agora.Money, error)) *agora.Money {
	raw, ok := a.amountJSON(v)
	if !ok {
		return nil
	}
	money, err := parse(raw)
	if !v.check(err) {
		return nil
	}
	return &money
}
