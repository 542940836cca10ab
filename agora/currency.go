package agora

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"
)

// Currency is that of an agora, or of a seller. It reads and makes amounts.
type Currency struct {
	code   string
	digits int32
	marks  []string // lower-case codes, symbols and words that stand for it
	whose  string   // for errors; empty for an agora's
}

var currencyWords = map[string][]string{
	"USD": {"dollar", "dollars"}, "CAD": {"dollar", "dollars"}, "AUD": {"dollar", "dollars"},
	"EUR": {"euro", "euros"}, "GBP": {"pound", "pounds"}, "JPY": {"yen", "円"},
	"CHF": {"franc", "francs", "fr."}, "INR": {"rupee", "rupees"},
}

// ParseCurrency returns the currency with an ISO 4217 code.
func ParseCurrency(code string) (Currency, error) {
	unit, err := currency.ParseISO(strings.TrimSpace(code))
	if err != nil {
		return Currency{}, invalid("%q is not a currency code such as USD or EUR", excerpt(code))
	}
	digits, _ := currency.Standard.Rounding(unit)
	marks := []string{unit.String(), fmt.Sprint(currency.Symbol(unit)), fmt.Sprint(currency.NarrowSymbol(unit))}
	for i, mark := range marks {
		marks[i] = lower(mark)
	}
	marks = append(marks, currencyWords[unit.String()]...)
	return Currency{code: unit.String(), digits: int32(digits), marks: marks}, nil
}

// OfSeller returns the currency as that of a seller's prices, which its errors then call it.
func (c Currency) OfSeller() Currency {
	c.whose = "the seller's"
	return c
}

func (c Currency) String() string { return c.code }

// FromMinor returns an amount given in minor units, such as cents.
func (c Currency) FromMinor(minor int64) Money { return Money{minor: minor, digits: c.digits} }

// Round returns the amount nearest to a computed number, halves rounded up.
func (c Currency) Round(number decimal.Decimal) (Money, error) {
	return c.exact(number.Round(c.digits), number.String())
}

// RoundUp returns the least amount that is not below a computed number.
func (c Currency) RoundUp(number decimal.Decimal) (Money, error) {
	return c.exact(number.RoundUp(c.digits), number.String())
}

func (c Currency) exact(number decimal.Decimal, written string) (Money, error) {
	minor := number.Shift(c.digits)
	switch {
	case minor.IsNegative():
		return Money{}, invalid("the amount %s is negative", excerpt(written))
	case minor.GreaterThan(decimal.NewFromInt(maxMinor)):
		return Money{}, c.tooLarge(written)
	case !minor.IsInteger():
		return Money{}, invalid("the amount %s has more decimals than the %d of %s", excerpt(written), c.digits, c.code)
	}
	return c.FromMinor(minor.IntPart()), nil
}

func (c Currency) tooLarge(written string) error {
	return invalid("the amount %s is too large: the limit is %s", excerpt(written), c.FromMinor(maxMinor))
}

// ParseJSON reads an amount from a JSON number or string.
func (c Currency) ParseJSON(raw []byte) (Money, error) {
	number, written, err := c.readJSON(raw, c.digits)
	if err != nil {
		return Money{}, err
	}
	return c.exact(number, written)
}

// readJSON returns the number in a JSON number or string, and how an error quotes it.
// The decimals that the caller allows decide the advice for an ambiguous number.
func (c Currency) readJSON(raw []byte, decimals int32) (number decimal.Decimal, written string, err error) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		number, err = c.readText(text, decimals)
		return number, strconv.Quote(text), err
	}
	number, err = decimal.NewFromString(excerpt(string(raw)))
	// Comparing 1e999999999 would write out all of its digits.
	if err == nil && number.Exponent() > -100 && number.Exponent() < 100 {
		return number, string(raw), nil
	}
	if json.Unmarshal(raw, new(json.Number)) == nil {
		limit := c.FromMinor(maxMinor)
		return number, "", invalid("the amount %s is out of range: the limit is %s", excerpt(string(raw)), limit)
	}
	return number, "", invalid(`%s is not an amount of money such as 20 or "2.50"`, excerpt(string(raw)))
}

