package expr

import (
	"strings"

	"github.com/agora/agora/internal/spell"
)

var constants = map[string]operand{
	"true": boolOperand(true), "True": boolOperand(true),
	"false": boolOperand(false), "False": boolOperand(false),
	"null": {}, "None": {},
}

// parser is the shunting yard: operands go straight to code, while operators
// and open brackets wait until their right side is complete.
type parser struct {
	tokens       tokenizer
	code         []instruction
	waiting      []pending
	depth        int
	afterOperand bool
	// oversized is held back until the syntax is known to be right, because
	// prose such as 550e8400-e29b may start like a huge number.
	oversized error
}

// pending is an operator or an open bracket on the parser's stack.
type pending struct {
	operator
	token    token
	jumps    []int     // instructions that skip to the end of this operator
	closer   string    // what ends this bracket
	items    int       // items or arguments complete so far
	function *function // set when the bracket opens a call
}

func parse(source string) ([]instruction, error) {
	p := parser{tokens: tokenizer{rest: source}}
	for {
		t, err := p.tokens.next()
		switch {
		case err != nil:
		case !p.afterOperand:
			err = p.beginOperand(t)
		case t.kind == tokenEnd:
			return p.finish()
		default:
			err = p.followOperand(t)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (p *parser) beginOperand(t token) error {
	if prefix, ok := prefixOperators[t.written]; ok {
		return p.prefix(t, prefix)
	}
	switch {
	case t.kind == tokenNumber:
		p.number(t)
	case t.kind == tokenText:
		p.emitOperand(t, instruction{op: opConstant, constant: textOperand(unquote(t.written))})
	case t.kind == tokenVariable:
		p.emitOperand(t, instruction{op: opVariable, variable: parseVariable(t.written)})
	case t.kind == tokenWord && !isInfix(t):
		return p.word(t)
	case t.written == "(":
		return p.open(pending{token: t, closer: ")"})
	case t.written == "[":
		return p.open(pending{token: t, closer: "]"})
	case p.top().takesItems() && t.written == p.top().closer: // empty, or after a last comma
		return p.close()
	default:
		return syntaxError(t.column, "expected a value, found %s", t)
	}
	return nil
}

func (p *parser) followOperand(t token) error {
	if t.written == "not" && p.tokens.accept("in") {
		t.written = "not in"
	}
	switch {
	case isInfix(t):
		p.infix(t, infixOperators[t.written])
		return nil
	case t.written == "," || t.written == ")" || t.written == "]":
		return p.endItem(t)
	}
	return syntaxError(t.column, "expected an operator, found %s", t)
}

func isInfix(t token) bool {
	_, ok := infixOperators[t.written]
	return ok
}

func (p *parser) finish() ([]instruction, error) {
	p.reduce(bindsOr)
	if len(p.waiting) > 0 {
		return nil, syntaxError(p.top().token.column, "%s is never closed", p.top().token)
	}
	return p.code, p.oversized
}

func (p *parser) number(t token) {
	n, err := parseNumber(strings.ReplaceAll(t.written, "_", ""))
	if err != nil && p.oversized == nil {
		p.oversized = atColumn(t.column, err)
	}
	p.emitOperand(t, instruction{op: opConstant, constant: numberOperand(n)})
}

func (p *parser) word(t token) error {
	if constant, ok := constants[t.written]; ok {
		p.emitOperand(t, instruction{op: opConstant, constant: constant})
		return nil
	}
	f, known := functionNamed(t.written)
	bracket := token{kind: tokenSymbol, written: t.written + "(", column: t.column}
	switch called := p.tokens.accept("("); {
	case called && known:
		return p.open(pending{token: bracket, closer: ")", function: f})
	case called:
		return syntaxError(t.column, "unknown function %s%s", t, spell.Hint(t.written, functionNames()))
	}
	return syntaxError(t.column, "unknown word %s; a variable starts with $ and text needs quotes", t)
}

func (p *parser) prefix(t token, o operator) error {
	if o.op == opNot && p.top().binds > bindsNot {
		return syntaxError(t.column, `"not" needs parentheses after %s`, p.top().token)
	}
	p.waiting = append(p.waiting, pending{operator: o, token: t})
	return nil
}

func (p *parser) infix(t token, o operator) {
	next := pending{operator: o, token: t}
	switch o.binds {
	case bindsPower: // binds to the right, and nothing binds more tightly
	case bindsComparison:
		p.reduce(bindsComparison + 1)
		next.jumps = p.chainComparison()
	case bindsOr, bindsAnd:
		p.reduce(o.binds)
		next.jumps = []int{p.emit(t, instruction{op: o.op})}
	default:
		p.reduce(o.binds)
	}
	p.waiting = append(p.waiting, next)
	p.afterOperand = false
}

// chainComparison turns a waiting comparison into a link that leaves the chain
// when it fails. It returns the jumps of all links so far.
func (p *parser) chainComparison() []int {
	if p.top().binds != bindsComparison {
		return nil
	}
	link := p.pop()
	return append(link.jumps, p.emit(link.token, instruction{op: opChain, comparison: link.op}))
}

// reduce emits the waiting operators that bind at least so tightly.
func (p *parser) reduce(atLeast precedence) {
	for p.top().binds >= atLeast {
		done := p.pop()
		if done.op != opAnd && done.op != opOr { // these are only their jumps
			p.emit(done.token, instruction{op: done.op})
		}
		for _, jump := range done.jumps {
			p.code[jump].target = len(p.code)
		}
	}
}

func (p *parser) open(bracket pending) error {
	p.depth++
	if p.depth > maxDepth {
		return atColumn(bracket.token.column, errTooDeep)
	}
	p.waiting = append(p.waiting, bracket)
	return nil
}

// endItem handles a comma or a closing bracket after an operand.
func (p *parser) endItem(t token) error {
	p.reduce(bindsOr)
	isComma := t.written == "," && p.top().takesItems()
	if !isComma && t.written != p.top().closer {
		return syntaxError(t.column, "unexpected %s", t)
	}
	p.waiting[len(p.waiting)-1].items++
	if isComma {
		p.afterOperand = false
		return nil
	}
	return p.close()
}

func (p *parser) close() error {
	bracket := p.pop()
	p.depth--
	p.afterOperand = true
	switch f := bracket.function; {
	case f != nil && (bracket.items < f.fewest || bracket.items > f.most):
		return syntaxError(bracket.token.column, "%s takes %s, not %d", f.name, f.takes, bracket.items)
	case f != nil:
		p.emit(bracket.token, instruction{op: opCall, function: f, count: bracket.items})
	case bracket.closer == "]":
		p.emit(bracket.token, instruction{op: opList, count: bracket.items})
	}
	return nil
}

func (b pending) takesItems() bool { return b.function != nil || b.closer == "]" }

// emit returns the position of the new instruction.
func (p *parser) emit(t token, in instruction) int {
	in.column, in.symbol = t.column, t.written
	p.code = append(p.code, in)
	return len(p.code) - 1
}

func (p *parser) emitOperand(t token, in instruction) {
	p.emit(t, in)
	p.afterOperand = true
}

// top returns the zero pending, which binds nothing, when nothing waits.
func (p *parser) top() pending {
	if len(p.waiting) == 0 {
		return pending{}
	}
	return p.waiting[len(p.waiting)-1]
}

func (p *parser) pop() pending {
	top := p.top()
	p.waiting = p.waiting[:len(p.waiting)-1]
	return top
}
