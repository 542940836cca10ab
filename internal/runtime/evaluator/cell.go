package evaluator

import (
	"context"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// writer is a job, whose writes keep to its lease and its round, or the market itself for a cell from outside.
type writer interface {
	Write(context.Context, func(*exchange.Turn) error) error
	Until(context.Context, scheduler.Signal, scheduler.Condition) error
}

// cell is one code cell's dealings with the market.
type cell struct {
	market *scheduler.Market
	writer writer
	buyer  string
	// mission is zero until a cell from outside first acts.
	mission int64
}

// UseTool runs a call from outside with an agent's mind. If it sends a query or hands in a plan,
// it becomes part of the conversation, once for the key.
func UseTool(
	ctx context.Context, m *scheduler.Market, key *scheduler.Key, name string, mind think.Mind, call agent.ToolCall,
) (agent.ToolUse, error) {
	c := &cell{market: m, writer: m, buyer: name}
	used, err := mind.Use(ctx, call, c.counter(nil))
	if err == nil && (used.Plan != nil || c.mission != 0) {
		return c.record(ctx, key, used)
	}
	return used.Use, err
}

func (c *cell) counter(kernels map[string]string) *think.Counter {
	return &think.Counter{Rules: c.market.Config().Rules, Kernels: kernels, View: c.view, Ask: c.ask}
}

func (c *cell) view(ctx context.Context) (view agent.View, err error) {
	err = c.market.Read(ctx, func(t *exchange.Turn) (err error) {
		view, err = t.Cells.View(c.buyer)
		return err
	})
	return view, err
}

func (c *cell) conversation(t *exchange.Turn) (*engine.Conversation, error) {
	if c.mission == 0 {
		return t.Cells.Enter(c.buyer)
	}
	if conversation := t.Conversations.Mission(c.buyer, c.mission); conversation != nil {
		return conversation, nil
	}
	return nil, agora.Errorf(agora.CodeCleared, "the conversation of %s was cleared meanwhile", c.buyer)
}

func (c *cell) ask(ctx context.Context, query agora.Message) (replies []agora.Message, err error) {
	var inquiry exchange.Inquiry
	var done bool
	err = c.writer.Write(ctx, func(t *exchange.Turn) error {
		conversation, err := c.conversation(t)
		if err == nil {
			inquiry, err = t.Cells.Inquire(conversation, query)
		}
		if err == nil {
			replies, done = t.Cells.Answers(inquiry)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.mission = inquiry.Mission
	if done {
		return replies, nil
	}
	err = c.writer.Until(ctx, scheduler.Changed(agora.ID(c.buyer)), func(t *exchange.Turn) (bool, error) {
		replies, done = t.Cells.Answers(inquiry)
		return done, nil
	})
	return replies, err
}

// record enters a cell from outside, and runs its plan. The market's refusal becomes the cell's error.
func (c *cell) record(ctx context.Context, key *scheduler.Key, used engine.Used) (agent.ToolUse, error) {
	var event engine.Used
	err := c.market.WriteOnce(ctx, key, func(t *exchange.Turn, first bool) error {
		event = used
		conversation, err := c.conversation(t)
		if err != nil || !first {
			return err
		}
		if refusal := conversation.CanPlan(); event.Plan != nil && refusal != nil {
			event.Plan, event.Use.Planned, event.Use.Error = nil, false, "the plan is not run: "+refusal.Error()
		}
		event.Outside = true
		return t.Conversations.Step(conversation, event)
	})
	if code := agora.CodeOf(err); code != "" && code != agora.CodeUnavailable {
		used.Use.Planned, used.Use.Error = false, "the market refuses the cell: "+err.Error()
		return used.Use, nil
	}
	if err != nil {
		return used.Use, err
	}
	c.market.Files.UpdateOrLog(ctx, agora.ID(c.buyer))
	return event.Use, nil
}
