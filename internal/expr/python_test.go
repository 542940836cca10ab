package expr_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// generator writes sources that are valid in both languages or in neither.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// number favours the edges of the int64 fast path and ties in rounding.
func (g generator) number() string {
	if g.IntN(4) == 0 {
		return fmt.Sprintf("%de-%d", g.Int64()>>g.IntN(63), g.IntN(22))
	}
	return g.pick("0", "1", "2", "3", "7", "10", "250", "0.5", "2.5", "0.125", "19.99", "1e18", "1e-18",
		"999999999999999999", "9223372036854775807", "123456789012345678901234.5", "True", "False")
}

func (g generator) arithmetic(depth int) string {
	if depth == 0 {
		return g.number()
	}
	a, b := g.arithmetic(depth-1), g.arithmetic(g.IntN(depth))
	switch g.IntN(10) {
	case 0:
		return g.pick("-", "+") + a
	case 1:
		return g.pick("", "abs", "round") + "(" + a + ")"
	case 2:
		return fmt.Sprintf("round(%s, %d)", a, g.IntN(8)-3)
	case 3:
		return g.pick("min", "max") + "(" + a + ", " + b + ")"
	case 4:
		return g.pick(g.number(), "("+a+")") + " ** " + g.pick("0", "2", "3", "-1", "-2", "2 ** 2", "-1 ** 2")
	}
	return a + g.pick(" + ", " - ", " * ", " / ", " // ", " % ") + b
}

// mixed leaves out %, which formats text in Python, and keeps repetitions small.
func (g generator) mixed(depth int) string {
	if depth == 0 {
		return g.pick("0", "1", "2", "0.5", "-1", "True", "False", "None", "''", "'a'", `"ab"`, "'é'", "[]",
			"[1, 2]", "['a']")
	}
	a, b := g.mixed(depth-1), g.mixed(g.IntN(depth))
	switch g.IntN(10) {
	case 0:
		return g.pick("not ", "not ", "-") + a
	case 1:
		return g.pick("", "", "len", "min", "max", "abs", "round") + "(" + a + ")"
	case 2:
		return g.pick("", "min", "max") + "([" + a + ", " + b + "])"
	case 3, 4, 5:
		return a + g.pick(" and ", " or ") + b
	}
	return a + g.pick(" == ", " != ", " < ", " <= ", " > ", " >= ", " in ", " not in ", " + ", " - ", " * ") + b
}

func askPython(t *testing.T, sources []string) []string {
	t.Helper()
	python, err := exec.LookPath("python3")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI needs python3 to compare answers with")
	}
	if err != nil {
		t.Skip("install python3 to compare answers with it")
	}
	command := exec.CommandContext(t.Context(), python, "-X", "utf8", "-W", "ignore", "testdata/oracle.py")
	command.Stdin = strings.NewReader(strings.Join(sources, "\n"))
	command.Stderr = t.Output()
	output, err := command.Output()
	answers := strings.Split(strings.TrimSpace(string(output)), "\n")
	if err != nil || len(answers) != len(sources) {
		t.Fatalf("python3 gave %d of %d answers: %v", len(answers), len(sources), err)
	}
	return answers
}

func TestAnswersMatchPython(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	var sources []string
	for range 5000 {
		sources = append(sources, g.arithmetic(1+g.IntN(3)), g.mixed(1+g.IntN(3)))
	}
	results := 0
	for i, line := range askPython(t, sources) {
		want, answered := decode(t, line).(map[string]any)["result"]
		got, err := strict(sources[i], nil)
		if answered != (err == nil) || !cmp.Equal(got, want) {
			t.Errorf("%s\n got %v, %v\nwant %s", sources[i], got, err, line)
		}
		if answered {
			results++
		}
	}
	if results < len(sources)/2 {
		t.Errorf("only %d of %d sources had a result to compare", results, len(sources))
	}
}
