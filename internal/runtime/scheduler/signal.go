package scheduler

import (
	"context"

	"github.com/agora/agora/internal/market/exchange"
)

// Signal is a kind of change that a caller can wait for.
type Signal string

// No agent's id can equal these.
const (
	// AnyChange is raised by every commit.
	AnyChange Signal = "*"
	// Outgoing is raised when the outbox has new messages.
	Outgoing Signal = "/outbox"
)

// Changed is raised by each change of an agent's conversation.
func Changed(agentID string) Signal { return Signal(agentID) }

// Resting is like Changed, but leaves out changes after which the conversation is known to be busy.
func Resting(agentID string) Signal { return Signal("/resting/" + agentID) }

// mailFor is raised by each message to an agent.
func mailFor(agentID string) Signal { return Signal("/mail/" + agentID) }

// deliveryFor is raised when a webhook may have something to send.
func deliveryFor(key string) Signal { return Signal("/webhook/" + key) }

func (m *Market) signalMail(agentIDs []string) {
	for _, id := range agentIDs {
		m.changes.Raise(string(mailFor(id)))
	}
}

func (m *Market) signalConversation(agentID string, surelyBusy bool) {
	m.changes.Raise(string(Changed(agentID)))
	if !surelyBusy {
		m.changes.Raise(string(Resting(agentID)))
	}
}

// Condition looks at the market, and reports whether what its caller waits for has come.
type Condition func(*exchange.Turn) (done bool, err error)

// Until tests a condition now and after each signal, until it holds.
func (m *Market) Until(ctx context.Context, signal Signal, condition Condition) error {
	changed, stop := m.changes.Watch(string(signal))
	defer stop()
	for {
		var done bool
		err := m.Read(ctx, func(t *exchange.Turn) (err error) {
			done, err = condition(t)
			return err
		})
		if done || err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-m.scheduler.background.Done():
			return ErrClosed
		}
	}
}
