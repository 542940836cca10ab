package executor

import (
	"context"
	"errors"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// errPlanInFlight makes a call wait for one that another server has taken.
var errPlanInFlight = agora.Errorf(agora.CodeConflict, "another call is under way")

func callToTheEnd(ctx context.Context, m *scheduler.Market, name string) (*engine.Conversation, error) {
	return request(ctx, m, name, func(t *exchange.Turn) error { return t.Conversations.Call(name, engine.ToTheEnd) })
}

// callOnce asks for one plan, after any that another server has been asked for.
func callOnce(ctx context.Context, m *scheduler.Market, name string) (*engine.Conversation, error) {
	// On a single server a lock orders the calls.
	calledElsewhere := func(t *exchange.Turn) bool {
		if !m.Shared() {
			return false
		}
		c := t.Conversations.Stored(agora.ID(name))
		return c != nil && c.Drive != engine.ToTheEnd && c.Busy()
	}
	for {
		c, err := request(ctx, m, name, func(t *exchange.Turn) error {
			if calledElsewhere(t) {
				return errPlanInFlight
			}
			return t.Conversations.Call(name, engine.OnePlan)
		})
		if !errors.Is(err, errPlanInFlight) {
			return c, err
		}
		err = m.Until(ctx, scheduler.Changed(agora.ID(name)),
			func(t *exchange.Turn) (bool, error) { return !calledElsewhere(t), nil })
		if err != nil {
			return nil, err
		}
	}
}

func (e *Executor) apply(
	ctx context.Context, agentName, agoraName string, change func(*exchange.Turn) error,
) (Summary, error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return Summary{}, err
	}
	c, err := request(ctx, m, agentName, change)
	if err != nil {
		return Summary{}, err
	}
	return report(ctx, m, c), nil
}

// request makes a change once for its idempotency key, and returns the conversation as that left it.
func request(
	ctx context.Context, m *scheduler.Market, name string, change func(*exchange.Turn) error,
) (c *engine.Conversation, err error) {
	err = m.For(name).WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) (err error) {
		if first {
			err = change(t)
		}
		if err == nil {
			c, err = t.Conversations.Get(name)
		}
		return err
	})
	return c, err
}

// await waits for as long as a conversation is busy, or going on in another way.
func await(
	ctx context.Context, m *scheduler.Market, c *engine.Conversation, goingOn func(*engine.Conversation) bool,
) (Summary, error) {
	c, err := watch(ctx, m, c, scheduler.Resting(agora.ID(c.Agent)), func(_ *exchange.Turn, c *engine.Conversation) bool {
		return goingOn(c)
	})
	if err != nil {
		return Summary{}, err
	}
	return report(ctx, m, c), nil
}

// awaitPlan waits for the answers to a plan, and for a simulated clock for as long as that can move.
func awaitPlan(ctx context.Context, m *scheduler.Market, c *engine.Conversation) (Summary, error) {
	advancesClock := func(c *engine.Conversation) bool { return m.Config().Rules.Simulated() && c.Timers().Pulls }
	c, err := watch(ctx, m, c, scheduler.Resting(agora.ID(c.Agent)), func(*exchange.Turn, *engine.Conversation) bool {
		return false
	})
	if err == nil && advancesClock(c) {
		// Any other buyer's purchase may stop the clock.
		c, err = watch(ctx, m, c, scheduler.AnyChange, func(t *exchange.Turn, c *engine.Conversation) bool {
			return advancesClock(c) && !t.Approvals.AnyPending()
		})
	}
	if err != nil {
		return Summary{}, err
	}
	return report(ctx, m, c), nil
}

// watch returns a conversation once it is neither busy nor going on. It looks again at each signal.
func watch(ctx context.Context, m *scheduler.Market, c *engine.Conversation, signal scheduler.Signal,
	goingOn func(*exchange.Turn, *engine.Conversation) bool,
) (*engine.Conversation, error) {
	name, mission := c.Agent, c.Mission
	err := m.Until(ctx, signal, func(t *exchange.Turn) (bool, error) {
		c = t.Conversations.Mission(name, mission)
		if c == nil {
			return false, agora.Errorf(agora.CodeCleared, "the conversation of %s was cleared meanwhile", name)
		}
		return !c.Busy() && !goingOn(t, c), nil
	})
	return c, err
}

// report makes a conversation's file current and returns its summary.
func report(ctx context.Context, m *scheduler.Market, c *engine.Conversation) Summary {
	m.Files.UpdateOrLog(ctx, agora.ID(c.Agent))
	return c.Summary()
}
