package config

import (
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
)

// readRates reads what one unit of each other currency costs in the agora's.
func (a *Agora) readRates(v value) {
	if !v.given() {
		return
	}
	rates := map[string]decimal.Decimal{}
	a.unread.rates = !v.readsCleanly(func() {
		for _, m := range v.members() {
			currency, err := agora.ParseCurrency(m.name)
			rate, ok := m.value.rate()
			_, repeated := rates[currency.String()]
			switch {
			case !m.key.check(err) || !ok:
			case repeated:
				m.key.fail("%s has a rate already", currency)
			case currency.String() != a.Rules.Currency.String():
				rates[currency.String()] = rate
			case !rate.Equal(decimal.NewFromInt(1)) && !a.unread.currency:
				m.value.fail("this is the agora's own currency, whose rate is 1")
			}
		}
	})
	if len(rates) > 0 {
		a.Rules.Rates = rates
	}
}

var (
	writtenRate    = regexp.MustCompile(`^\d{1,9}(?:[.,]\d{1,20})?(?:[eE][-+]?\d{1,2})?$`)
	commaThousands = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
)

func (v value) rate() (rate decimal.Decimal, ok bool) {
	const expected, maxDecimals, maxDigits = `a rate such as "1.08", with up to 20 decimals`, 20, 9
	written, ok := v.figure(expected)
	if !ok {
		return rate, false
	}
	if commaThousands.MatchString(written) {
		v.fail("%s is ambiguous: write it with a decimal point, or without the comma", quote(written))
		return rate, false
	}
	if writtenRate.MatchString(written) {
		rate = decimal.RequireFromString(strings.Replace(written, ",", ".", 1))
	}
	ok = rate.IsPositive() && rate.Shift(maxDecimals).IsInteger() && rate.LessThan(decimal.New(1, maxDigits))
	if !ok {
		v.fail("%s is not %s", quote(written), expected)
	}
	return rate, ok
}
