package expr

import (
	"cmp"
	"strings"
)

// holds applies a comparison operator.
func compareBy(w *Budget, op opcode, a, b operand) (bool, error) {
	switch op {
	case opEqual, opNotEqual:
		same, err := equal(w, a, b, 0)
		return same == (op == opEqual), err
	case opIn, opNotIn:
		found, err := contains(w, b, a)
		return found == (op == opIn), err
	}
	sign, err := order(w, a, b, 0)
	switch op {
	case opLess:
		return sign < 0, err
	case opLessOrEqual:
		return sign <= 0, err
	case opGreater:
		return sign > 0, err
	default:
		return sign >= 0, err
	}
}

// equal finds unrelated kinds unequal, where order refuses them.
func equal(w *Budget, a, b operand, depth int) (bool, error) {
	if a.numeric() && b.numeric() {
		sign, err := w.compareNumbers(a.number(), b.number())
		return sign == 0, err
	}
	if err := w.spend(comparisonSteps(a, b)); err != nil {
		return false, err
	}
	if first, second, ok := asTimes(a, b); ok {
		return first.Equal(second), nil
	}
	switch {
	case a.kind != b.kind:
		return false, nil
	case a.kind == kindList:
		common, err := commonPrefix(w, a.list(), b.list(), depth)
		return common == len(a.list()) && common == len(b.list()), err
	case a.kind == kindObject:
		return equalObjects(w, a.object(), b.object(), depth)
	}
	return a.kind == kindNull || a.text() == b.text(), nil
}

// comparisonSteps is the cost of comparing text with text, or of reading it as a time.
func comparisonSteps(a, b operand) int {
	const parsing = 10
	switch {
	case a.kind == kindText && b.kind == kindText:
		return min(len(a.text()), len(b.text())) / bytesPerStep
	case a.kind == kindTime || b.kind == kindTime:
		return parsing + (len(a.text())+len(b.text()))/bytesPerStep
	}
	return 0
}

// commonPrefix counts the equal items at the start of two lists.
func commonPrefix(w *Budget, a, b []any, depth int) (int, error) {
	shorter := min(len(a), len(b))
	for i := range shorter {
		if same, err := compareItems(w, equal, a[i], b[i], depth); !same || err != nil {
			return i, err
		}
	}
	return shorter, nil
}

func equalObjects(w *Budget, a, b map[string]any, depth int) (bool, error) {
	if len(a) != len(b) {
		return false, nil
	}
	if err := w.spendOnKeys(a); err != nil {
		return false, err
	}
	// In sorted order, so that an error does not depend on the map's.
	for _, key := range Vars(a).Names() {
		other, ok := b[key]
		if !ok {
			return false, nil
		}
		if same, err := compareItems(w, equal, a[key], other, depth); !same || err != nil {
			return false, err
		}
	}
	return true, nil
}

// order returns a negative number, zero or a positive one, like cmp.Compare.
func order(w *Budget, a, b operand, depth int) (int, error) {
	if err := w.spend(comparisonSteps(a, b)); err != nil {
		return 0, err
	}
	switch {
	case a.numeric() && b.numeric():
		return w.compareNumbers(a.number(), b.number())
	case a.kind == kindText && b.kind == kindText:
		return strings.Compare(a.text(), b.text()), nil
	case a.kind == kindList && b.kind == kindList:
		return orderLists(w, a.list(), b.list(), depth)
	}
	if first, second, ok := asTimes(a, b); ok {
		return first.Compare(second), nil
	}
	return 0, misfit("cannot compare %s with %s", a.kind, b.kind)
}

func orderLists(w *Budget, a, b []any, depth int) (int, error) {
	common, err := commonPrefix(w, a, b, depth)
	if err != nil || common == min(len(a), len(b)) {
		return cmp.Compare(len(a), len(b)), err
	}
	return compareItems(w, order, a[common], b[common], depth)
}

type comparison[T any] func(w *Budget, a, b operand, depth int) (T, error)

// compareItems applies equal or order to the items of containers at depth.
func compareItems[T any](w *Budget, compare comparison[T], a, b any, depth int) (none T, _ error) {
	first, err := w.read(a, depth+1)
	if err != nil {
		return none, err
	}
	second, err := w.read(b, depth+1)
	if err != nil {
		return none, err
	}
	return compare(w, first, second, depth+1)
}

func contains(w *Budget, container, wanted operand) (bool, error) {
	// A search may have to look at each byte several times.
	if err := w.spendOnText(4*len(container.text()) + len(wanted.text())); err != nil {
		return false, err
	}
	switch {
	case container.kind == kindList:
		return listContains(w, container.list(), wanted)
	case container.kind == kindText && wanted.kind == kindText:
		return strings.Contains(container.text(), wanted.text()), nil
	case container.kind == kindObject && wanted.kind != kindList && wanted.kind != kindObject:
		_, found := container.object()[wanted.text()]
		return found && wanted.kind == kindText, nil
	}
	return false, misfit("cannot look for %s in %s", wanted.kind, container.kind)
}

func listContains(w *Budget, list []any, wanted operand) (bool, error) {
	for _, held := range list {
		item, err := w.read(held, 0)
		if err != nil {
			return false, err
		}
		if same, err := equal(w, item, wanted, 0); same || err != nil {
			return same, err
		}
	}
	return false, nil
}
