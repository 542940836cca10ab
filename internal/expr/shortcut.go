package expr

const (
	// shortcutDepth is the size of the shortcut's stack.
	shortcutDepth = 8
	// The shortcut pays nothing from the budget, so it takes only short programs, and values that are cheap to read.
	shortcutLength    = 128
	shortcutReadSteps = 16
)

// suitsShortcut reports whether the shortcut knows every instruction, and has room for the operands.
func suitsShortcut(code []instruction) bool {
	if len(code) > shortcutLength {
		return false
	}
	depth := 0
	for _, in := range code {
		switch {
		case in.op == opList || in.op == opCall || in.op == opPower:
			return false
		case in.op == opConstant && !scalarOf(in.constant, nil).valid():
			return false
		case in.op == opConstant || in.op == opVariable:
			depth++
			if depth > shortcutDepth {
				return false
			}
		case in.op.isInfix() || in.op == opAnd || in.op == opOr || in.op == opChain:
			depth--
		}
	}
	return true
}

// shortcut does the work of run in the usual case, where every value is a scalar. It
// gives up at the first that is not, and leaves the answer or the error to run.
func shortcut(code []instruction, s Scope) scalar {
	// The top of the stack is kept apart, so that it stays in registers.
	var top scalar
	var below [shortcutDepth]scalar
	for next, depth := 0, 0; next < len(code); {
		in := &code[next]
		next++
		switch op := in.op; {
		case op.isInfix():
			depth--
			top = below[depth].applyInfix(op, top)
		case op == opVariable:
			below[depth] = top
			depth++
			if len(in.variable.path) > 0 {
				top = scalarOf(in.variable.read(&Budget{spent: maxSteps - shortcutReadSteps}, s))
				break
			}
			held, known := s.Lookup(in.variable.name)
			if !known {
				return scalar{}
			}
			// The commonest types are spared the calls.
			switch v := held.(type) {
			case int:
				top = numberScalar(int64(v), 0, isSmall(int64(v)))
			case float64:
				top = numberScalar(smallFromFloat(v))
			default:
				if conversionSteps(held) > 0 {
					return scalar{}
				}
				top = scalarOf(operandOf(held))
			}
		case op == opConstant:
			below[depth], top = top, scalar{in.constant.coef, in.constant.scale, in.constant.kind}
			depth++
		case op == opAnd || op == opOr:
			if top.truthy() == (op == opOr) {
				next = in.target
			} else {
				depth--
				top = below[depth]
			}
			continue
		case op == opChain:
			depth--
			if held := below[depth].applyInfix(in.comparison, top); !held.truthy() {
				top, next = held, in.target
			}
		default:
			top = top.applyPrefix(op)
		}
		if !top.valid() {
			break
		}
	}
	return top
}
