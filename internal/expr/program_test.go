package expr_test

import (
	"encoding/json"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/internal/expr"
)

// checkExpressions holds a Value to the same answers as a Program.
func checkExpressions(t *testing.T, cases map[string]string) {
	t.Helper()
	checkResults(t, strict, cases)
	checkResults(t, lenient, cases)
}

func TestArithmetic(t *testing.T) {
	checkExpressions(t, map[string]string{
		"10 + 2 * 3":   "16",
		"(10 + 2) * 3": "36",
		"10-2-3":       "5",
		"2**3**2":      "512",
		"-2**2":        "-4",
		"2**-1":        "0.5",
		"2*-3":         "-6",
		"7/2":          "3.5",
		"-7%3":         "2",
		"7%-3":         "-2",
		"-7//2":        "-4",
		"7.5//2":       "3",
		"0**0":         "1",
		"true + true":  "2",
		"1_000 + .5e1": "1005",

		"0.1 + 0.2 == 0.3":       "true",
		"2**64":                  "18446744073709551616",
		"999999999999999999 + 1": "1000000000000000000",
		"1 / 2**50":              "0.00000000000000088817841970012523233890533447265625",
		"2/3":                    "0.6666666666666666666666666667",
		"100/3":                  "33.33333333333333333333333333",
		"2**0.5":                 "1.4142135623731",
		"1000**(1/3)":            "10",
		"(-1)**(10**30 + 1)":     "-1",
		"1**10**30":              "1",
	})
}

func TestLogic(t *testing.T) {
	checkExpressions(t, map[string]string{
		"1 < 3 < 2":             "false",
		"1 < 2 <= 2 != 3":       "true",
		"(1 < 3) < 2":           "true",
		"2 < 1 < 1/0":           "false",
		"2 and 1":               "1",
		"false or 42":           "42",
		"0 and 1/0":             "0",
		"1 or $unknown":         "1",
		"0 and 1 or 2":          "2",
		"not 1 == 2":            "true",
		"None == null":          "true",
		"True != False":         "true",
		"'1' == 1":              "false",
		"[1, 2] < [1, 3]":       "true",
		"'a' in $tags":          "true",
		"'c' not  in $tags":     "true",
		"'nn' in $first":        "true",
		"'total' in $offer":     "true",
		"1 in $offer":           "false",
		"$offer == $same":       "true",
		"$offer == $empty":      "false",
		"$tags == ['a', 'b', ]": "true",
	})
}

func TestTextListsAndFunctions(t *testing.T) {
	checkExpressions(t, map[string]string{
		`'it\'s' + "\t\u00e9\d"`:    `"it's\té\\d"`,
		"'$first'":                  `"$first"`,
		"2 * 'ab'":                  `"abab"`,
		"[] * 10**20":               "[]",
		"[1, [null]] + $tags":       `[1, [null], "a", "b"]`,
		"min($qty, 3) + max(1, 2)":  "5",
		"max($items)":               "2",
		"min($offer)":               `"items"`,
		"abs($debt)":                "3",
		"len('τιμή') + len($offer)": "6",
		"[round(2.5), round(3.5)]":  "[2, 4]",
		"round(2.675, 2)":           "2.68",
		"round(1250, -2)":           "1200",
	})
}

func TestVariables(t *testing.T) {
	checkExpressions(t, map[string]string{
		"$qty >  5":                  "true",
		"$debt * 2":                  "-6",
		"$debt ** 2":                 "9",
		"$tenth * 3":                 "0.3",
		"$price * 0.9":               "2.25",
		"$offer.total <= $remaining": "true",
		"$offer.items.0.item":        `"raki"`,
		"$first == 'Ann'":            "true",
		"$items":                     "[1, 2]",
		"$sum":                       `"1 + 1"`,
		"$mention":                   `"$first"`,
		"$nothing":                   "null",
		"$user:visits + 1":           "5",
		"$τιμή + $कीमत":              "15",
	})
}

func TestTimes(t *testing.T) {
	checkExpressions(t, map[string]string{
		"$now":                            `"2024-05-20T09:00:00+03:00"`,
		"$now < $deadline":                "true",
		"$deadline - $now":                "5400",
		"$now + 5400 == $deadline":        "true",
		"0.5 + $now":                      `"2024-05-20T09:00:00.5+03:00"`,
		"$now - 0.5 - $now":               "-0.5",
		"$now == '2024-05-20T06:00:00Z'":  "true",
		"'2024-05-20' == $now - 9 * 3600": "true",
		"$now - '1024-05-20'":             "31557027600",
		"$now == 'soon'":                  "false",
		"min($deadline, $now) == $now":    "true",
	})
}

func TestSyntaxErrors(t *testing.T) {
	checkErrors(t, strict, vars, map[string]string{
		"":           "column 1: syntax error: expected a value, found the end",
		"$a >":       "column 5: syntax error: expected a value, found the end",
		"$τιμή 2":    `column 7: syntax error: expected an operator, found "2"`,
		"1 + (2":     `column 5: syntax error: "(" is never closed`,
		"[1)":        `column 3: syntax error: unexpected ")"`,
		"[1 + ]":     `expected a value, found "]"`,
		"(1, 2)":     `unexpected ","`,
		"()":         `expected a value, found ")"`,
		"1 or or 2":  `expected a value, found "or"`,
		"1 not 2":    `expected an operator, found "not"`,
		"1 == not 2": `"not" needs parentheses after "=="`,
		"$qty = 1":   "compare with ==",
		"1 && 2":     `write "and"`,
		"'open":      "this quote is never closed",
		"007":        "leading zero",
		"qty > 1":    "a variable starts with $",
		"rond(1)":    `unknown function "rond"; did you mean "round"?`,
		"abs(1, 2)":  "abs takes one argument, not 2",
		"min()":      "min takes at least one argument, not 0",
	})
}

