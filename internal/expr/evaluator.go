package expr

import (
	"errors"
	"slices"
)

// instruction is one step of an expression in postfix order.
type instruction struct {
	op         opcode
	comparison opcode    // opChain
	target     int       // opAnd, opOr, opChain: where to go on once the answer is known
	count      int       // opList, opCall: operands to take
	constant   operand   // opConstant
	variable   *variable // opVariable
	function   *function // opCall
	column     int
	symbol     string
}

var errNotCompiled = errors.New("no expression was given")

// run trusts the parser that every instruction finds its operands on the stack.
// Jumps lead only forward, so it always ends.
func run(w *Budget, code []instruction, s Scope) (operand, error) {
	if len(code) == 0 {
		return operand{}, errNotCompiled
	}
	if err := w.spend(len(code)); err != nil {
		return operand{}, err
	}
	stack := make([]operand, 0, 8) // enough for most expressions to stay off the heap
	for next := 0; next < len(code); {
		in, top := &code[next], len(stack)-1
		next++
		var result operand
		var err error
		switch in.op {
		case opConstant:
			result = in.constant
		case opVariable:
			result, err = in.variable.read(w, s)
		case opAnd, opOr:
			if stack[top].truthy() == (in.op == opOr) {
				next = in.target
			} else {
				stack = stack[:top]
			}
			continue
		case opChain:
			var held bool
			held, err = compareBy(w, in.comparison, stack[top-1], stack[top])
			result, stack = stack[top], stack[:top-1]
			if !held {
				result, next = boolOperand(false), in.target
			}
		case opList, opCall:
			first := len(stack) - in.count
			result, err = in.gather(w, stack[first:])
			stack = stack[:first]
		case opNot:
			result, stack = boolOperand(!stack[top].truthy()), stack[:top]
		case opNegate, opPositive:
			result, err = applySign(in.op, stack[top])
			stack = stack[:top]
		default:
			result, err = in.applyInfix(w, stack[top-1], stack[top])
			stack = stack[:top-1]
		}
		if err != nil {
			return operand{}, atColumn(in.column, err)
		}
		stack = append(stack, result)
	}
	return stack[0], nil
}

func (in *instruction) gather(w *Budget, operands []operand) (operand, error) {
	if in.op == opList {
		return buildList(w, operands)
	}
	// Without the copy, the indirect call would move every stack to the heap.
	return in.function.apply(w, slices.Clone(operands))
}

func (in *instruction) applyInfix(w *Budget, a, b operand) (operand, error) {
	switch {
	case in.op.isComparison():
		held, err := compareBy(w, in.op, a, b)
		return boolOperand(held), err
	case a.numeric() && b.numeric():
		return w.calculate(in.op, a.number(), b.number())
	}
	return combine(w, in, a, b)
}
