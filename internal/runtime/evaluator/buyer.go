package evaluator

import (
	"context"
	"slices"
	"sync"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// buyerJob makes one evaluation step, tool call or computation, and brings its result to the engine.
// Whatever goes wrong on the way pauses the conversation.
type buyerJob struct {
	*Evaluator
	*scheduler.Job
}

func (j buyerJob) run(ctx context.Context) error {
	switch c := j.Buyer; {
	case c.Computing != nil:
		return j.compute(ctx)
	case len(c.ToolCalls) > 0:
		return j.useTool(ctx)
	}
	return j.evaluate(ctx)
}

func (j buyerJob) evaluate(ctx context.Context) error {
	c := j.Buyer
	leave, err := j.Models.admissionTo(c.Model).enter(ctx, c.Agora+"/"+c.Agent)
	if err != nil {
		return err
	}
	leave = sync.OnceFunc(leave)
	defer leave()
	var result engine.Evaluated
	j.OnHelper(ctx, func() { result, err = j.decide(ctx) })
	if err != nil {
		return err
	}
	if j.InLockstep() {
		// The round is committed only when those who wait for this place have had it too.
		leave()
	}
	result.Attempt = c.Attempt
	return j.bring(ctx, func() engine.Event { return result })
}

// decide returns an error only if the snapshot could not be read. Any other is part of the result.
func (j buyerJob) decide(ctx context.Context) (result engine.Evaluated, _ error) {
	brief, err := j.brief(ctx)
	if err != nil && agora.CodeOf(err) == "" {
		return result, err
	}
	if err == nil {
		result, err = j.plan(ctx, brief)
	}
	result.Fault = err
	return result, nil
}

func (j buyerJob) brief(ctx context.Context) (brief exchange.Brief, err error) {
	err = j.Market.Read(ctx, func(t *exchange.Turn) (err error) {
		brief, err = t.Views.Buyer(j.Buyer)
		return err
	})
	return brief, err
}

// bring gives the engine the job's result, which is completed within the commit.
func (j buyerJob) bring(ctx context.Context, event func() engine.Event) error {
	return j.Write(ctx, func(t *exchange.Turn) error {
		if current := t.Conversations.Mission(j.Buyer.Agent, j.Buyer.Mission); current != nil && ctx.Err() == nil {
			return t.Conversations.Step(current, event())
		}
		return nil
	})
}

func (j buyerJob) mind(model string) think.Mind {
	return j.Mind(j.Market.Config(), j.Buyer.Agent, model, j.Name())
}

func (j buyerJob) plan(ctx context.Context, brief exchange.Brief) (engine.Evaluated, error) {
	mind := j.mind(brief.Model)
	mind.Seed = j.Market.Exchange().Seed
	brief.View.Forgotten = mind.Bench.Forgotten(j.Buyer.Kernels)
	prompt, err := j.instruct(ctx, j.Market, brief.View.Name, brief)
	if err != nil {
		return engine.Evaluated{}, err
	}
	return mind.Plan(ctx, brief.View, prompt, brief.Directory)
}

func (j buyerJob) useTool(ctx context.Context) error {
	brief, err := j.brief(ctx)
	if agora.CodeOf(err) != "" {
		return j.bring(ctx, func() engine.Event { return engine.Evaluated{Attempt: j.Buyer.Attempt, Fault: err} })
	}
	if err != nil {
		return err
	}
	c, mind := j.Buyer, j.mind(brief.Model)
	var used engine.Used
	if call := c.ToolCalls[0]; slices.Contains(brief.View.Tools, call.Name) {
		mind.Bench.Serve(c.Mission)
		cell := &cell{market: j.Market, writer: j.Job, buyer: c.Agent, mission: c.Mission}
		used = mind.Attempt(ctx, call, cell.counter(c.Kernels))
	} else {
		used.Use = agent.ToolUse{ToolCall: call, Error: "this tool has been taken from the agent meanwhile"}
	}
	return j.bring(ctx, func() engine.Event {
		used.Attempt, used.Work = c.Attempt, mind.Bill.Claim()
		return used
	})
}

func (j buyerJob) compute(ctx context.Context) error {
	mind := j.mind(j.Buyer.Model)
	computed := mind.Callback(ctx, j.Buyer)
	return j.bring(ctx, func() engine.Event {
		computed.Work = mind.Bill.Claim()
		return computed
	})
}
