package cost

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
)

// seller reads terms and a price list as a remote seller would state them.
func seller(t *testing.T, terms, prices string) (Tariff, []agora.Quote) {
	t.Helper()
	rules := agora.DefaultRules("")
	rules.Rates = map[string]decimal.Decimal{
		"EUR": decimal.RequireFromString("1.08"), "JPY": decimal.RequireFromString("0.0067"),
	}
	read := func(message string) agora.Message {
		m, err := rules.DecodeMessage([]byte(message), agora.SellerActions())
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	stated := read(`{"action": "REGISTER", ` + terms + `}`).Terms
	tariff, err := NewTariff(rules, stated)
	if err != nil {
		t.Fatal(err)
	}
	return tariff, read(fmt.Sprintf(`{"action": "ANSWER", "currency": %q, "prices": [%s]}`,
		stated.Currency, prices)).Prices
}

func TestWhatAnOrderCosts(t *testing.T) {
	const (
		euros  = `"currency": "EUR", "leadTime": "2d", "minTotal": 25, "shipping": {"fee": 12, "freeOver": 150}`
		screws = `{"item": "screw", "price": "0.035", "minOrder": 200, "leadTime": "4d", "tiers": [{"from": 2000, ` +
			`"price": "0.029"}]}`
		rice = `{"item": "rice", "price": "1.50"}`
	)
	for name, c := range map[string]struct {
		terms, prices string
		units         []int64
		want          string // units, goods, shipping, total, below the minimum, lead time
	}{
		"the minimum order": {euros, screws, []int64{5}, "[200] 7.56 12.96 20.52 true 96h0m0s"},
		"below a tier":      {euros, screws, []int64{1999}, "[1999] 75.56 12.96 88.52 false 96h0m0s"},
		"a tier":            {euros, screws, []int64{2000}, "[2000] 62.64 12.96 75.60 false 96h0m0s"},
		"shipping once":     {euros, rice + "," + screws, []int64{12, 200}, "[12 200] 27.00 12.96 39.96 false 96h0m0s"},
		"exactly freeOver":  {euros, rice, []int64{100}, "[100] 162.00 0.00 162.00 false 48h0m0s"},
		"a cent below it": {
			euros, `{"item": "a", "price": "149.99"}`, []int64{1}, "[1] 161.99 12.96 174.95 false 48h0m0s",
		},
		"rounded once": {
			`"currency": "EUR"`, `{"item": "a", "price": "0.125"}`, []int64{3}, "[3] 0.41 0.00 0.41 false 0s",
		},
		"lots": {
			`"leadTime": "1d"`, `{"item": "egg", "quantity": 6, "price": 2, "minOrder": 8, "leadTime": 0}`, []int64{1},
			"[12] 4.00 0.00 4.00 false 0s",
		},
		"never free": {
			`"currency": "JPY"`, `{"item": "a", "price": "0.1"}`, []int64{1}, "[1] 0.01 0.00 0.01 false 0s",
		},
		"no decimals at all": {
			`"currency": "JPY", "shipping": {"fee": "¥500"}`, `{"item": "a", "price": 1980}`, []int64{2},
			"[2] 26.53 3.35 29.88 false 0s",
		},
	} {
		tariff, prices := seller(t, c.terms, c.prices)
		var lines []Line
		for i, quote := range prices {
			lines = append(lines, Line{quote, c.units[i]})
		}
		b, err := tariff.Order(lines...)
		if got := fmt.Sprintln(b.Units, b.Goods, b.Shipping, b.Total, b.BelowMinTotal, b.LeadTime); err != nil ||
			got != c.want+"\n" {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

// Each of these lines loses 0.48 of a cent when it is converted.
func TestTheRoundingOfARateDoesNotMoveAThreshold(t *testing.T) {
	tariff, prices := seller(t, `"currency": "EUR", "minTotal": "0.18", "shipping": {"fee": 1, "freeOver": "0.18"}`,
		`{"item": "a", "price": "0.06"}`)
	line := Line{prices[0], 1}
	if b, err := tariff.Order(line, line, line); err != nil || b.Total.String() != "0.18" || b.BelowMinTotal {
		t.Errorf("got %+v, %v", b, err)
	}
}

func TestACurrencyNeedsARate(t *testing.T) {
	_, err := NewTariff(agora.DefaultRules(""), agora.Terms{Currency: "GBP"})
	if err == nil || !strings.Contains(err.Error(), "no rate for GBP") {
		t.Errorf("got %v", err)
	}
}