var writtenAmount = regexp.MustCompile(
	`^([-−]?) ?([^\d\s.,+−-]*\.??) ?([-−]?)([.,]?\d[\d.,'’ ]*?)(?:[.,]-)? ?([^\d\s.,'’-][^\d\s]*)?$`)

// Parse reads an amount as people write it: "20", "20$", "$20", "20 USD",
// "2,50" or "1,600.00$". It refuses another currency, a negative amount and
// one that can be read in two ways, such as "1,600".
func (c Currency) Parse(text string) (Money, error) {
	number, err := c.readText(text, c.digits)
	if err != nil {
		return Money{}, err
	}
	return c.exact(number, strconv.Quote(text))
}

func (c Currency) readText(text string, decimals int32) (number decimal.Decimal, err error) {
	const longest = 60
	if len(text) > longest && strings.Trim(text, "0123456789.,$ ") == "" {
		return number, c.tooLarge(text)
	}
	parts := writtenAmount.FindStringSubmatch(strings.Join(strings.Fields(lower(excerpt(text))), " "))
	// Folded into plain digits, the raised cents of "19⁹⁹" would make it 1999.
	if parts == nil || strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.No, r) }) {
		return number, invalid(`%q is not an amount of money such as "20" or "2.50"`, excerpt(text))
	}
	for _, mark := range []string{parts[2], parts[5]} {
		if mark != "" && !slices.Contains(c.marks, mark) {
			return number, invalid("%q is not in %s currency, %s", text, cmp.Or(c.whose, "this agora's"), c.code)
		}
	}
	plain, err := c.plainNumber(parts[4], decimals)
	if err != nil {
		return number, invalid("the amount %q %v", text, err)
	}
	number = decimal.RequireFromString(plain)
	if parts[1]+parts[3] != "" {
		number = number.Neg()
	}
	return number, nil
}

var (
	ungrouped    = regexp.MustCompile(`^(\d*)(?:([.,])(\d+))?$`)
	oneThousands = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// Groups of two are India's lakhs and crores.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}(?:_\d{2,3})*_\d{3}(?:[.,]\d+)?$`)
)

// plainNumber rewrites digits with separators as digits and a decimal point.
func (c Currency) plainNumber(number string, decimals int32) (string, error) {
	if parts := ungrouped.FindStringSubmatch(number); parts != nil {
		// A currency with three decimals is itself written out as "1.600".
		if oneThousands.MatchString(number) && (c.digits != 3 || parts[2] != ".") {
			return "", ambiguous(parts[1], parts[3], decimals)
		}
		return "0" + parts[1] + "." + parts[3] + "0", nil
	}
	separator, _ := utf8.DecodeRuneInString(strings.TrimLeft(number, "0123456789"))
	marked := strings.ReplaceAll(number, string(separator), "_")
	if !thousands.MatchString(marked) {
		return "", errors.New("has misplaced separators")
	}
	return strings.NewReplacer("_", "", ",", ".").Replace(marked), nil
}

// ambiguous says how to write each reading of a number with three digits after its one separator.
func ambiguous(before, after string, decimals int32) error {
	advice := fmt.Sprintf("is ambiguous: write %s for thousands", before+after)
	switch {
	case decimals == 0:
		return errors.New(advice)
	case decimals < 3:
		return fmt.Errorf("%s, or at most %d decimals", advice, decimals)
	}
	return fmt.Errorf("%s, or %s.%s0 for decimals", advice, before, after)
}

// ParseBudget reads an amount or "unlimited" from a JSON number or string.
func (c Currency) ParseBudget(raw []byte) (Budget, error) {
	var text string
	if json.Unmarshal(raw, &text) == nil && strings.EqualFold(strings.TrimSpace(text), unlimited) {
		return Budget{Unlimited: true}, nil
	}
	limit, err := c.ParseJSON(raw)
	return Budget{Limit: limit}, err
}
