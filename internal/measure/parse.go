package measure

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/width"

	"github.com/agora/agora/internal/wording"
)

// The limits of a written measure.
const (
	maxDigits   = 9 // before the decimal point
	maxDecimals = 12
	maxBytes    = 60
)

var errNoMeasure = errors.New(`is not a mass, volume or length such as "500 g", "0.75 l" or "3 in"`)

// Parse reads a number and a unit, as in "500 g", "2.5kg", "0,5 l" and "12 oz". It refuses what can be read in two
// ways, such as "1,500 g" and "1 gal", and says why.
func Parse(text string) (Measure, error) {
	m, err := parse(text)
	if err != nil {
		return Measure{}, fmt.Errorf("%q %w", wording.Shorten(text, maxBytes), err)
	}
	return m, nil
}

func parse(text string) (Measure, error) {
	if len(text) > maxBytes {
		return Measure{}, errNoMeasure
	}
	tidy := strings.Join(strings.Fields(strings.ToLower(width.Fold.String(text))), " ")
	name := strings.TrimLeft(tidy, "0123456789.,'’ ")
	number := strings.TrimSpace(tidy[:len(tidy)-len(name)])
	if !strings.ContainsAny(number, "0123456789") {
		return Measure{}, errNoMeasure
	}
	u, err := readUnit(strings.TrimSuffix(name, "."))
	if err != nil {
		return Measure{}, err
	}
	value, err := readNumber(number)
	return Measure{u, value.Mul(u.base)}, err
}

var severalPacks = regexp.MustCompile(`^[x×*] ?\d| ?[x×*] ?\d+$`)

func readUnit(name string) (*unit, error) {
	if u := units[name]; u != nil {
		return u, nil
	}
	instead := regional[strings.TrimSuffix(strings.ReplaceAll(name, ".", ""), "s")]
	switch {
	case name == "":
		return nil, errors.New("has no unit, such as g, kg, ml, l, cm or m")
	case instead != "":
		return nil, fmt.Errorf("is ambiguous, since the US and the imperial %s differ: write it in %s", name, instead)
	case severalPacks.MatchString(name):
		return nil, errors.New("is ambiguous: write the content of one unit, as one number")
	case strings.ContainsAny(name, "0123456789½¼¾"):
		return nil, errors.New(`has more than one number: write one, as in "1.5 lb"`)
	}
	return nil, fmt.Errorf(
		"has the unknown unit %q: use mg, g, kg, t, oz, lb, ml, cl, dl, l, mm, cm, m, km, in, ft or yd", name)
}

func readNumber(written string) (decimal.Decimal, error) {
	whole, fraction, _ := strings.Cut(strings.Replace(written, ",", ".", 1), ".")
	if strings.Trim(whole+fraction, "0123456789") != "" {
		return decimal.Zero, errors.New("has separators in its number: write only digits and one decimal point")
	}
	// Three digits after a comma may be thousands. After a point they may be too, but we take them for decimals unless
	// they end in a zero, which decimals do not need.
	grouped := len(fraction) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0'
	value := decimal.RequireFromString("0" + whole + fraction).Shift(-int32(len(fraction)))
	switch {
	case grouped && (strings.Contains(written, ",") || fraction[2] == '0'):
		return value, fmt.Errorf("is ambiguous: write %s for thousands, or %s for decimals", whole+fraction, value)
	case value.IsZero():
		return value, errors.New("is nothing: it must be more than 0")
	case len(strings.TrimLeft(whole, "0")) > maxDigits || len(fraction) > maxDecimals:
		return value, fmt.Errorf("has too many digits: the limit is %d, and %d decimals", maxDigits, maxDecimals)
	}
	return value, nil
}
