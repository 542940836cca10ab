package agora

import (
	"math"
	"math/big"
	"math/bits"
)

// An amount is carry × 2⁶⁴ + minor. No single amount needs the carry, but a sum over a whole ledger may:
// 9,300 of the largest pass an int64. minor is signed, so whatever fits an int64 has no carry.

// carryBits is how many bits, without the sign, an amount with a carry may have.
const carryBits = 94

// plus adds amounts that have the same unit.
func (m Money) plus(other Money) Money {
	low, carried := bits.Add64(uint64(m.minor), uint64(other.minor), 0)
	// As 128-bit numbers, a negative minor takes 1 from the high word.
	high := int64(m.carry) + m.minor>>63 + int64(other.carry) + other.minor>>63 + int64(carried)
	return Money{minor: int64(low), digits: max(m.digits, other.digits), carry: int32(high - int64(low)>>63)}
}

func (m Money) negated() Money {
	if m.minor == math.MinInt64 {
		return Money{minor: m.minor, digits: m.digits, carry: 1 - m.carry}
	}
	return Money{minor: -m.minor, digits: m.digits, carry: -m.carry}
}

// units returns the amount in minor units.
func (m Money) units() *big.Int {
	units := big.NewInt(int64(m.carry))
	return units.Lsh(units, 64).Add(units, big.NewInt(m.minor))
}

// parseUnits reads a whole number of minor units that is too large for an int64.
func parseUnits(text string, digits int32) (Money, bool) {
	// The length is checked first, since parsing takes more than linear time.
	if len(text) > carryBits {
		return Money{}, false
	}
	units, ok := new(big.Int).SetString(text, 10)
	if !ok || units.BitLen() > carryBits {
		return Money{}, false
	}
	minor := int64(new(big.Int).And(units, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	carry := units.Sub(units, big.NewInt(minor)).Rsh(units, 64)
	return Money{minor: minor, digits: digits, carry: int32(carry.Int64())}, true
}
