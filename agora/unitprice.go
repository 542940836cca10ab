package agora

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// PriceDecimals is the most decimals that the price of one lot is written with.
const PriceDecimals = 6

// ParsePriceJSON reads the price of one lot from a JSON number or string. It is
// [Currency.ParseJSON], but allows PriceDecimals decimals in every currency.
func (c Currency) ParsePriceJSON(raw []byte) (Money, error) {
	if price, plain := c.plainPrice(raw); plain {
		return price, nil
	}
	return c.anyPrice(raw)
}

// plainPrice reads the usual price, such as 2.5 or "2.50", without the cost of decimal arithmetic. It reports
// false for all but a few digits with at most two decimals, which the currency must have.
func (c Currency) plainPrice(raw []byte) (Money, bool) {
	const mostWhole, mostDecimals = 9, 2
	if len(raw) > 2 && raw[0] == '"' && raw[len(raw)-1] == '"' {
		raw = raw[1 : len(raw)-1]
	}
	whole, fraction, pointed := strings.Cut(string(raw), ".")
	if whole == "" || len(whole) > mostWhole || pointed && fraction == "" ||
		len(fraction) > min(mostDecimals, int(c.digits)) {
		return Money{}, false
	}
	minor, err := strconv.ParseUint(whole+fraction+strings.Repeat("0", int(c.digits)-len(fraction)), 10, 63)
	return c.FromMinor(int64(minor)), err == nil
}

func (c Currency) anyPrice(raw []byte) (Money, error) {
	number, written, err := c.readJSON(raw, PriceDecimals)
	if err != nil {
		return Money{}, err
	}
	if !number.Shift(PriceDecimals).IsInteger() {
		return Money{}, invalid("the price %s has more than %d decimals", excerpt(written), PriceDecimals)
	}
	price, err := c.price(number, PriceDecimals, written)
	if err == nil && !price.Decimal().Equal(number) {
		return Money{}, invalid("the price %s has more than %d digits", excerpt(written), len(fmt.Sprint(maxMinor)))
	}
	return price, err
}

// RoundPrice returns the price of one lot that is nearest to a computed number
// and has at most so many decimals. A positive number never becomes zero.
func (c Currency) RoundPrice(number decimal.Decimal, decimals int32) (Money, error) {
	return c.price(number, max(decimals, c.digits), number.String())
}

// price gives a price only the decimals that it needs, so one in whole minor units is an ordinary amount.
func (c Currency) price(number decimal.Decimal, decimals int32, written string) (Money, error) {
	if _, err := c.exact(number.RoundUp(c.digits), written); err != nil {
		return Money{}, err
	}
	if number.IsPositive() {
		number = decimal.Max(number, decimal.New(1, -decimals))
	}
	price := moneyOf(number, c.digits, decimals)
	for price.digits > c.digits && price.minor%10 == 0 {
		price = Money{minor: price.minor / 10, digits: price.digits - 1}
	}
	// Written as "1.235", it would be refused as ambiguous when it is read again.
	if price.digits > c.digits && oneThousands.MatchString(price.String()) {
		price = Money{minor: price.minor * 10, digits: price.digits + 1}
	}
	return price, nil
}
