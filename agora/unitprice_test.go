package agora

import (
	"strconv"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
)

func TestAPriceHasUpToSixDecimals(t *testing.T) {
	for code, prices := range map[string]map[string]string{
		"USD": {
			`0.035`: "0.035", `"0.035"`: "0.035", `"0,035"`: "0.035", `"$0.035"`: "0.035", `".035 USD"`: "0.035",
			`3.5e-2`: "0.035", `0.000001`: "0.000001", `"2.500000"`: "2.50", `2`: "2.00", `0`: "0.00", `1.600`: "1.60",
			`1.235`: "1.2350", `"1.2350"`: "1.2350", `"1,600.125"`: "1600.125", `9999999999999.99`: "9999999999999.99",
		},
		"JPY": {`0.5`: "0.5", `"¥0.035"`: "0.035", `500`: "500"},
		"KWD": {`"0.0035"`: "0.0035", `"1.600"`: "1.600", `0.035`: "0.035"},
	} {
		for written, want := range prices {
			if got, err := currencyOf(t, code).ParsePriceJSON([]byte(written)); err != nil || got.String() != want {
				t.Errorf("%s %s = %s, %v; want %s", code, written, got, err, want)
			}
		}
	}
}

func TestAPlainPriceIsWhatTheFullReadingGives(t *testing.T) {
	for _, code := range []string{"USD", "JPY", "KWD"} {
		currency, plain := currencyOf(t, code), 0
		for whole := range strings.SplitSeq("|0|00|07|1|120|999999999|9999999999|-1|+1|1_0| 1", "|") {
			for _, rest := range []string{"", ".", ".0", ".5", ".05", ".50", ".600", ".-1", ".5.", "e2", ",5", `"`} {
				for _, raw := range []string{whole + rest, `"` + whole + rest + `"`} {
					got, ok := currency.plainPrice([]byte(raw))
					if !ok {
						continue
					}
					plain++
					if want, err := currency.anyPrice([]byte(raw)); err != nil || got != want {
						t.Errorf("%s %s = %#v; want %#v, %v", code, raw, got, want, err)
					}
				}
			}
		}
		if plain == 0 {
			t.Errorf("no price in %s is plain", code)
		}
	}
}

func TestBadPricesNameTheCause(t *testing.T) {
	for written, want := range map[string]string{
		`"1.600"`: "write 1600 for thousands, or 1.6000 for decimals", `"1,235"`: "write 1235 for thousands, or 1.2350 for",
		`0.0000001`: "more than 6 decimals", `-0.001`: "negative", `"0.035€"`: "currency", `1e13`: "too large",
		`9999999999.123456`: "more than 15 digits",
	} {
		got, err := currencyOf(t, "USD").ParsePriceJSON([]byte(written))
		if CodeOf(err) != CodeInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s = %s, %v; want an error with %q", written, got, err, want)
		}
	}
}

func TestAFinePriceAddsAndComparesByItsValue(t *testing.T) {
	usd := currencyOf(t, "USD")
	fine, err := usd.RoundPrice(decimal.RequireFromString("0.035"), PriceDecimals)
	if err != nil {
		t.Fatal(err)
	}
	cents := usd.FromMinor(4)
	if fine.Compare(cents) >= 0 || fine.Equal(usd.FromMinor(35)) {
		t.Errorf("%s is compared by its digits", fine)
	}
	if got := fine.Add(cents).String() + " " + fine.Sub(cents).String(); got != "0.075 -0.005" {
		t.Errorf("the sum and the difference are %s", got)
	}
}

// FuzzParsePrice checks that a price reads back as itself, as it must when a seller sends it.
func FuzzParsePrice(f *testing.F) {
	for _, seed := range []string{`0.035`, `"0,035$"`, `1.235`, `"1.600"`, `1e-6`, `"1 600,125"`, `999.9995`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, code := range fuzzedCurrencies {
			c := currencyOf(t, code)
			price, err := c.ParsePriceJSON([]byte(text))
			if err != nil {
				checkAmount(t, c, price, err)
				continue
			}
			if again, err := c.ParsePriceJSON([]byte(strconv.Quote(price.String()))); err != nil || again != price {
				t.Errorf("%s %s is read back as %s, %v", price, c, again, err)
			}
		}
	})
}
