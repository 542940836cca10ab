package join

import (
	"context"
	"slices"
	"sync"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/think"
)

// clerk answers a seller's questions, several at a time. It holds a model's
// memory and what the model has used up.
type clerk struct {
	Options
	mu   sync.Mutex
	talk []agent.Line
	used agent.Limits
}

func (c *clerk) answer(ctx context.Context, stall agent.Stall, id string) (reply agora.Message) {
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
func (c *clerk) consult(ctx context.Context, stall agent.Stall) agora.Message {
	var allowed bool
	if stall.Talk, allowed = c.beginStep(); !allowed && c.Model != nil {
		c.Logger.Warn("declined, since the agent has reached its limits")
		return think.NoOffer()
	}
	reply, err := c.askModel(ctx, stall, !allowed)
	if err != nil && ctx.Err() == nil {
		c.Logger.Error("declined, since the model could not be asked", "error", err)
	}
	return reply
}

func (c *clerk) askModel(ctx context.Context, stall agent.Stall, spent bool) (agora.Message, error) {
	variables := agent.Variables(stall.Rules, c.Agent.State)
	variables["now"] = stall.Question.Now.In(stall.Rules.Zone)
	prompt, err := agent.Instructions{System: c.Agent.System, Task: c.Agent.Task}.Resolve(ctx, c.state(variables))
	if err != nil {
		return think.NoOffer(), err
	}
	mind := c.mind()
	mind.Spent = spent
	reply, work, err := mind.Answer(ctx, stall, prompt)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range append(work, mind.Bill.Claim()...) {
		if entry.Evaluation != nil {
			c.used.Tokens += entry.PromptTokens + entry.ResponseTokens
		} else if c.Model != nil {
			c.used.Steps++
		} else {
			c.Logger.Warn("the pricing gave no price", "error", entry.Tool.Error)
		}
	}
	return reply, err
}

func (c *clerk) beginStep() (talk []agent.Line, allowed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	limits := c.Agent.Mandate.Limits
	if limits.Steps > 0 && c.used.Steps >= limits.Steps || limits.Tokens > 0 && c.used.Tokens >= limits.Tokens {
		return nil, false
	}
	if c.Model != nil {
		c.used.Steps++
	}
	return slices.Clone(c.talk), true
}

func (c *clerk) remember(messages ...agora.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range messages {
		c.talk = recent(append(c.talk, agent.Line{Message: m}))
	}
}
