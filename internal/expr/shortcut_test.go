package expr

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"
)

// coefficients crowd around zero and around the powers of ten, where numbers stop being small.
var coefficients = rapid.OneOf(rapid.Int64Range(-3, 3), rapid.Int64Range(-999, 999),
	rapid.Custom(func(t *rapid.T) int64 {
		near := rapid.SampledFrom([]int64{1e9, 1e15, 1e17, 5e17, smallBound, math.MaxInt64}).Draw(t, "near")
		return (near + rapid.Int64Range(-1, 1).Draw(t, "off")) * rapid.SampledFrom([]int64{1, -1}).Draw(t, "sign")
	}))

var heldValues = rapid.Custom(func(t *rapid.T) any {
	coef := coefficients.Draw(t, "coefficient")
	d := decimal.New(coef, -rapid.SampledFrom([]int32{0, 0, 1, 2, 2, 6, 7, 9, 10, 18, 19}).Draw(t, "scale"))
	other := rapid.SampledFrom([]any{
		true, false, nil, "", "2", []any{1}, math.NaN(), math.Inf(1), json.Number("1e2"), json.Number("-"),
	})
	return rapid.SampledFrom([]any{
		int(coef), coef, d, d.InexactFloat64(), json.Number(d.String()), other.Draw(t, "other"),
	}).Draw(t, "held")
})

func sources(depth int) *rapid.Generator[string] {
	leaves := rapid.SampledFrom(
		strings.Fields("$a $b $c $a $b $c $o.a 0 1 2.50 0.000000001 999999999999999999 true false $unknown"))
	if depth == 0 {
		return leaves
	}
	inner := sources(depth - 1)
	return rapid.OneOf(leaves, rapid.Custom(func(t *rapid.T) string {
		source := rapid.SampledFrom([]string{"", "", "-", "+", "not "}).Draw(t, "prefix") + inner.Draw(t, "first")
		for range rapid.IntRange(1, 2).Draw(t, "operators") {
			source += " " + rapid.SampledFrom(slices.Sorted(maps.Keys(infixOperators))).Draw(t, "infix") + " " +
				inner.Draw(t, "next")
		}
		return "(" + source + ")"
	}))
}

// checkShortcut reports whether the shortcut gave an answer.
func checkShortcut(t *testing.T, source string, s Vars) bool {
	t.Helper()
	program, err := Compile(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	if !program.scalars {
		return false
	}
	got := shortcut(program.code, s)
	if want := scalarOf(run(new(Budget), program.code, s)); got.valid() && got != want {
		t.Fatalf("%s with %#v: the shortcut gave %+v, and run %+v", source, s, got, want)
	}
	return got.valid()
}

func TestShortcutAgreesWithRun(t *testing.T) {
	const seeds = 20_000
	answered, generators := 0, []*rapid.Generator[string]{sources(1), sources(1), sources(2), sources(3)}
	for seed := range seeds {
		s := Vars{"a": heldValues.Example(3 * seed), "b": heldValues.Example(3*seed + 1), "c": heldValues.Example(3*seed + 2)}
		s["o"] = map[string]any{"a": s["c"]}
		if checkShortcut(t, generators[seed%len(generators)].Example(seed), s) {
			answered++
		}
	}
	if answered < seeds/3 {
		t.Errorf("the shortcut answered only %d of %d", answered, seeds)
	}
}

func TestShortcutAgreesWithRunAtTheEdgesOfSmallNumbers(t *testing.T) {
	var edges []any
	for _, coef := range []int64{0, 1, 7, 1e9, smallBound / 2, smallBound - 1, smallBound} {
		edges = append(edges, int(coef), int(-coef), float64(coef), decimal.New(coef, -1), decimal.New(-coef, -9),
			decimal.New(coef, -smallDigits))
	}
	for operator := range infixOperators {
		for _, a := range edges {
			for _, b := range edges {
				checkShortcut(t, "$a "+operator+" $b", Vars{"a": a, "b": b})
			}
		}
	}
}

func TestShortcutLeavesADeepStackToRun(t *testing.T) {
	for operands, source := 1, "1"; operands <= 2*shortcutDepth; operands, source = operands+1,
		fmt.Sprintf("1 + (%s)", source) {
		if answered := checkShortcut(t, source, nil); answered != (operands <= shortcutDepth) {
			t.Errorf("%s: answered is %v", source, answered)
		}
		program, _ := Compile(source)
		if got, err := program.Eval(nil); got != json.Number(strconv.Itoa(operands)) {
			t.Errorf("%s: got %v, %v", source, got, err)
		}
	}
}
