package agora

import (
	"encoding/json"
	"strings"
	"testing"
)

func currencyOf(t *testing.T, code string) Currency {
	t.Helper()
	c, err := ParseCurrency(code)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAmountsAreReadAsPeopleWriteThem(t *testing.T) {
	for code, amounts := range map[string]map[string]string{
		"USD": {
			`20`: "20.00", `2.5`: "2.50", `0`: "0.00", `1e2`: "100.00", `1.600`: "1.60", `"20$"`: "20.00", `"$20"`: "20.00",
			`"20 USD"`: "20.00", `"usd 20"`: "20.00", `" $ 20 "`: "20.00", `"US$20"`: "20.00", `"20 dollars"`: "20.00",
			`"2,50"`:      "2.50",
			`"2,5"`:       "2.50",
			`".5"`:        "0.50",
			`"$.50"`:      "0.50",
			`"1,600.00$"`: "1600.00",
			`"1.600,00"`:  "1600.00",
			`"1,600,000"`: "1600000.00", `"1 600,50"`: "1600.50", "\"1\u00a0600\"": "1600.00", `"1'600.50"`: "1600.50",
			`"0.500"`: "0.50", `"12,34,567.00"`: "1234567.00", `"9999999999999.99"`: "9999999999999.99",
		},
		"EUR": {`"2,50 €"`: "2.50", `"€2.50"`: "2.50", `"20,- €"`: "20.00"},
		"JPY": {`"¥500"`: "500", `"500円"`: "500", `"５００円"`: "500", `"1,000,000"`: "1000000"},
		"KWD": {`"1.600"`: "1.600", `"1,600.250"`: "1600.250"},
	} {
		for written, want := range amounts {
			if got, err := currencyOf(t, code).ParseJSON([]byte(written)); err != nil || got.String() != want {
				t.Errorf("%s %s = %s, %v; want %s", code, written, got, err, want)
			}
		}
	}
}

func TestBadAmountsNameTheCause(t *testing.T) {
	for written, want := range map[string]string{
		`"1,600"`: "ambiguous", `"1.600"`: "ambiguous", `"20€"`: "currency", `"20 EUR"`: "currency", `"2k"`: "currency",
		`-1`: "negative", `"-1$"`: "negative", `"$-1"`: "negative", `"-$1"`: "negative", `2.505`: "decimals",
		`1e13`: "too large", `"92233720368547758080"`: "too large", `1e999999999`: "out of range", `"1,2,3"`: "separators",
		`"1,600.000.1"`:                      "separators",
		`"1 2"`:                              "separators",
		`"$19⁹⁹"`:                            "not an amount",
		`"free"`:                             "not an amount",
		`""`:                                 "not an amount",
		`true`:                               "not an amount",
		`"` + strings.Repeat("9", 500) + `"`: "too large",
	} {
		if got, err := currencyOf(t, "USD").
			ParseJSON([]byte(written)); CodeOf(err) != CodeInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s = %s, %v; want an error with %q", written, got, err, want)
		}
	}
}

func TestMoneyAndBudgetsSurviveJSON(t *testing.T) {
	type stored struct {
		Price       Money
		Some, Every Budget
	}
	usd := currencyOf(t, "USD")
	before := stored{usd.FromMinor(5), Budget{Limit: usd.FromMinor(1950)}, Budget{Unlimited: true}}
	data, _ := json.Marshal(before)
	var after stored
	if err := json.Unmarshal(data, &after); err != nil || after != before ||
		string(data) != `{"Price":"0.05","Some":"19.50","Every":"unlimited"}` {
		t.Errorf("%s came back as %v, %v", data, after, err)
	}
}

func TestAProductCannotOverflow(t *testing.T) {
	if total, err := currencyOf(t, "USD").FromMinor(maxMinor).Times(MaxQuantity); err == nil {
		t.Errorf("got %s", total)
	}
}

func TestAmountsInProse(t *testing.T) {
	for text, want := range map[string]string{
		"Buy 3 pink or 4 black olives. Your budget is 20$ and be done by 25.05.2024.": "20.00",
		"Spend $20, at most $2.50 a can":                                              "20.00 2.50",
		"up to 1,600.00 USD for 2 of them":                                            "1600.00",
		"3 cans for 20 dollars":                                                       "20.00",
		"USD 15 all in":                                                               "15.00",
		"buy 3 all day passes for order o12":                                          "",
		"I have 20€":                                                                  "error",
		"$1,600 to spend":                                                             "error",
		"$2k or so":                                                                   "error",
		"a PS 5 500$ max":                                                             "error",
		"$20 100% firm":                                                               "error",
		"$2 million":                                                                  "error",
		"a budget of -20$":                                                            "error",
		"between 10-20$":                                                              "error",
	} {
		var found []string
		for _, mention := range currencyOf(t, "USD").Mentions(text) {
			if mention.Marked && mention.Err != nil {
				found = append(found, "error")
			} else if mention.Marked {
				found = append(found, mention.Amount.String())
			}
		}
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}

func TestThePriceInATopic(t *testing.T) {
	for topic, want := range map[string]string{
		"3 cans for 6$": "6.00", "3 cans for 6": "6.00", "8.50": "8.50", "raki: 8": "8.00",
		"3 cans": "", "iPhone 15": "", "8$ instead of 10$": "",
	} {
		got := ""
		if price, ok := currencyOf(t, "USD").Price(topic); ok {
			got = price.Amount.String()
		}
		if got != want {
			t.Errorf("%q names %q, want %q", topic, got, want)
		}
	}
}

func TestMoneyIsWrittenAsItsDecimal(t *testing.T) {
	for _, minor := range []int64{0, 5, -5, 50, 100, -100, 1999, 12345, maxMinor, -maxMinor} {
		for digits := range int32(5) {
			if m := (Money{minor: minor, digits: digits}); m.String() != m.Decimal().StringFixed(digits) {
				t.Errorf("got %s for %s", m, m.Decimal())
			}
		}
	}
}
