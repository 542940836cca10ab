package expr

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"

	"github.com/shopspring/decimal"
)

// A small number has at most smallDigits digits, so that the sum of two still
// fits an int64.
const (
	smallDigits = 18
	smallBound  = 1_000_000_000_000_000_000
)

var powersOfTen = [smallDigits + 1]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

var numberSyntax = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// number is an exact decimal within maxDigits: coef / 10^scale, or *big when
// that is not small.
type number struct {
	coef  int64 // between -smallBound and smallBound, exclusive
	scale int32 // 0 to smallDigits
	big   *decimal.Decimal
}

var one = number{coef: 1}

func isSmall(coef int64) bool { return -smallBound < coef && coef < smallBound }

func numberFromInt(i int64) number {
	if isSmall(i) {
		return number{coef: i}
	}
	return number{big: new(decimal.NewFromInt(i))}
}

// numberFromFloat takes f as its shortest decimal, so 0.1 is exactly a tenth.
func numberFromFloat(f float64) (number, error) {
	if coef, scale, ok := smallFromFloat(f); ok {
		return number{coef: coef, scale: scale}, nil
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return number{}, fmt.Errorf("%v is not a finite number", f)
	}
	return numberFromDecimal(decimal.NewFromFloat(f))
}

// smallFromFloat finds a decimal of up to 6 places and 15 digits. No two of those
// share a float, so a match is the shortest.
func smallFromFloat(f float64) (coef int64, scale int32, ok bool) {
	coef = int64(f)
	if float64(coef) == f {
		return coef, 0, math.Abs(f) < 1e15
	}
	for scale, unit := int32(2), 1e2; scale <= 6; scale, unit = scale+2, unit*1e2 {
		if rounded := math.RoundToEven(f * unit); rounded/unit == f {
			return int64(rounded), scale, math.Abs(rounded) < 1e15
		}
	}
	return 0, 0, false
}

// numberFromDecimal is the one gate for size: every big number passes it.
func numberFromDecimal(d decimal.Decimal) (number, error) {
	if n, ok := asSmall(d); ok {
		return n, nil
	}
	digits, exponent := int64(d.NumDigits()), int64(d.Exponent())
	if digits+exponent > maxDigits || exponent < -2*maxDigits {
		return number{}, errNumberSize
	}
	trimmed := d.Normalize()
	if trimmed.Exponent() < -maxDigits {
		return number{}, errNumberSize
	}
	if n, ok := asSmall(trimmed); ok {
		return n, nil
	}
	return number{big: &trimmed}, nil
}

func asSmall(d decimal.Decimal) (number, bool) {
	exponent := d.Exponent()
	switch {
	case d.IsZero():
		return number{}, true
	case exponent < -smallDigits || exponent > smallDigits || d.NumDigits() > smallDigits:
		return number{}, false
	case exponent <= 0:
		return number{coef: d.CoefficientInt64(), scale: -exponent}, true
	}
	coef, ok := smallProduct(d.CoefficientInt64(), powersOfTen[exponent])
	return number{coef: coef}, ok
}

func parseNumber(written string) (number, error) {
	if n, ok := parseSmall(written); ok {
		return n, nil
	}
	if len(written) > 2*maxDigits+len("-.e+0000") {
		return number{}, errNumberSize
	}
	if !numberSyntax.MatchString(written) {
		return number{}, fmt.Errorf("%.40q is not a number", written)
	}
	d, err := decimal.NewFromString(written)
	if err != nil { // the syntax is right, so the exponent overflowed
		return number{}, errNumberSize
	}
	return numberFromDecimal(d)
}

// parseSmall reads the common forms, such as 12 and -2.50, without allocating.
func parseSmall(written string) (n number, ok bool) {
	if len(written) > smallDigits {
		return n, false
	}
	sign, afterPoint := int64(1), false
	for i := range len(written) {
		switch c := written[i]; {
		case '0' <= c && c <= '9':
			n.coef, ok = n.coef*10+sign*int64(c-'0'), true
			if afterPoint {
				n.scale++
			}
		case c == '-' && i == 0:
			sign = -1
		case c == '.' && !afterPoint:
			afterPoint = true
		default:
			return n, false
		}
	}
	return n, ok
}

func (n number) decimal() decimal.Decimal {
	if n.big != nil {
		return *n.big
	}
	return decimal.New(n.coef, -n.scale)
}

// String writes n with no exponent and no trailing zeros after the point.
func (n number) String() string {
	if n.big == nil && n.scale == 0 {
		return strconv.FormatInt(n.coef, 10)
	}
	return n.decimal().String()
}

func (n number) sign() int {
	if n.big != nil {
		return n.big.Sign()
	}
	return cmp.Compare(n.coef, 0)
}

func (n number) compare(m number) int {
	if a, b, _, ok := aligned(n, m); ok {
		return cmp.Compare(a, b)
	}
	return n.decimal().Cmp(m.decimal())
}

// whole returns n if it has no fraction. It clamps to the range of an int32,
// which is far beyond every limit that a count is checked against.
func (n number) whole() (int, bool) {
	d := n.decimal()
	if !d.IsInteger() {
		return 0, false
	}
	if d.Abs().GreaterThan(decimal.NewFromInt(math.MaxInt32)) {
		return n.sign() * math.MaxInt32, true
	}
	return int(d.IntPart()), true
}

// aligned returns both coefficients at one scale, if they stay small.
func aligned(n, m number) (a, b int64, scale int32, ok bool) {
	switch {
	case n.big != nil || m.big != nil:
		return 0, 0, 0, false
	case n.scale == m.scale:
		return n.coef, m.coef, n.scale, true
	case n.scale < m.scale:
		a, ok = smallProduct(n.coef, powersOfTen[m.scale-n.scale])
		return a, m.coef, m.scale, ok
	}
	b, ok = smallProduct(m.coef, powersOfTen[n.scale-m.scale])
	return n.coef, b, n.scale, ok
}

func smallProduct(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return a * b, high == 0 && low < smallBound
}
