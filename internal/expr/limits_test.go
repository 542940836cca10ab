package expr_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/internal/expr"
)

func nested(open, core, closer string, depth int) string {
	return strings.Repeat(open, depth) + core + strings.Repeat(closer, depth)
}

func TestLimitsAdmitWhatTheyState(t *testing.T) {
	checkExpressions(t, map[string]string{
		nested("(", "1", ")", 64):          "1",
		nested("[", "1", "]", 64):          nested("[", "1", "]", 64),
		strings.Repeat("1+", 2047) + "10":  "2057",
		strings.Repeat("-", 4094) + "1":    "1",
		strings.Repeat("9", 1000) + " > 0": "true",
		"10**999 == 1e999":                 "true",
		"0.1**1000 == 1e-1000":             "true",
		"len('a' * 65536)":                 "65536",
		"len([0] * 10000)":                 "10000",
	})
}

func TestHugeInputsAreRefused(t *testing.T) {
	cycle := []any{nil}
	cycle[0] = cycle
	huge := expr.Vars{
		"json":    json.Number("1e999999999"),
		"digits":  json.Number(strings.Repeat("9", 1_000_000)),
		"decimal": decimal.New(1, math.MaxInt32),
		"tiny":    decimal.New(1, math.MinInt32),
		"text":    strings.Repeat("a", 40_000),
		"cycle":   cycle,
		"now":     now,
	}
	for want, sources := range map[string][]string{
		"number too large": {
			"9**9**9", "10**1000", "1e1000", "1e-1001", "1e999999999", "1e99999999999999999999", "1e999 * 10",
			"0.5**10**9", "2**-10**9", "1.0001**10**30", "2**5000.5", "round(1, 10**9)", "round(1, -10**9)",
			"$json", "$digits + 1", "$decimal > 1", "$tiny > 1",
		},
		"text too long": {"'a'*10**9", "'a'*10**30", "'a'*65537", "$text + $text", "[$text] * 2", "[1e999] * 100"},
		"list too long": {"[0] * 10001", "[[0] * 5000] * 5000", "[[0] * 6000, [0] * 6000]"},
		"nested too deeply": {
			nested("(", "1", ")", 65), nested("abs(", "1", ")", 100_000), "$cycle", "$cycle == $cycle", "[$cycle]",
		},
		"expression too long": {strings.Repeat("1+", 2048) + "1", strings.Repeat("not ", 100_000) + "1"},
		"time out of range":   {"$now + 1e30", "$now - 1e11"},
	} {
		for _, source := range sources {
			checkErrors(t, strict, huge, map[string]string{source: want})
			checkErrors(t, lenient, huge, map[string]string{source: want})
		}
	}
	checkErrors(t, lenient, huge, map[string]string{"$text, $text": "text too long", "about $json": "number too large"})
	for _, name := range []string{"json", "cycle"} {
		if _, err := expr.CompileValue(huge[name]); !isExprError(err) {
			t.Errorf("CompileValue of %s gave %v", name, err)
		}
	}
}
