package expr

import "fmt"

// The limits that docs/reference/expressions.md states.
const (
	maxSourceLength = 4096      // characters in an expression
	maxDepth        = 64        // brackets in a source; lists and objects in a value
	maxDigits       = 1000      // on each side of the decimal point
	maxTextBytes    = 65_536    // in all of a text or list that an expression builds
	maxItems        = 10_000    // in all of a list that an expression builds
	maxSteps        = 1_000_000 // of work in one Budget
)

var (
	errSourceTooLong = fmt.Errorf("expression too long: the limit is %d characters", maxSourceLength)
	errTooDeep       = fmt.Errorf("nested too deeply: the limit is %d levels", maxDepth)
	errNumberSize    = fmt.Errorf("number too large: the limit is %d digits on each side of the point", maxDigits)
	errTextTooLong   = fmt.Errorf("text too long: the limit is %d bytes", maxTextBytes)
	errTooManyItems  = fmt.Errorf("list too long: the limit is %d items", maxItems)
)

// size totals a value with all that is nested in it, so that lists of lists
// cannot multiply past the limits.
type size struct{ bytes, items int }

// check refuses the given number of copies of what was measured.
func (s size) check(copies int) error {
	switch {
	case s.items > 0 && copies > maxItems/s.items:
		return errTooManyItems
	case s.bytes > 0 && copies > maxTextBytes/s.bytes:
		return errTextTooLong
	}
	return nil
}

// measure totals operands and stops as soon as they exceed a limit.
func measure(w *Budget, operands ...operand) (size, error) {
	var total size
	for _, o := range operands {
		if err := total.add(w, o, 0); err != nil {
			return total, err
		}
	}
	return total, w.spendOnText(total.bytes)
}

func (s *size) add(w *Budget, held any, depth int) error {
	o, err := w.read(held, depth)
	if err != nil {
		return err
	}
	switch o.kind {
	case kindText:
		s.bytes += len(o.text())
	case kindNumber:
		if n := o.number(); n.big != nil {
			if err := w.spend(n.steps()); err != nil {
				return err
			}
			s.bytes += len(n.String())
		}
	case kindList:
		for _, item := range o.list() {
			if err := s.addItem(w, "", item, depth); err != nil {
				return err
			}
		}
	case kindObject:
		for key, item := range o.object() {
			if err := s.addItem(w, key, item, depth); err != nil {
				return err
			}
		}
	}
	return s.check(1)
}

func (s *size) addItem(w *Budget, key string, item any, depth int) error {
	s.items++
	s.bytes += len(key)
	return s.add(w, item, depth+1)
}
