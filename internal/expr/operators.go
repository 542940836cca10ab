package expr

type opcode uint8

const (
	opConstant opcode = iota
	opVariable
	opList
	opCall
	opChain // a comparison that another one follows

	opOr
	opAnd
	opNot
	opNegate
	opPositive

	opEqual
	opNotEqual
	opLess
	opLessOrEqual
	opGreater
	opGreaterOrEqual
	opIn
	opNotIn

	opAdd
	opSubtract
	opMultiply
	opDivide
	opFloorDivide
	opModulo
	opPower
)

func (op opcode) isComparison() bool { return opEqual <= op && op <= opNotIn }

// isInfix leaves out and and or, which are jumps.
func (op opcode) isInfix() bool { return op >= opEqual }

// precedence follows Python; a higher one binds more tightly.
type precedence uint8

const (
	bindsNothing precedence = iota // an open bracket
	bindsOr
	bindsAnd
	bindsNot
	bindsComparison
	bindsSum
	bindsProduct
	bindsSign
	bindsPower
)

type operator struct {
	op    opcode
	binds precedence
}

// These two tables are the whitelist: nothing else can be compiled.
var (
	prefixOperators = map[string]operator{
		"not": {opNot, bindsNot},
		"-":   {opNegate, bindsSign},
		"+":   {opPositive, bindsSign},
	}
	infixOperators = map[string]operator{
		"or":     {opOr, bindsOr},
		"and":    {opAnd, bindsAnd},
		"==":     {opEqual, bindsComparison},
		"!=":     {opNotEqual, bindsComparison},
		"<":      {opLess, bindsComparison},
		"<=":     {opLessOrEqual, bindsComparison},
		">":      {opGreater, bindsComparison},
		">=":     {opGreaterOrEqual, bindsComparison},
		"in":     {opIn, bindsComparison},
		"not in": {opNotIn, bindsComparison},
		"+":      {opAdd, bindsSum},
		"-":      {opSubtract, bindsSum},
		"*":      {opMultiply, bindsProduct},
		"/":      {opDivide, bindsProduct},
		"//":     {opFloorDivide, bindsProduct},
		"%":      {opModulo, bindsProduct},
		"**":     {opPower, bindsPower},
	}
)

func applySign(op opcode, o operand) (operand, error) {
	if !o.numeric() {
		return operand{}, misfit("cannot put a sign before %s", o.kind)
	}
	if op == opNegate {
		return numberOperand(o.number().negated()), nil
	}
	return numberOperand(o.number()), nil
}

func calculate(op opcode, n, m number) (number, error) {
	switch op {
	case opAdd:
		return n.add(m)
	case opSubtract:
		return n.add(m.negated())
	case opMultiply:
		return n.multiply(m)
	case opDivide:
		return n.divide(m)
	case opFloorDivide:
		return n.floorDivide(m)
	case opModulo:
		return n.modulo(m)
	default:
		return n.power(m)
	}
}

// combine applies an arithmetic operator to operands that are not both numbers.
func combine(w *Budget, in *instruction, a, b operand) (operand, error) {
	if a.kind == kindTime || b.kind == kindTime {
		if err := w.spend(decimalSteps + comparisonSteps(a, b) + a.number().steps() + b.number().steps()); err != nil {
			return operand{}, err
		}
	}
	// Addition and repetition take their number on either side.
	subject, amount := a, b
	if a.numeric() && (in.op == opAdd || in.op == opMultiply) {
		subject, amount = b, a
	}
	switch {
	case in.op == opAdd && a.kind == b.kind && a.isSequence():
		return concatenate(w, a, b)
	case in.op == opMultiply && subject.isSequence() && amount.numeric():
		return repeat(w, subject, amount.number())
	case in.op == opAdd && subject.kind == kindTime && amount.numeric():
		return addSeconds(subject.time(), amount.number())
	case in.op == opSubtract && a.kind == kindTime && b.numeric():
		return addSeconds(a.time(), b.number().negated())
	}
	if end, start, ok := asTimes(a, b); ok && in.op == opSubtract {
		return numberResult(secondsBetween(start, end))
	}
	return operand{}, misfit("cannot apply %s to %s and %s", in.symbol, a.kind, b.kind)
}
