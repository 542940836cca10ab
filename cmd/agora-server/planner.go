package main

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/baseline"
)

// plannerFlags say who makes the plans of buyers that have a model.
type plannerFlags struct {
	Planner string `placeholder:"NAME" help:"With builtin, the model only reads the task, and code shops."`
	Confirm bool   `help:"Show the goals that were read for the built-in buyer, and ask before it shops."`
}

func (f plannerFlags) check() error {
	if f.Planner == "" {
		return nil
	}
	if err := config.CheckPlanner(f.Planner); err != nil {
		return usagef("--planner: %w", err)
	}
	return nil
}

// overrides put the flags into a run's own files, where resuming and replaying find them.
func (f plannerFlags) overrides() (overrides []config.Override, _ error) {
	if f.Planner != "" {
		overrides = append(overrides, config.SetPlanner(f.Planner))
	}
	if f.Confirm {
		overrides = append(overrides, config.Override{Path: "buyers.confirmGoals", Value: true})
	}
	return overrides, f.check()
}

// applyTo changes the definition of an agent that runs in this process.
func (f plannerFlags) applyTo(in *invocation, who *agent.Definition) error {
	if f.Planner != "" {
		who.Mandate.BuiltinPlanner = f.Planner == agent.Builtin
	}
	who.Mandate.ConfirmGoals = who.Mandate.ConfirmGoals || f.Confirm
	if err := f.check(); err != nil {
		return err
	}
	if hasModel(who) && who.Mandate.ConfirmGoals && !who.Mandate.BuiltinPlanner {
		return usagef("only goals that are read for the built-in buyer wait to be confirmed: add --planner builtin")
	}
	f.warnIfIdle(in, who)
	return nil
}

func hasModel(who *agent.Definition) bool {
	return who.Role == agent.Buyer && !baseline.NeedsNoModel(who.Model)
}

func (f plannerFlags) warnIfIdle(in *invocation, agents ...*agent.Definition) {
	reads := func(who *agent.Definition) bool {
		return hasModel(who) && (len(who.Mandate.Goals) == 0 || who.Mandate.ScoreOnly)
	}
	switch {
	case f.Planner != agent.Builtin && !f.Confirm:
	case !slices.ContainsFunc(agents, hasModel):
		in.warn("no buyer has a model, so no task is read. Add --model.")
	case !slices.ContainsFunc(agents, reads):
		in.warn(`no task is read, since the buyers have "goals". Remove those, or hide them with "mandate": "score".`)
	}
}

// checkUnchanged refuses flags that a run was not begun with.
func (f plannerFlags) checkUnchanged(run *simulation) error {
	for _, who := range run.config.Agents {
		other := f.Planner != "" && who.Mandate.BuiltinPlanner != (f.Planner == agent.Builtin)
		if hasModel(who) && (other || f.Confirm && !who.Mandate.ConfirmGoals) {
			return usagef("--out: %s was begun with another --planner or without --confirm", run.Dir)
		}
	}
	return nil
}
