package join

import (
	"context"
	"slices"
	"sync"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/llm"
)

// responder answers a seller's questions, several at a time. It holds a model's
// memory and what the model has used up.
type responder struct {
	Options
	// turn is held for a whole answer by a seller that answers one question at a time.
	turn sync.Mutex

	mu   sync.Mutex // guards talk and own
	talk []agent.Line
	// own holds the usage, as a hosted seller's conversation does.
	own engine.Conversation
}

func (c *responder) answer(ctx context.Context, stall agent.Stall, id string) (reply agora.Message) {
	if think.AnswersInTurn(c.Agent) {
		c.turn.Lock()
		defer c.turn.Unlock()
	}
	if c.Model == nil && c.Agent.Pricing == nil {
		reply = stall.BuiltinReply()
	} else {
		reply = c.consult(ctx, stall)
	}
	reply.ID, reply.ReplyTo, reply.From, reply.TargetAgent = id, stall.Question.ID, c.Agent.Name, stall.Question.From
	c.remember(stall.Question, reply)
	return reply
}

// consult declines when the model fails, since silence would cost the buyer the replyTimeout.
func (c *responder) consult(ctx context.Context, stall agent.Stall) agora.Message {
	c.mu.Lock()
	stall.Talk = slices.Clone(c.talk)
	limit := think.SellerLimit(c.Agent, c.own.Usage)
	c.mu.Unlock()
	if limit != "" && c.Model != nil {
		c.Logger.Warn("declined, since " + limit + " was reached")
		return think.NoOffer()
	}
	mind := c.mind()
	mind.Spent = limit != ""
	reply, err := c.ask(ctx, mind, stall)
	if err != nil && ctx.Err() == nil {
		c.Logger.Error("declined, since the model could not be asked", "error", err)
	}
	return reply
}

func (c *responder) ask(ctx context.Context, mind think.Mind, stall agent.Stall) (agora.Message, error) {
	prompt, err := c.prompt(ctx, stall)
	if err != nil {
		return think.NoOffer(), err
	}
	reply, work, err := mind.Answer(ctx, stall, prompt)
	for _, entry := range work {
		if entry.Tool != nil && c.Model == nil {
			c.Logger.Warn("the pricing gave no price", "error", entry.Tool.Error)
		}
	}
	work = append(mind.Bill.Claim(), work...)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.own.AccountAll(work)
	if err == nil {
		think.CountAnswer(c.Agent, &c.own.Usage, work)
	}
	return reply, err
}

// prompt is empty for a built-in seller, which reads no instructions.
func (c *responder) prompt(ctx context.Context, stall agent.Stall) (llm.Prompt, error) {
	if c.Model == nil {
		return llm.Prompt{}, nil
	}
	variables := agent.Variables(stall.Rules, c.Agent.State)
	variables["now"] = stall.Question.Now.In(stall.Rules.Zone)
	return agent.Instructions{System: c.Agent.System, Task: c.Agent.Task}.Resolve(ctx, c.state(variables))
}

// remember keeps messages for a model. A built-in seller has no memory.
func (c *responder) remember(messages ...agora.Message) {
	if c.Model == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range messages {
		c.talk = c.recent(append(c.talk, agent.Line{Message: m}))
	}
}
