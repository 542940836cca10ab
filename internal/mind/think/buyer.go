package think

import (
	"context"
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/llm"
)

// builtinWindow sizes the prompt that is recorded for a built-in buyer. It shows
// what a model would have read; the buyer itself reads the messages.
var builtinWindow = llm.Config{ContextTokens: 4096, ReplyMode: llm.ReplyText}

// mostItemsKnown bounds the listed names among which a prompt looks for those in the task.
const mostItemsKnown = 2000

// Plan makes a buyer's next evaluation step: a plan, tool calls, or a part of its mandate
// that is still missing. Goals are spelt as the directory spells them, unless that is nil.
func (m Mind) Plan(
	ctx context.Context, view agent.View, prompt llm.Prompt, directory *agora.Directory,
) (engine.Evaluated, error) {
	switch {
	case view.Mandate.BuiltinPlanner && !baseline.NeedsNoModel(m.Model):
		return m.readAndShop(ctx, view, prompt, directory)
	case view.Mandate.Budget == nil:
		mandate, err := view.Mandate.WithBudgetFrom(prompt.Task, view.Rules.Currency)
		if err != nil {
			err = fmt.Errorf(`the agent %s needs a budget (%w): add "budget" to it`, view.Name, err)
		}
		return engine.Evaluated{Mandate: &mandate}, err
	case m.Model == agent.Builtin:
		plan := agent.BuiltinPlan(view)
		evaluation := engine.Evaluation{Model: agent.Builtin, Response: plan.String()}
		// A study has thousands of these plans, which only enter an auction or leave it.
		if len(view.Auctions)+len(view.AuctionOnly) == 0 {
			evaluation.Prompt = view.Request(prompt, builtinWindow).Prompt
		}
		return engine.Evaluated{Evaluation: &evaluation, Plan: plan}, nil
	case baseline.Is(m.Model):
		plan := baseline.Plan(m.Model, m.Seed, view)
		return engine.Evaluated{Evaluation: &engine.Evaluation{Model: m.Model, Response: plan.String()}, Plan: plan}, nil
	case len(view.Mandate.Goals) == 0:
		return m.deriveGoals(ctx, view, prompt.Task, directory)
	}
	if view.Mandate.ScoreOnly && directory != nil {
		view.Items = directory.ItemNames(prompt.Task, mostItemsKnown)
	}
	var plan agent.Plan
	var calls []agent.ToolCall
	evaluation, err := m.ask(ctx,
		func(model llm.Config) llm.Request { return view.Request(prompt, model) },
		func(reply llm.Result) (repairs []string, err error) {
			calls, repairs, err = agent.ReadToolCalls(reply, view.Tools)
			if err == nil && len(calls) == 0 {
				plan, repairs, err = view.ReadPlan(reply)
			}
			return repairs, err
		})
	evaluation.Results = plan.Results
	if len(calls) > 0 {
		evaluation.Purpose = "tools"
	}
	return engine.Evaluated{Evaluation: &evaluation, Plan: plan, ToolCalls: calls}, err
}

func (m Mind) deriveGoals(
	ctx context.Context, view agent.View, task string, directory *agora.Directory,
) (engine.Evaluated, error) {
	briefing := agent.Briefing{Task: task, Rules: view.Rules, Directory: directory, Now: view.Now, Problem: view.Problem}
	var mandate agent.Mandate
	var unlisted bool
	evaluation, err := m.ask(ctx, briefing.Request, func(reply llm.Result) (repairs []string, err error) {
		mandate, repairs, err = briefing.Read(reply, view.Mandate)
		unlisted = agora.CodeOf(err) == agora.CodeUnknownItem
		return repairs, err
	})
	evaluation.Purpose = "goals"
	// A model that is asked again and again gives in, and takes a name that is only near.
	return engine.Evaluated{Evaluation: &evaluation, Mandate: &mandate, LastChance: unlisted}, err
}
