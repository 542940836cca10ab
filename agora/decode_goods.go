package agora

import (
	"encoding/json"

	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/measure"
)

// in returns the fields with amounts read in the currency that the object names, and the code of that, or "".
func (f fields) in() (fields, string) {
	code := f.label("currency")
	if code == "" {
		return f, ""
	}
	currency, err := ParseCurrency(code)
	if err != nil {
		f.fail("currency", invalid("%v", err))
		return f, ""
	}
	f.rules.Currency = currency.OfSeller()
	return f, currency.String()
}

// code reads text, or a number as it was written.
func (f fields) code(key string) string {
	raw, _ := f.raw(key)
	if len(raw) > 0 && len(raw) <= MaxLabel && raw[0] >= '0' && raw[0] <= '9' {
		return string(raw)
	}
	return f.label(key)
}

// check notes an error of a package that knows no codes.
func (f fields) check(key string, err error) {
	if err != nil {
		f.fail(key, invalid("%v", err))
	}
}

func (f fields) gtin() string {
	written := f.code("gtin")
	if written == "" {
		return ""
	}
	digits, err := gtin.Parse(written)
	f.check("gtin", err)
	return digits
}

func (f fields) measure(key string) string {
	written := f.code(key)
	if written == "" {
		return ""
	}
	m, err := measure.Parse(written)
	f.check(key, err)
	return m.String()
}

// readAskedItem refuses a goal's amount in place of a quantity, which would otherwise ask for one unit.
func readAskedItem(f fields) Item {
	var amount string
	raw, _ := f.raw("amount")
	_, counted := f.raw("quantity")
	if !counted && json.Unmarshal(raw, &amount) == nil && !measure.Of(amount).IsZero() {
		f.fail("amount", Errorf(CodeUnclear, `ask for packs: give their "size", and their number in "quantity"`))
	}
	return readItem(f)
}

func (f fields) leadTime() *LeadTime {
	written := f.code("leadTime")
	if written == "" {
		return nil
	}
	lead := new(LeadTime)
	f.fail("leadTime", lead.UnmarshalText([]byte(written)))
	return lead
}

// count reads a number of units, which is 0 if it is left out.
func (f fields) count(key string) int64 {
	units, ok := f.whole(key)
	if ok {
		f.fail(key, CheckQuantity(units))
	}
	return units
}

func (f fields) tiers() []Tier {
	tiers := objects(f, "tiers", MaxTiers, func(f fields) Tier {
		f.require("from")
		return Tier{From: f.count("from"), Price: f.requiredPrice()}
	})
	f.fail("tiers", SortTiers(tiers))
	return tiers
}

func (f fields) shipping() *Shipping {
	var values map[string]json.RawMessage
	if !f.decode("shipping", `an object such as {"fee": "5", "freeOver": "50"}`, &values) {
		return nil
	}
	inner := fields{f.rules, f.path + "shipping.", values, f.err}
	inner.refuseNearMisses("fee", "freeOver")
	return &Shipping{Fee: inner.requiredMoney("fee"), FreeOver: inner.money("freeOver")}
}

// readOfferedItem also takes the prices of a line.
func readOfferedItem(f fields) Item {
	item := readItem(f)
	item.Total = f.money("total")
	if raw, given := f.raw("unitPrice"); given {
		price, err := f.rules.Currency.ParsePriceJSON(raw)
		f.fail("unitPrice", err)
		item.UnitPrice = &price
	}
	return item
}
