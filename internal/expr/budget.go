package expr

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"github.com/shopspring/decimal"
)

// What work costs, in steps. One step is an operator on small values, or reading one item of a list.
const (
	bytesPerStep = 16 // of text that is compared, searched, counted or copied
	keySteps     = 10 // a key of an object, which is sorted among the others
	decimalSteps = 40 // a calculation that leaves 64-bit integers, before its digits are counted
	powerSteps   = 200
)

var errTooMuchWork = fmt.Errorf("too much work: the limit is %d steps", maxSteps)

// Budget counts the work of evaluations, and refuses it past maxSteps. The zero Budget is unspent.
// Work is paid for before it is done wherever its size is known, so a refusal is quick.
type Budget struct{ spent int }

// Budgeted is a Scope whose evaluations all share one budget. With any other, each has its own.
type Budgeted interface {
	Scope
	Budget() *Budget
}

func budgetOf(s Scope) *Budget {
	if shared, ok := s.(Budgeted); ok {
		return shared.Budget()
	}
	return new(Budget)
}

func (w *Budget) spend(steps int) error {
	w.spent += steps
	if w.spent > maxSteps {
		return errTooMuchWork
	}
	return nil
}

func (w *Budget) spendOnText(bytes int) error { return w.spend(bytes / bytesPerStep) }

func (w *Budget) spendOnKeys(object map[string]any) error {
	if err := w.spend(len(object) * keySteps); err != nil {
		return err
	}
	bytes := 0
	for key := range object {
		bytes += len(key)
	}
	return w.spendOnText(bytes * keySteps)
}

// read is operandOf at its price, for a value that lies some levels deep in lists and objects.
func (w *Budget) read(held any, depth int) (operand, error) {
	if err := w.spend(1 + conversionSteps(held)); err != nil {
		return operand{}, err
	}
	o, err := operandOf(held)
	if depth >= maxDepth && (o.kind == kindList || o.kind == kindObject) {
		return operand{}, errTooDeep
	}
	return o, err
}

func conversionSteps(held any) int {
	switch v := held.(type) {
	case json.Number:
		if len(v) > smallDigits || hasExponent(v) {
			return digitSteps(len(v))
		}
	case float64:
		if _, _, small := smallFromFloat(v); !small {
			return digitSteps(floatDigits(v))
		}
	case decimal.Decimal:
		if _, small := asSmall(v); !small {
			return digitSteps(digitsOf(v))
		}
	case []string:
		return 2 * len(v)
	}
	return 0
}

func hasExponent(written json.Number) bool {
	for i := range len(written) {
		if written[i] > '9' {
			return true
		}
	}
	return false
}

// floatDigits estimates how many digits a float has when it is written out.
func floatDigits(f float64) int {
	_, bits := math.Frexp(f)
	return smallDigits + max(bits, -bits)
}

func digitsOf(d decimal.Decimal) int {
	exponent := int(d.Exponent())
	return d.NumDigits() + max(exponent, -exponent)
}

// digitSteps is the cost of a calculation with some digits, which is quadratic for division and for printing.
// A number with more digits than the limit is refused for its size, and so costs no more.
func digitSteps(digits int) int {
	digits = min(digits, 4*maxDigits)
	return decimalSteps + digits + digits*digits/200
}

// steps is the cost of using a number, beyond the one step of the operator.
func (n number) steps() int {
	if n.big == nil {
		return 0
	}
	return digitSteps(digitsOf(*n.big))
}

func (w *Budget) compareNumbers(n, m number) (int, error) {
	if a, b, _, ok := aligned(n, m); ok {
		return cmp.Compare(a, b), nil
	}
	if err := w.spend(decimalSteps + n.steps() + m.steps()); err != nil {
		return 0, err
	}
	return n.compare(m), nil
}

// calculate pays for the result afterwards. The limit on a number's size bounds what one operator can overspend.
func (w *Budget) calculate(op opcode, n, m number) (operand, error) {
	steps := n.steps() + m.steps()
	if op == opPower {
		steps += powerSteps
	}
	if err := w.spend(steps); err != nil {
		return operand{}, err
	}
	result, err := calculate(op, n, m)
	if err != nil {
		return operand{}, err
	}
	return numberOperand(result), w.spend(result.steps())
}
