package executor

import (
	"cmp"
	"context"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/code/kernel"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/sequence"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/runtime/evaluator"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/internal/store"
)

func openTools(dir string, workspace *config.Workspace, options Options) (*think.Workshop, error) {
	tools := think.Options(options.Tools)
	if options.Lockstep {
		// An eviction would make the run depend on timing.
		tools.MaxKernels = cmp.Or(tools.MaxKernels, max(kernel.DefaultKernels, possibleKernels(workspace)))
		tools.KernelIdle = cmp.Or(tools.KernelIdle, 365*24*time.Hour)
	}
	workshop, err := think.NewWorkshop(dir, store.DataDir(dir), tools)
	if err != nil || options.Database == "" {
		return workshop, err
	}
	return workshop, workshop.ClaimScratch()
}

func possibleKernels(workspace *config.Workspace) (count int) {
	for _, a := range workspace.Agoras {
		for _, who := range a.Agents {
			if len(who.Tools) > 0 {
				count += len(kernel.Builtin())
			}
		}
	}
	return count
}

// UseTool runs a cell or a command in an agent's sandbox, whatever tools its file gives it.
// What goes wrong in the code is part of the result. An error means that it was not run.
//
// A buyer's cell has the tool bridge. If it sends a query or hands in a plan, it becomes
// part of the conversation, and the plan is the conversation's next step.
func (e *Executor) UseTool(
	ctx context.Context, agentName, agoraName string, call agent.ToolCall,
) (use agent.ToolUse, err error) {
	err = e.asAgent(ctx, agentName, agoraName,
		func(ctx context.Context, m *scheduler.Market, name string, mind think.Mind) (err error) {
			use, err = evaluator.UseTool(ctx, m, keyOf(ctx), name, mind, call)
			return err
		})
	return use, err
}

// Compute runs a sequence in an agent's sandbox, outside its conversation. Its values may name
// a script_location and a prompt_location, so they must come from someone who is trusted.
// A cell that fails holds its error. An error means that the sequence could not be run.
func (e *Executor) Compute(
	ctx context.Context, agentName, agoraName string, s agent.Sequence,
) (computed agent.Computed, err error) {
	s, err = sequence.TakeLocations(s)
	if err == nil && s.Model != "" {
		_, err = e.evaluator.Models.Find(s.Model)
	}
	if err != nil {
		return computed, err
	}
	err = e.asAgent(ctx, agentName, agoraName,
		func(ctx context.Context, _ *scheduler.Market, _ string, mind think.Mind) (err error) {
			computed, err = mind.Compute(ctx, s)
			return err
		})
	return computed, err
}

// asAgent does a caller's work with an agent's tools. Close ends it, and no conversation pays for its model calls.
func (e *Executor) asAgent(
	ctx context.Context, agentName, agoraName string,
	work func(context.Context, *scheduler.Market, string, think.Mind) error,
) error {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return err
	}
	var who *roster.Member
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		who, err = t.Roster.Member(agentName)
		return err
	})
	if err != nil {
		return err
	}
	return e.scheduler.Do(ctx, func(ctx context.Context) error {
		mind := e.evaluator.Mind(m.Config(), who.Name, who.Model, "")
		defer mind.Bill.Claim()
		return work(ctx, m, who.Name, mind)
	})
}