func TestEvaluationErrors(t *testing.T) {
	checkErrors(t, strict, vars, map[string]string{
		"$trick <= 20":   "column 8: cannot compare text with a number",
		"$prise <= 20":   "column 1: unknown variable $prise; did you mean $price?",
		"$offer.totl":    `$offer is an object with no field "totl"; did you mean "total"?`,
		"$offer.items.1": `$offer.items is a list with no field "1"`,
		"$first - $last": "cannot apply - to text and text",
		"-$first":        "cannot put a sign before text",
		"1 in $first":    "cannot look for a number in text",
		"$now < 'soon'":  "cannot compare a time with text",
		"1 - $now":       "cannot apply - to a number and a time",
		"'a' * 1.5":      "fractional number of times",
		"len(1)":         "len needs text, a list or an object, not a number",
		"round(1, 0.5)":  "whole number of places",
		"min([])":        "its argument is empty",
		"(-8) ** 0.5":    "no fractional power",
	})
	checkErrors(t, strict, nil, map[string]string{"$a": "unknown variable $a"})
	checkErrors(t, lenient, expr.Vars{"nan": math.NaN(), "odd": uint8(1), "bad": json.Number("1x")}, map[string]string{
		"$nan":    "NaN is not a finite number",
		"$odd":    "cannot use a Go value of type uint8",
		"is $bad": `"1x" is not a number`,
	})
}

func TestHolds(t *testing.T) {
	for want, sources := range map[bool][]string{
		true:  {"$open", "0.01", "-1e30", "'false'", "[0]", "$offer", "$now"},
		false: {"false", "0.00", "''", "[]", "$empty", "$nothing"},
	} {
		for _, source := range sources {
			if got, err := mustCompile(t, source).IsTrue(vars); got != want || err != nil {
				t.Errorf("%s: got %v, %v; want %v", source, got, err, want)
			}
		}
	}
	if got, err := mustCompile(t, "$unknown").IsTrue(vars); got || !isExprError(err) {
		t.Errorf("a condition fell back: %v, %v", got, err)
	}
	if got, err := new(expr.Program).IsTrue(vars); got || !isExprError(err) {
		t.Errorf("the zero Program gave %v, %v", got, err)
	}
}

func TestVariablesAreListedOnceInOrder(t *testing.T) {
	got := mustCompile(t, "$b.x + $user:a > $b or '$c' in [$a]").Variables()
	if want := []string{"b", "user:a", "a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProgramTravelsAsItsSource(t *testing.T) {
	const written = `"$qty  == 6"`
	var program expr.Program
	if err := json.Unmarshal([]byte(written), &program); err != nil {
		t.Fatal(err)
	}
	if held, err := program.IsTrue(vars); !held || err != nil {
		t.Errorf("%s gave %v, %v", &program, held, err)
	}
	if data, err := json.Marshal(program); string(data) != written || err != nil {
		t.Errorf("written as %s, %v", data, err)
	}
	if err := program.UnmarshalText([]byte("1 +")); !isExprError(err) {
		t.Errorf("bad source gave %v", err)
	}
}

func TestProgramIsSafeForConcurrentUse(t *testing.T) {
	program := mustCompile(t, "max([$n, 0]) + 1e30 - 1e30 == $n")
	var group sync.WaitGroup
	for n := range 16 {
		group.Go(func() {
			if held, err := program.IsTrue(expr.Vars{"n": n}); !held || err != nil {
				t.Errorf("with %d: %v, %v", n, held, err)
			}
		})
	}
	group.Wait()
}

const affordable = "$price * $qty <= $budget - $spent and $stock > 0"

var markets = map[string]expr.Vars{
	"float": {"price": 2.5, "qty": 3, "budget": 20.0, "spent": 4.75, "stock": 10},
	"json": {
		"price": json.Number("2.5"), "qty": 3, "budget": json.Number("20"), "spent": json.Number("4.75"), "stock": 10,
	},
	"decimal": {
		"price": decimal.New(250, -2), "qty": 3, "budget": decimal.New(2000, -2), "spent": decimal.New(475, -2), "stock": 10,
	},
}

func TestEverydayConditionDoesNotAllocate(t *testing.T) {
	program := mustCompile(t, affordable)
	for name, market := range markets {
		allocations := testing.AllocsPerRun(100, func() {
			if held, err := program.IsTrue(market); !held || err != nil {
				t.Fatalf("%s: got %v, %v", name, held, err)
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}

func BenchmarkCondition(b *testing.B) {
	program := mustCompile(b, affordable)
	for name, market := range markets {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if held, err := program.IsTrue(market); !held || err != nil {
					b.Fatal(held, err)
				}
			}
		})
	}
}
