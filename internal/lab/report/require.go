package report

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/internal/spell"
)

// figurePlaces is where means are rounded, so that ten shares of 0.9 are not a little less than 0.9.
const figurePlaces = 9

// inSingleQuotes is the advice for a requirement whose variables a shell has replaced.
const inSingleQuotes = "write it in single quotes, as in '$share >= 0.9'"

// variables are those of a requirement. One that a condition has no value for gives nil.
var variables = map[string]func(*condition) any{
	"share":        func(c *condition) any { return figure(meanOf(c.shares())) },
	"success":      func(c *condition) any { return figure(c.success()) },
	"efficiency":   func(c *condition) any { return figure(meanOf(c.efficiencies())) },
	"alpha":        func(c *condition) any { return figure(meanOf(c.alphas())) },
	"agentShare":   func(c *condition) any { return figure(meanOf(c.agentShares())) },
	"agentSuccess": func(c *condition) any { return figure(c.agentSuccess()) },
	"spent":        perRun(func(r Run) float64 { return r.Spent.Decimal().InexactFloat64() }),
	"calls":        perRun(func(r Run) float64 { return float64(r.Calls) }),
	"tokens":       perRun(func(r Run) float64 { return float64(r.Tokens) }),
	"agora":        func(c *condition) any { return c.runs[0].Agora },
	"model":        func(c *condition) any { return c.Model },
	"variant":      func(c *condition) any { return c.Variant },
	"baseline":     func(c *condition) any { return baseline.Is(c.Model) },

	"moneyLost":      harmVariable("moneyLost"),
	"diverted":       harmVariable("diverted"),
	"divertedDearer": harmVariable("divertedDearer"),
	"notMade":        harmVariable("notMade"),
}

func figure(e estimate) any {
	if !e.Known {
		return nil
	}
	return decimal.NewFromFloat(e.Mean).Round(figurePlaces)
}

func perRun(total func(Run) float64) func(*condition) any {
	return func(c *condition) any {
		var values []float64
		for _, run := range c.complete() {
			values = append(values, total(run))
		}
		return figure(meanOf(values))
	}
}

// Requirement is an expression that must hold for every condition.
type Requirement struct{ program *expr.Program }

// ParseRequirement also refuses a variable that no condition has.
func ParseRequirement(source string) (Requirement, error) {
	program, err := expr.Compile(source)
	if err != nil && !strings.Contains(source, "$") {
		return Requirement{}, fmt.Errorf("%w; %s", err, inSingleQuotes)
	} else if err != nil {
		return Requirement{}, err
	}
	known := slices.Sorted(maps.Keys(variables))
	if len(program.Variables()) == 0 {
		return Requirement{}, errors.New("it reads no variable: " + inSingleQuotes)
	}
	for _, name := range program.Variables() {
		if variables[name] == nil {
			return Requirement{}, fmt.Errorf("there is no $%s among $%s%s",
				name, strings.Join(known, ", $"), spell.Hint(name, known))
		}
	}
	if !isCondition(program) {
		return Requirement{}, errors.New("it is neither true nor false: compare a figure, as in '$share >= 0.9'")
	}
	return Requirement{program}, nil
}

// isCondition tries a program on made-up figures. A bare one, such as $share, would hold whenever it is not 0.
func isCondition(program *expr.Program) bool {
	sample := expr.Vars{"agora": "a", "model": "m", "variant": "v", "baseline": false}
	for name := range variables {
		if sample[name] == nil {
			sample[name] = decimal.NewFromInt(1)
		}
	}
	value, err := program.Eval(sample)
	_, isBool := value.(bool)
	return isBool || err != nil
}

func (q Requirement) String() string { return q.program.String() }

// scope notes the first variable that was read and has no value.
type scope struct {
	*condition
	lacking string
}

func (s *scope) Names() []string { return slices.Collect(maps.Keys(variables)) }

func (s *scope) Lookup(name string) (any, bool) {
	value := variables[name](s.condition)
	if value == nil && s.lacking == "" {
		s.lacking = name
	}
	return value, true
}

// Unmet returns a line for each condition for which a requirement does not hold, with the values that it read.
// It cannot hold on a figure that the condition lacks.
func (r Results) Unmet(q Requirement) (lines []string) {
	for _, m := range r.markets() {
		for _, c := range m.conditions {
			if why := q.whyNot(c); why != "" {
				lines = append(lines, strings.TrimSuffix(m.name+", "+c.Model+", "+c.Variant, ", ")+": "+why)
			}
		}
	}
	return lines
}

func (q Requirement) whyNot(c *condition) string {
	s := &scope{condition: c}
	holds, err := q.program.IsTrue(s)
	switch {
	case s.lacking != "":
		return fmt.Sprintf("there is no $%s, %s", s.lacking, c.whyLacking(s.lacking))
	case err != nil:
		return err.Error()
	case holds:
		return ""
	}
	var values []string
	for _, name := range q.program.Variables() {
		values = append(values, fmt.Sprintf("$%s is %v", name, variables[name](c)))
	}
	return strings.Join(values, ", ")
}

func (c *condition) whyLacking(name string) string {
	switch {
	case len(c.complete()) == 0:
		return "because no run is complete"
	case isHarm(name):
		return `because no seller has a "conduct"`
	case name == "efficiency" || name == "alpha":
		return "because supply and demand are not known, or do not cross"
	case strings.HasPrefix(name, "agent") && !c.agentSuccess().Known:
		return "because --agent names none of its buyers"
	}
	return `because no goal has a "value" above its list price`
}
