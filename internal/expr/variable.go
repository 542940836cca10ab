package expr

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/spell"
)

// Scope gives variables their values: nil, bool, string, int, int64, float64,
// json.Number, decimal.Decimal, time.Time, []any, []string or map[string]any.
type Scope interface {
	// Lookup takes a root name without $, such as "offer" or "user:visits". One
	// evaluation may ask for a name more than once.
	Lookup(name string) (any, bool)
	// Names is called only to suggest a spelling.
	Names() []string
}

// Vars is a Scope held in a map.
type Vars map[string]any

// Lookup implements [Scope].
func (v Vars) Lookup(name string) (any, bool) {
	held, ok := v[name]
	return held, ok
}

// Names implements [Scope].
func (v Vars) Names() []string { return slices.Sorted(maps.Keys(v)) }

// A name cannot start with a digit, so $20 is money. \pM admits the vowel signs
// and accents that many scripts write as characters of their own.
const (
	nameCharacter   = `[\pL\pM\p{Nd}_]`
	namePattern     = `[\pL_]` + nameCharacter + `*`
	variablePattern = `\$(?:app:|user:|temp:)?` + namePattern + `(?:\.` + nameCharacter + `+)*`
)

var variableInText = regexp.MustCompile(variablePattern)

// variable is a reference such as $offer.items.0.
type variable struct {
	name string
	path []string
}

func parseVariable(written string) *variable {
	parts := strings.Split(strings.TrimPrefix(written, "$"), ".")
	return &variable{name: parts[0], path: parts[1:]}
}

func (v *variable) read(w *Budget, s Scope) (operand, error) {
	held, ok := s.Lookup(v.name)
	if !ok {
		return operand{}, v.unknown(w, s)
	}
	current, err := w.read(held, 0)
	for step := 0; err == nil && step < len(v.path); step++ {
		held, ok = current.field(v.path[step])
		if !ok {
			return operand{}, v.missingField(w, step, current)
		}
		current, err = w.read(held, 0)
	}
	return current, err
}

// field returns an object's member or, for digits, a list's item.
func (o operand) field(name string) (any, bool) {
	if o.kind == kindList {
		index, err := strconv.Atoi(name)
		if err != nil || index >= len(o.list()) {
			return nil, false
		}
		return o.list()[index], true
	}
	held, ok := o.object()[name]
	return held, ok
}

func (v *variable) missingField(w *Budget, step int, parent operand) error {
	owner := strings.Join(append([]string{v.name}, v.path[:step]...), ".")
	hint := ""
	if object := parent.object(); affordsHint(w, v.path[step], len(object)) {
		if err := w.spendOnKeys(object); err != nil {
			return err
		}
		hint = spell.Hint(v.path[step], Vars(object).Names())
	}
	return misfit("$%s is %s with no field %q%s", owner, parent.kind, v.path[step], hint)
}

func (v *variable) unknown(w *Budget, s Scope) error {
	// Listing the names costs their number, which is known only afterwards.
	if err := w.spend(keySteps + decimalSteps); err != nil {
		return err
	}
	names, hint := s.Names(), ""
	if affordsHint(w, v.name, len(names)) {
		if nearest, ok := spell.Nearest(v.name, names); ok {
			hint = "; did you mean $" + nearest + "?"
		}
	} else {
		w.spent += min(len(names)*keySteps, maxSteps/2)
	}
	return misfit("unknown variable $%s%s", v.name, hint)
}

// affordsHint pays for comparing a name with some others, unless that would take more than a small part
// of the budget. A suggested spelling is not worth a refusal.
func affordsHint(w *Budget, name string, others int) bool {
	steps := others * (keySteps + len(name)*len(name)/4)
	return steps <= maxSteps/20 && w.spend(steps) == nil
}

func orEmpty(s Scope) Scope {
	if s == nil {
		return Vars(nil)
	}
	return s
}
