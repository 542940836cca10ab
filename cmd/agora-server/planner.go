package main

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/baseline"
)

// plannerFlags say who makes the plans of buyers that have a model.
type plannerFlags struct {
	Planner string `group:"Model" placeholder:"NAME" help:"Who decides what to buy: model or builtin. With builtin, the model only turns the task into goals."`
	Confirm bool   `group:"Model" help:"With --planner builtin, show the goals and ask before shopping."`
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
		return usagef("goals can be confirmed only when the built-in buyer shops for them: add --planner builtin")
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
			return usagef("--out: %s was started with another --planner or without --confirm: leave out the flag to resume it",
				run.Dir)
		}
	}
	return nil
}
