package expr

// scalar is a boolean or a small number. Unlike an operand it holds no pointer, so
// it is cheap to move. The zero scalar stands for any other value, and for an error.
type scalar struct {
	coef  int64
	scale int32
	kind  kind
}

func boolScalar(b bool) scalar {
	if b {
		return scalar{coef: 1, kind: kindBool}
	}
	return scalar{kind: kindBool}
}

func numberScalar(coef int64, scale int32, ok bool) scalar {
	if !ok {
		return scalar{}
	}
	return scalar{coef, scale, kindNumber}
}

func scalarOf(o operand, err error) scalar {
	if err != nil || !o.numeric() || o.number().big != nil {
		return scalar{}
	}
	return scalar{o.coef, o.scale, o.kind}
}

func (x scalar) valid() bool      { return x.kind != kindNull }
func (x scalar) truthy() bool     { return x.coef != 0 }
func (x scalar) number() number   { return number{coef: x.coef, scale: x.scale} }
func (x scalar) operand() operand { return operand{kind: x.kind, scale: x.scale, coef: x.coef} }

func (x scalar) applyPrefix(op opcode) scalar {
	if op == opNot {
		return boolScalar(!x.truthy())
	}
	return scalarOf(applySign(op, x.operand()))
}

func (x scalar) applyInfix(op opcode, y scalar) scalar {
	switch op {
	case opMultiply:
		coef, ok := smallProduct(x.coef, y.coef)
		return numberScalar(coef, x.scale+y.scale, ok && x.scale+y.scale <= smallDigits)
	case opDivide, opFloorDivide, opModulo:
		return scalarOf(numberResult(calculate(op, x.number(), y.number())))
	}
	a, b, scale, ok := x.coef, y.coef, max(x.scale, y.scale), true
	if x.scale < scale {
		a, ok = smallProduct(a, powersOfTen[scale-x.scale])
	} else if y.scale < scale {
		b, ok = smallProduct(b, powersOfTen[scale-y.scale])
	}
	if !ok {
		return scalar{}
	}
	switch op {
	case opAdd:
		return numberScalar(a+b, scale, isSmall(a+b))
	case opSubtract:
		return numberScalar(a-b, scale, isSmall(a-b))
	case opEqual:
		return boolScalar(a == b)
	case opNotEqual:
		return boolScalar(a != b)
	case opLess:
		return boolScalar(a < b)
	case opLessOrEqual:
		return boolScalar(a <= b)
	case opGreater:
		return boolScalar(a > b)
	case opGreaterOrEqual:
		return boolScalar(a >= b)
	}
	return scalar{}
}
