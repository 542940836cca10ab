// Package evaluator does the scheduler's jobs. For each it reads what the agent knows from a
// snapshot, lets the agent decide outside any transaction, and commits the result.
package evaluator

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/llm"
)

// Evaluator is a scheduler.Runner for a workspace's hosted agents.
type Evaluator struct {
	Models *Models
	Tools  *think.Workshop
	// Instructions, if set, may replace parts of an agent's prompt.
	Instructions func(agentName, agoraName string) agent.Instructions

	// answering has a lock for each seller that answers one question at a time.
	answering keyed.Mutex
}

// Run has a buyer plan, or a seller answer it.
func (e *Evaluator) Run(ctx context.Context, job *scheduler.Job) error {
	if job.Asked == nil {
		return buyerJob{e, job}.run(ctx)
	}
	return sellerJob{e, job}.run(ctx)
}

// Capacity returns how many calls a model may have in flight, or 0 for what is no model.
func (e *Evaluator) Capacity(name string) int {
	if model := e.Models.all()[name]; model.Model != nil {
		return model.Config().MaxInFlight
	}
	return 0
}

// Forget ends an agent's kernels and removes its files.
func (e *Evaluator) Forget(agoraName, agentID string) { e.Tools.Bench(agoraName, agentID).Clear() }

// Mind returns what an agent decides with, tools included. Its model calls are named after a job, which may be "".
func (e *Evaluator) Mind(a *config.Agora, agentName, modelName, job string) think.Mind {
	mind := e.Models.mind(Call{Agora: a.Name, Agent: agentName, Model: modelName, Job: job})
	mind.Bench, mind.Bill = e.Tools.Bench(a.Name, agentName).In(a.Folder, a.Dir), new(think.Bill)
	mind.Scribe = func(model, scriptID string) think.Mind {
		// These calls are named after the script, since it is chance which job makes them.
		return e.Models.mind(Call{Agora: a.Name, Agent: agentName, Model: model, Job: scriptID})
	}
	return mind
}

// Reader returns a mind that belongs to no agent, to read a task with.
func (e *Evaluator) Reader(a *config.Agora, modelName string) think.Mind {
	return e.Models.mind(Call{Agora: a.Name, Model: modelName})
}

// instruct resolves an agent's instructions for this step. They may be Go functions of the embedding program.
func (e *Evaluator) instruct(
	ctx context.Context, m *scheduler.Market, name string, brief exchange.Brief,
) (_ llm.Prompt, err error) {
	defer recoverUserCode(m.Log.With("agent", name), "Instructions", &err)
	instructions := brief.Instructions
	if e.Instructions != nil {
		instructions = e.Instructions(name, m.Config().Name).Or(instructions)
	}
	return instructions.Resolve(ctx, brief.State)
}

// recoverUserCode must be deferred. It turns a panic in the embedding program's function into an
// error, which pauses the conversation, since nothing that is stored is to blame.
func recoverUserCode(log *slog.Logger, option string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the function in Options.%s panicked: %v", option, cause)
		log.Error("a function of the embedding program panicked", "option", option, "error", cause, "stack",
			string(debug.Stack()))
	}
}
