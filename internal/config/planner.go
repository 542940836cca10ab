package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/mind/baseline"
)

// planners say who makes a model buyer's plans: the model itself, or the built-in buyer.
var planners = []string{"model", agent.Builtin}

const plannerPath = "buyers.planner"

// readPlanner accepts its keys on a buyer without a model too, where they do nothing, so that a grid can vary both.
func (f agentFile) readPlanner() {
	d := f.definition
	builtin := f.has("planner") && f.get("planner").choice("planner", planners...) == agent.Builtin
	confirms, _ := f.get("confirmGoals").flag()
	d.Mandate.BuiltinPlanner, d.Mandate.ConfirmGoals = builtin, confirms
	if baseline.NeedsNoModel(d.Model) || d.Remote {
		return
	}
	switch {
	case confirms && !builtin:
		f.get("confirmGoals").
			fail(`goals can be confirmed only when the built-in buyer shops for them: add "planner": "builtin"`)
	case builtin && d.Mandate.ScoreOnly && f.has("goals") && f.get("task").isBlank():
		f.get("planner").fail(`the goals are hidden under "mandate": "score", so the buyer needs a "task" to read`)
	}
}

// CheckPlanner refuses a name that is no planner's.
func CheckPlanner(name string) error {
	if !slices.Contains(planners, name) {
		return fmt.Errorf("there is no planner %s: write %s", quote(name), strings.Join(planners, " or "))
	}
	return nil
}

// SetPlanner returns the override that gives all buyers a planner.
func SetPlanner(name string) Override { return Override{plannerPath, name} }

// VaryPlanner makes the planner a factor of the grid, as the override "buyers.planner" does.
func (e *Experiment) VaryPlanner(names []string) error {
	var choices []Variant
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if err := CheckPlanner(name); err != nil {
			return err
		}
		choices = append(choices, Variant{plannerPath + "=" + name, []Override{SetPlanner(name)}})
	}
	if len(choices) == 0 {
		return nil
	}
	for _, variant := range e.Variants {
		if slices.ContainsFunc(variant.Overrides, func(o Override) bool { return o.Path == plannerPath }) {
			return fmt.Errorf("the experiment sets %s itself", quote(plannerPath))
		}
	}
	e.Variants = cross(e.Variants, choices)
	return nil
}
