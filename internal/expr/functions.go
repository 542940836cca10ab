package expr

import (
	"fmt"
	"math"
	"unicode/utf8"
)

type function struct {
	name         string
	fewest, most int
	takes        string // fewest and most in words
	apply        func(w *Budget, args []operand) (operand, error)
}

var functions = []*function{
	{"abs", 1, 1, "one argument", absolute},
	{"len", 1, 1, "one argument", length},
	{"max", 1, math.MaxInt, "at least one argument", extreme("max", opGreater)},
	{"min", 1, math.MaxInt, "at least one argument", extreme("min", opLess)},
	{"round", 1, 2, "one or two arguments", rounded},
}

func functionNamed(name string) (*function, bool) {
	for _, f := range functions {
		if f.name == name {
			return f, true
		}
	}
	return nil, false
}

func functionNames() []string {
	names := make([]string, len(functions))
	for i, f := range functions {
		names[i] = f.name
	}
	return names
}

func absolute(w *Budget, args []operand) (operand, error) {
	if !args[0].numeric() {
		return operand{}, misfit("abs needs a number, not %s", args[0].kind)
	}
	return numberOperand(args[0].number().abs()), w.spend(args[0].number().steps())
}

func length(w *Budget, args []operand) (operand, error) {
	var count int
	switch o := args[0]; o.kind {
	case kindText:
		if err := w.spendOnText(len(o.text())); err != nil {
			return operand{}, err
		}
		count = utf8.RuneCountInString(o.text())
	case kindList:
		count = len(o.list())
	case kindObject:
		count = len(o.object())
	default:
		return operand{}, misfit("len needs text, a list or an object, not %s", o.kind)
	}
	return numberOperand(numberFromInt(int64(count))), nil
}

func rounded(w *Budget, args []operand) (operand, error) {
	if !args[0].numeric() {
		return operand{}, misfit("round needs a number, not %s", args[0].kind)
	}
	places := 0
	if len(args) > 1 && args[1].kind != kindNull {
		var isWhole bool
		places, isWhole = args[1].number().whole()
		if !args[1].numeric() || !isWhole {
			return operand{}, misfit("round needs a whole number of places")
		}
	}
	if err := w.spend(args[0].number().steps() + digitSteps(max(places, -places))); err != nil {
		return operand{}, err
	}
	return numberResult(args[0].number().round(places))
}

// extreme makes min or max, of several arguments or of the members of one.
func extreme(name string, beats opcode) func(*Budget, []operand) (operand, error) {
	return func(w *Budget, args []operand) (operand, error) {
		if len(args) > 1 {
			return firstUnbeaten(w, boxed(args), beats)
		}
		if err := spendOnMembers(w, args[0]); err != nil {
			return operand{}, err
		}
		candidates, ok := members(args[0])
		if !ok {
			return operand{}, misfit("%s needs a list or several arguments, not just %s", name, args[0].kind)
		}
		if len(candidates) == 0 {
			return operand{}, fmt.Errorf("%s has nothing to choose from: its argument is empty", name)
		}
		return firstUnbeaten(w, candidates, beats)
	}
}

func firstUnbeaten(w *Budget, candidates []any, beats opcode) (best operand, _ error) {
	for i, held := range candidates {
		candidate, err := w.read(held, 0)
		better := i == 0
		if err == nil && !better {
			better, err = compareBy(w, beats, candidate, best)
		}
		if err != nil {
			return operand{}, err
		}
		if better {
			best = candidate
		}
	}
	return best, nil
}
