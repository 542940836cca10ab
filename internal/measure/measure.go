// Package measure reads the sizes of goods, and the amounts that goals ask for: a mass, a volume or a length.
//
// Every unit is a finite decimal multiple of the gram, the millilitre or the millimetre, so measures of one dimension
// compare and add up exactly. Measures of different dimensions never do.
package measure

import (
	"math/big"

	"github.com/shopspring/decimal"
)

// Dimension is what a measure is of.
type Dimension string

// The dimensions.
const (
	Mass   Dimension = "mass"
	Volume Dimension = "volume"
	Length Dimension = "length"
)

// Measure is a positive number of some unit. The zero value is no measure, and has no dimension.
type Measure struct {
	unit *unit
	// base counts grams, millilitres or millimetres.
	base decimal.Decimal
}

// Of returns the measure in a text that has passed Parse before, or no measure.
func Of(text string) Measure {
	if text == "" {
		return Measure{}
	}
	m, _ := Parse(text)
	return m
}

// IsZero reports whether there is no measure.
func (m Measure) IsZero() bool { return m.unit == nil }

// Dimension returns "" if there is no measure.
func (m Measure) Dimension() Dimension {
	if m.IsZero() {
		return ""
	}
	return m.unit.dimension
}

// String writes the measure in its own unit, in a form that Parse reads back.
func (m Measure) String() string {
	if m.IsZero() {
		return ""
	}
	return m.base.DivRound(m.unit.base, maxDecimals).String() + " " + m.unit.symbol
}

// Key is the same for equal measures, such as "0.5 kg" and "500 g".
func (m Measure) Key() string {
	if m.IsZero() {
		return ""
	}
	return m.base.String() + baseSymbols[m.unit.dimension]
}

// Equal reports whether both are the same amount of the same dimension.
func (m Measure) Equal(other Measure) bool {
	return m.Dimension() == other.Dimension() && (m.IsZero() || m.base.Equal(other.base))
}

// Base returns the number of grams, millilitres or millimetres.
func (m Measure) Base() decimal.Decimal { return m.base }

// Times returns the content of some units of this size.
func (m Measure) Times(units int64) Measure {
	return Measure{m.unit, m.base.Mul(decimal.NewFromInt(units))}
}

// Minus returns what is left after a measure of the same dimension, which is no measure if nothing is.
func (m Measure) Minus(other Measure) Measure {
	left := m.base.Sub(other.base)
	if !left.IsPositive() {
		return Measure{}
	}
	return Measure{m.unit, left}
}

// Packs returns the fewest units of a size that hold m. It reports false for another dimension, and for a count that
// does not fit an int64.
func (m Measure) Packs(size Measure) (int64, bool) {
	if m.IsZero() || m.Dimension() != size.Dimension() {
		return 0, false
	}
	packs, rest := m.base.QuoRem(size.base, 0)
	if !rest.IsZero() {
		packs = packs.Add(decimal.NewFromInt(1))
	}
	return packs.IntPart(), packs.BigInt().IsInt64()
}

// Multiples returns each of some measures as a whole multiple of the largest measure that divides them all, so that
// they can be counted in integers. They must be of one dimension.
func Multiples(measures []Measure) []*big.Int {
	var exponent int32
	for _, m := range measures {
		exponent = min(exponent, m.base.Exponent())
	}
	multiples, divisor := make([]*big.Int, len(measures)), new(big.Int)
	for i, m := range measures {
		multiples[i] = m.base.Shift(-exponent).BigInt()
		divisor.GCD(nil, nil, divisor, multiples[i])
	}
	for _, multiple := range multiples {
		if divisor.Sign() > 0 {
			multiple.Quo(multiple, divisor)
		}
	}
	return multiples
}
