// Package expr compiles and evaluates the expressions of conditions, prices and
// set values. It gives Python's answers, but its numbers are exact decimals.
//
// A source is tokenized, put into postfix order by the shunting-yard algorithm
// and run on a stack. A variable is only ever a value: its content is never
// read as source. Whatever costs more as its operands grow is paid from a Budget.
package expr

import "slices"

// Program is a compiled expression. It is immutable and safe for concurrent use.
type Program struct {
	source string
	code   []instruction
	// scalars says that the shortcut is worth a try.
	scalars bool
}

// Compile compiles source, which must be an expression.
func Compile(source string) (*Program, error) {
	program, err := compile(source)
	return program, publicError(err)
}

func compile(source string) (*Program, error) {
	code, err := parse(source)
	if err != nil {
		return nil, err
	}
	return &Program{source: source, code: code, scalars: suitsShortcut(code)}, nil
}

// Eval returns the expression's result: nil, bool, string, json.Number, []any or
// map[string]any. It shares no list or map with s, which may be nil.
func (p *Program) Eval(s Scope) (any, error) {
	result, err := p.evaluate(budgetOf(s), s)
	return result, publicError(err)
}

func (p *Program) evaluate(w *Budget, s Scope) (any, error) {
	s = orEmpty(s)
	if result := p.tryShortcut(s); result.valid() {
		return export(w, result.operand(), 0)
	}
	result, err := run(w, p.code, s)
	if err != nil {
		return nil, err
	}
	return export(w, result, 0)
}

func (p *Program) tryShortcut(s Scope) scalar {
	if !p.scalars {
		return scalar{}
	}
	return shortcut(p.code, s)
}

// IsTrue reports whether the result is true in Python's sense: anything but
// null, false, zero and what is empty.
func (p *Program) IsTrue(s Scope) (bool, error) {
	s = orEmpty(s)
	if result := p.tryShortcut(s); result.valid() {
		return result.truthy(), nil
	}
	result, err := run(budgetOf(s), p.code, s)
	if err != nil {
		return false, publicError(err)
	}
	return result.truthy(), nil
}

// Variables returns the root names that the expression reads, without $, in
// order of first use.
func (p *Program) Variables() []string {
	var names []string
	for _, in := range p.code {
		if in.op == opVariable && !slices.Contains(names, in.variable.name) {
			names = append(names, in.variable.name)
		}
	}
	return names
}

// String returns the source.
func (p *Program) String() string { return p.source }

// MarshalText returns the source. The receiver is a value so that a Program
// held without a pointer is written too.
func (p Program) MarshalText() ([]byte, error) { return []byte(p.source), nil }

// UnmarshalText compiles text into p, which must not be in use yet.
func (p *Program) UnmarshalText(text []byte) error {
	compiled, err := Compile(string(text))
	if err != nil {
		return err
	}
	*p = *compiled
	return nil
}
