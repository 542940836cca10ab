package expr

import (
	"slices"
	"strings"
)

func (o operand) isSequence() bool { return o.kind == kindText || o.kind == kindList }

func buildList(w *Budget, items []operand) (operand, error) {
	list := listOperand(boxed(items))
	_, err := measure(w, list)
	return list, err
}

func concatenate(w *Budget, a, b operand) (operand, error) {
	if _, err := measure(w, a, b); err != nil {
		return operand{}, err
	}
	if a.kind == kindText {
		return textOperand(a.text() + b.text()), nil
	}
	return listOperand(slices.Concat(a.list(), b.list())), nil
}

func repeat(w *Budget, sequence operand, count number) (operand, error) {
	times, isWhole := count.whole()
	if !isWhole {
		return operand{}, misfit("cannot repeat %s a fractional number of times", sequence.kind)
	}
	times = max(times, 0)
	each, err := measure(w, sequence)
	if err != nil {
		return operand{}, err
	}
	if err := each.check(times); err != nil {
		return operand{}, err
	}
	if err := w.spend(count.steps() + each.items*times + each.bytes*times/bytesPerStep); err != nil {
		return operand{}, err
	}
	if sequence.kind == kindText {
		return textOperand(strings.Repeat(sequence.text(), times)), nil
	}
	return listOperand(slices.Repeat(sequence.list(), times)), nil
}

// spendOnMembers pays for the list that members makes of a text or an object.
func spendOnMembers(w *Budget, o operand) error {
	const characterSteps = 3
	if o.kind == kindObject {
		return w.spendOnKeys(o.object())
	}
	return w.spend(len(o.text()) * characterSteps)
}

// members returns what Python would loop over: items, characters or keys.
func members(o operand) ([]any, bool) {
	switch o.kind {
	case kindText:
		return boxed(strings.Split(o.text(), "")), true
	case kindObject:
		return boxed(Vars(o.object()).Names()), true
	}
	return o.list(), o.kind == kindList
}
