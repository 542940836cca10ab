package executor

import (
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
)

// Summary is a conversation file without its entries.
type Summary = engine.Summary

// File is a conversation file.
type File = engine.File

// Conversation takes a buyer's conversation one plan further, beginning it if
// need be, and returns once the plan's answers are in and its file is current.
//
// A WAIT or a held purchase makes it return with the status waiting. After a WAIT on
// a simulated clock, the next call moves the clock on, unless a purchase waits for a person.
// Calls on one conversation run one at a time, and a call
// on a finished one changes nothing. If ctx ends, the plan is still carried out.
func (e *Executor) Conversation(ctx context.Context, agentName, agoraName string) (Summary, error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return Summary{}, err
	}
	unlock, err := e.calls.Lock(ctx, m.Config().Name+"/"+agora.ID(agentName))
	if err != nil {
		return Summary{}, err
	}
	defer unlock()
	c, err := callOnce(ctx, m, agentName)
	if err != nil {
		return Summary{}, err
	}
	return awaitPlan(ctx, m, c)
}

// Start has a buyer's conversation run to its end in the background, also after
// the next Open, and returns at once.
func (e *Executor) Start(ctx context.Context, agentName, agoraName string) (Summary, error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return Summary{}, err
	}
	c, err := callToTheEnd(ctx, m, agentName)
	if err != nil {
		return Summary{}, err
	}
	return c.Summary(), nil
}

// Run is like Start, but returns when the conversation has finished, is paused,
// or waits for a trigger. It waits for approvals.
func (e *Executor) Run(ctx context.Context, agentName, agoraName string) (Summary, error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return Summary{}, err
	}
	c, err := callToTheEnd(ctx, m, agentName)
	if err != nil {
		return Summary{}, err
	}
	return await(ctx, m, c, func(c *engine.Conversation) bool { return c.Holding() || c.Timers().Pulls })
}

// Pause stops a buyer until it is called or run again, also one that has not begun.
func (e *Executor) Pause(ctx context.Context, agentName, agoraName string) (Summary, error) {
	return e.apply(ctx, agentName, agoraName, func(t *exchange.Turn) error {
		return t.Conversations.Pause(agentName, "paused on request")
	})
}

// Trigger fires one of the flow's own triggers. One that no transition takes in
// the present state is ignored.
func (e *Executor) Trigger(ctx context.Context, agentName, agoraName, trigger string) (Summary, error) {
	return e.apply(ctx, agentName, agoraName, func(t *exchange.Turn) error {
		return t.Conversations.Trigger(agentName, trigger)
	})
}

// ClearConversation forgets a conversation and removes its file. It is safe
// during a step, and no error if there is none. Receipts stay in the ledger.
func (e *Executor) ClearConversation(ctx context.Context, agentName, agoraName string) error {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		if t.Conversations.Stored(agora.ID(agentName)) != nil {
			return nil
		}
		member, err := t.Roster.Member(agentName)
		if member == nil {
			return err
		}
		agentName = member.Name
		return nil
	})
	if err != nil {
		return err
	}
	return m.Files.Remove(ctx, agentName, func() error {
		return m.Write(ctx, func(t *exchange.Turn) error { return t.Conversations.Clear(agentName) })
	})
}

// File returns a conversation with all of its entries. It changes nothing.
func (e *Executor) File(ctx context.Context, agentName, agoraName string) (file File, err error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return file, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		c, err := t.Conversations.Get(agentName)
		if err == nil {
			file = File{Summary: c.Summary(), Conversation: allEntries(t, c)}
		}
		return err
	})
	return file, err
}
