package expr_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agora/agora/internal/expr"
)

var large = sync.OnceValue(func() expr.Vars {
	list, object := make([]any, 400_000), map[string]any{}
	for i := range list {
		list[i] = json.Number(fmt.Sprint(i))
	}
	for i := range 20_000 {
		object[fmt.Sprint("key", i)] = i
	}
	repeated := func(item any) []any { return slices.Repeat([]any{item}, 100_000) }
	return expr.Vars{
		"list": list, "object": object, "text": strings.Repeat("a", 1<<20), "names": make([]string, 100_000), "now": now,
		"longs": repeated(json.Number(strings.Repeat("7", 1000))), "powers": repeated(json.Number("1e999")),
		"floats": repeated(1.2345678e-300), "words": repeated("not a time"),
		"big": json.Number(strings.Repeat("7", 900) + "." + strings.Repeat("3", 900)),
		"one": json.Number("1." + strings.Repeat("0", 1900)),
	}
})

// heavy has a term for each kind of work that grows with its operands.
var heavy = map[string]string{
	"in a list":      "(-1 in $list)",
	"equal lists":    "($list == $list)",
	"ordered lists":  "($list < $list)",
	"max of a list":  "max($list)",
	"equal objects":  "($object == $object)",
	"min of keys":    "len(min($object))",
	"in a text":      "('ab' in $text)",
	"equal texts":    "($text == $text)",
	"length of text": "len($text)",
	"max of a text":  "len(max($text))",
	"Go strings":     "len($names)",
	"long numbers":   "(1 in $longs)",
	"exponents":      "(1 in $powers)",
	"floats":         "(1 in $floats)",
	"text as a time": "($now in $words)",
	"division":       "($big/($big+1)>1)",
	"power":          "(7**999%3)",
	"rounding":       "round(1,999)",
	"trailing zeros": "$one",
	"building":       "len([0]*9999)",
}

// often repeats a term as often as the limit on length allows.
func often(term string) string { return strings.Repeat(term+"+", 4000/(len(term)+1)) + "0" }

func TestWorkPastTheLimitIsRefused(t *testing.T) {
	for _, term := range heavy {
		want := map[string]string{often(term): "too much work: the limit is 1000000 steps"}
		checkErrors(t, strict, large(), want)
		checkErrors(t, lenient, large(), want)
	}
}

func TestLargeValuesCanBeUsedWithinTheLimit(t *testing.T) {
	for _, source := range []string{
		"399999 in $list and -1 not in $list", "max($list) == 399999", "$list == $list", "$object == $object",
		"'b' not in $text", "len($text) > 1e6", often("len($list)"), often("('key7' in $object)"), "$list",
	} {
		if _, err := strict(source, large()); err != nil {
			t.Errorf("%.60s: %v", source, err)
		}
	}
}

type sharedScope struct {
	expr.Vars
	budget *expr.Budget
}

func (s sharedScope) Budget() *expr.Budget { return s.budget }

func TestEvaluationsCanShareOneBudget(t *testing.T) {
	program, shared := mustCompile(t, "-1 in $list"), sharedScope{large(), new(expr.Budget)}
	for i := 1; i <= 3; i++ {
		if _, err := program.IsTrue(large()); err != nil {
			t.Errorf("evaluation %d with a budget of its own: %v", i, err)
		}
		if _, err := program.IsTrue(shared); (err != nil) != (i == 3) {
			t.Errorf("evaluation %d with the shared budget: %v", i, err)
		}
	}
}

func TestAMissingFieldOfAHugeObjectStillFallsBackToText(t *testing.T) {
	if got, err := lenient("$object.kei7", large()); got != "$object.kei7" || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

// BenchmarkHeavy shows how long each kind of work runs before it is refused.
func BenchmarkHeavy(b *testing.B) {
	for name, term := range heavy {
		program, scope := mustCompile(b, often(term)), large()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = program.IsTrue(scope)
			}
		})
	}
}
