package expr

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/shopspring/decimal"
)

type kind uint8

const (
	kindNull kind = iota
	kindBool
	kindNumber
	kindText
	kindTime
	kindList
	kindObject
)

// String names the kind as an error message would.
func (k kind) String() string {
	return [...]string{"null", "a boolean", "a number", "text", "a time", "a list", "an object"}[k]
}

// operand is a value during evaluation. Booleans and small numbers lie in it
// directly, so they cost no allocation. A list or object holds Go values, which
// become operands only when they are used.
type operand struct {
	kind  kind
	scale int32
	coef  int64
	ref   any // *decimal.Decimal, string, time.Time, []any or map[string]any
}

func boolOperand(b bool) operand {
	if b {
		return operand{kind: kindBool, coef: 1}
	}
	return operand{kind: kindBool}
}

func numberOperand(n number) operand {
	return operand{kind: kindNumber, scale: n.scale, coef: n.coef, ref: n.big}
}

func numberResult(n number, err error) (operand, error) { return numberOperand(n), err }

func textOperand(s string) operand    { return operand{kind: kindText, ref: s} }
func listOperand(items []any) operand { return operand{kind: kindList, ref: items} }

func operandOf(held any) (operand, error) {
	switch v := held.(type) {
	case nil:
		return operand{}, nil
	case operand:
		return v, nil
	case bool:
		return boolOperand(v), nil
	case int:
		return numberOperand(numberFromInt(int64(v))), nil
	case int64:
		return numberOperand(numberFromInt(v)), nil
	case float64:
		return numberResult(numberFromFloat(v))
	case json.Number:
		return numberResult(parseNumber(string(v)))
	case decimal.Decimal:
		return numberResult(numberFromDecimal(v))
	case string:
		return operand{kind: kindText, ref: held}, nil
	case time.Time:
		return operand{kind: kindTime, ref: held}, nil
	case []any:
		return operand{kind: kindList, ref: held}, nil
	case []string:
		return listOperand(boxed(v)), nil
	case map[string]any:
		return operand{kind: kindObject, ref: held}, nil
	}
	return operand{}, fmt.Errorf("cannot use a Go value of type %T", held)
}

func boxed[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// numeric includes booleans, which count as 0 and 1 as in Python.
func (o operand) numeric() bool { return o.kind == kindNumber || o.kind == kindBool }

func (o operand) number() number {
	big, _ := o.ref.(*decimal.Decimal)
	return number{coef: o.coef, scale: o.scale, big: big}
}

func (o operand) text() string {
	text, _ := o.ref.(string)
	return text
}

func (o operand) time() time.Time {
	t, _ := o.ref.(time.Time)
	return t
}

func (o operand) list() []any {
	list, _ := o.ref.([]any)
	return list
}

func (o operand) object() map[string]any {
	object, _ := o.ref.(map[string]any)
	return object
}

func (o operand) truthy() bool {
	switch o.kind {
	case kindBool:
		return o.coef != 0
	case kindNumber:
		return o.number().sign() != 0
	case kindText:
		return o.text() != ""
	case kindList:
		return len(o.list()) > 0
	case kindObject:
		return len(o.object()) > 0
	}
	return o.kind == kindTime
}
