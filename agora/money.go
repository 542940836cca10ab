package agora

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// maxMinor bounds every amount, so that sums of thousands of them fit an int64.
const maxMinor = 999_999_999_999_999

// Money is an amount in minor units of an agora's currency. It is written as a
// decimal string, such as "19.50". Amounts of different currencies must not be
// mixed. The zero value is nothing.
//
// Only the price of one lot, as in a [Quote], may have more decimals than its
// currency, such as "0.035". Sums and comparisons allow for that. A sum stays exact
// beyond the largest amount, for trillions of them.
type Money struct {
	minor  int64
	digits int32
	// carry is zero but for a sum that does not fit minor.
	carry int32
}

// moneyOf rounds a number to the most decimals, but no fewer than the least, with which it stays within maxMinor.
func moneyOf(number decimal.Decimal, least, most int32) Money {
	limit, digits := decimal.NewFromInt(maxMinor), most
	for digits > least && number.Shift(digits).Abs().GreaterThan(limit) {
		digits--
	}
	units := number.Shift(digits).Round(0)
	if units.Abs().GreaterThan(limit) {
		sum, _ := parseUnits(units.String(), digits) // only a sum is this large
		return sum
	}
	return Money{minor: units.IntPart(), digits: digits}
}

// Minor returns the amount in minor units, such as cents. For a price with more
// decimals than its currency it counts units of the last one, so use Decimal there.
// A sum that does not fit an int64 gives the nearest that does.
func (m Money) Minor() int64 {
	switch {
	case m.carry > 0:
		return math.MaxInt64
	case m.carry < 0:
		return math.MinInt64
	}
	return m.minor
}

// Decimal returns the amount in major units.
func (m Money) Decimal() decimal.Decimal {
	if m.carry != 0 {
		return decimal.NewFromBigInt(m.units(), -m.digits)
	}
	return decimal.New(m.minor, -m.digits)
}

// Add returns m + other.
func (m Money) Add(other Money) Money {
	if m.digits == other.digits || m == (Money{}) || other == (Money{}) {
		return m.plus(other)
	}
	return moneyOf(m.Decimal().Add(other.Decimal()), min(m.digits, other.digits), max(m.digits, other.digits))
}

// Sub returns m - other.
func (m Money) Sub(other Money) Money { return m.Add(other.negated()) }

// Times returns m × count, or an error if that is more than any amount may be.
func (m Money) Times(count int64) (Money, error) {
	if count > 0 && (m.carry != 0 || m.minor > maxMinor/count) {
		limit := Money{minor: maxMinor, digits: m.digits}
		return Money{}, invalid("%d × %s is too large: the limit is %s", count, m, limit)
	}
	return Money{minor: m.minor * count, digits: m.digits}, nil
}

// Compare returns -1, 0 or 1 as m is less than, equal to or more than other.
func (m Money) Compare(other Money) int {
	if m.carry|other.carry == 0 && (m.digits == other.digits || m.minor == 0 || other.minor == 0) {
		return cmp.Compare(m.minor, other.minor)
	}
	return m.Decimal().Cmp(other.Decimal())
}

// Equal reports whether both are the same amount.
func (m Money) Equal(other Money) bool { return m.Compare(other) == 0 }

func (m Money) String() string {
	if m.carry != 0 {
		return m.Decimal().StringFixed(m.digits)
	}
	sign, units := "", strconv.FormatInt(m.minor, 10)
	if m.minor < 0 {
		sign, units = "-", units[1:]
	}
	if m.digits == 0 {
		return sign + units
	}
	units = strings.Repeat("0", max(int(m.digits)+1-len(units), 0)) + units
	point := len(units) - int(m.digits)
	return sign + units[:point] + "." + units[point:]
}

// MarshalText writes the amount with all of its currency's decimals.
func (m Money) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads what MarshalText wrote. For what people and agents
// write, use [Currency.Parse].
func (m *Money) UnmarshalText(text []byte) error {
	whole, fraction, _ := strings.Cut(string(text), ".")
	units, digits := whole+fraction, int32(len(fraction))
	if minor, err := strconv.ParseInt(units, 10, 64); err == nil {
		*m = Money{minor: minor, digits: digits}
		return nil
	}
	sum, ok := parseUnits(units, digits)
	if !ok {
		return fmt.Errorf("%q is not a decimal amount", text)
	}
	*m = sum
	return nil
}

const unlimited = "unlimited"

// Budget is the most that a buyer may spend on one mission.
type Budget struct {
	Limit     Money
	Unlimited bool
}

// Remaining returns what may still be spent. Even an unlimited budget ends at
// the largest amount.
func (b Budget) Remaining(spent Money) Money {
	if b.Unlimited {
		return Money{minor: maxMinor, digits: spent.digits}.Sub(spent)
	}
	return b.Limit.Sub(spent)
}

// Less returns the budget that is left after spending.
func (b Budget) Less(spent Money) Budget {
	if b.Unlimited {
		return b
	}
	return Budget{Limit: b.Limit.Sub(spent)}
}

func (b Budget) String() string {
	if b.Unlimited {
		return unlimited
	}
	return b.Limit.String()
}

// MarshalText writes the limit, or "unlimited".
func (b Budget) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (b *Budget) UnmarshalText(text []byte) error {
	*b = Budget{Unlimited: string(text) == unlimited}
	if b.Unlimited {
		return nil
	}
	return b.Limit.UnmarshalText(text)
}
