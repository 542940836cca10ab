package expr_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"testing"

	"github.com/agora/agora/internal/expr"
)

// FuzzEval checks that the ways to evaluate one source agree.
func FuzzEval(f *testing.F) {
	for _, source := range []string{
		affordable, "-2**-$qty // 0.3 % 7 / 1e30", "1 < $qty <= 6 not in [1, 'a', null,] or not $open",
		`min($tags) * round(2.5, 0) + "\x41\'"`, "$now - '2024-05-20' + len($offer.items.0)",
		"Hello $user:visits, $first.txt", "2024-12-25", "9**9**9",
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, eval := range []evaluator{strict, lenient} {
			result, err := eval(source, vars)
			if err != nil && !isExprError(err) {
				t.Fatalf("error of type %T: %v", err, err)
			}
			if _, err := json.Marshal(result); err != nil {
				t.Fatalf("the result is not JSON: %v", err)
			}
		}
		checkStaysData(t, source)
		want, err := strict(source, vars)
		if err != nil || len(source) >= 60 { // a longer one may pass a limit once it is wrapped
			return
		}
		// Parentheses change nothing, and they rule out dates and phone numbers.
		if got, err := lenient("("+source+")", vars); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("a Value gave %v, %v where a Program gave %v", got, err, want)
		}
		holds, _ := mustCompile(t, source).IsTrue(vars)
		if negated, err := strict("not ("+source+")", vars); negated != !holds {
			t.Fatalf("it holds: %v, and its negation is %v, %v", holds, negated, err)
		}
	})
}

func checkStaysData(t *testing.T, content string) {
	t.Helper()
	scope := expr.Vars{"said": content, "qty": 6}
	for source, want := range map[string]string{"$said": content, "Moe said: $said!": "Moe said: " + content + "!"} {
		if got, err := lenient(source, scope); got != want && len(content) < 60_000 {
			t.Fatalf("%s gave %q, %v", source, got, err)
		}
	}
}

// FuzzArithmetic compares with math/big, above all where 64 bits stop being enough.
func FuzzArithmetic(f *testing.F) {
	f.Add(int64(1), int8(-1), int64(3), int8(0))
	f.Add(int64(-1<<63), int8(0), int64(-1), int8(0))
	f.Add(int64(999_999_999_999_999_999), int8(-18), int64(-7), int8(19))
	f.Fuzz(func(t *testing.T, aDigits int64, aPower int8, bDigits int64, bPower int8) {
		a, b := fmt.Sprintf("%de%d", aDigits, aPower%25), fmt.Sprintf("%de%d", bDigits, bPower%25)
		x, y := rational(a), rational(b)
		want := map[string]*big.Rat{
			"+": new(big.Rat).Add(x, y), "-": new(big.Rat).Sub(x, y), "*": new(big.Rat).Mul(x, y),
			"<": truth(x.Cmp(y) < 0), "==": truth(x.Cmp(y) == 0),
		}
		if bDigits != 0 {
			want["/"] = new(big.Rat).Quo(x, y)
			want["//"] = new(big.Rat).SetInt(new(big.Int).Div(want["/"].Num(), want["/"].Denom()))
			want["%"] = new(big.Rat).Sub(x, new(big.Rat).Mul(y, want["//"]))
		}
		for operator, exact := range want {
			source := fmt.Sprintf("0 + ((%s) %s (%s))", a, operator, b)
			got, err := strict(source, nil)
			if err != nil || !agrees(rational(fmt.Sprint(got)), exact) {
				t.Errorf("%s gave %v, %v; want %s", source, got, err, exact.FloatString(60))
			}
		}
	})
}

func rational(number string) *big.Rat {
	r, _ := new(big.Rat).SetString(number)
	return r
}

func truth(holds bool) *big.Rat {
	if holds {
		return big.NewRat(1, 1)
	}
	return new(big.Rat)
}

// agrees allows a difference only in the 28th digit of a fraction that never ends.
func agrees(got, want *big.Rat) bool {
	if _, ends := want.FloatPrec(); ends {
		return got.Cmp(want) == 0
	}
	relative := new(big.Rat).Quo(new(big.Rat).Sub(got, want), want)
	return relative.Abs(relative).Cmp(rational("5e-28")) <= 0
}
