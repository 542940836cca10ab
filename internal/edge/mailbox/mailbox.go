// Package mailbox is a remote agent's way into the market, apart from any one transport. It holds the limits
// that all transports share, and serves those on which an agent waits for its replies and fetches its mail.
//
// The mail itself is in the database. Every message to an agent is both published by the MQTT bridge and kept
// for Inbox, so an agent can change its transport, or its server, at any moment.
package mailbox

import (
	"context"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

// MaxWait is the longest that one read of an inbox waits.
const MaxWait = time.Minute

// Mailboxes are those of all agents of a workspace. Agoras and agents are named by name or by id.
// The caller has checked that its client may act as the agent.
type Mailboxes struct {
	executor *executor.Executor
	limits   *Limits
}

// New takes the limits that the server's MQTT bridge has too. Nil stands for the default ones.
func New(e *executor.Executor, limits *Limits) *Mailboxes {
	if limits == nil {
		limits = NewLimits(0)
	}
	return &Mailboxes{executor: e, limits: limits}
}

// Send takes an agent's message, and returns its replies once it has any. A refusal is an ERROR among them.
// A seller's ANSWER has none. The error is for an agora or a name that can have no mail, an error of the server,
// or the end of ctx. The message may then have been taken, and is safe to send again with the same id.
func (m *Mailboxes) Send(ctx context.Context, agoraName, agentName string, payload []byte) ([]agora.Message, error) {
	if err := m.executor.CheckMailbox(agentName, agoraName); err != nil {
		return nil, Discreet(agoraName, err)
	}
	sender := Account{agora.ID(agoraName), agora.ID(agentName)}
	owed, err := m.limits.Admit(sender, payload)
	if err != nil {
		return m.turnAway(ctx, sender, payload, err)
	}
	leave, err := m.limits.enqueue(sender, len(payload), owed)
	if err != nil {
		return m.turnAway(ctx, sender, payload, err)
	}
	replies, err := m.executor.Post(ctx, sender.Agent, sender.Agora, payload)
	leave()
	if err != nil {
		return nil, err
	}
	return replies(ctx)
}

func (m *Mailboxes) turnAway(ctx context.Context, sender Account, payload []byte, why error) ([]agora.Message, error) {
	a, err := m.executor.Agora(ctx, sender.Agora)
	if err != nil {
		return nil, err
	}
	return []agora.Message{Notice(payload, why, a.Clock.Now)}, nil
}

// Inbox returns the messages that an agent was sent after a cursor, oldest first, and the cursor to go on from.
// The empty cursor is before them all. If there are none, it waits for the first for up to wait, or MaxWait.
func (m *Mailboxes) Inbox(
	ctx context.Context, agoraName, agentName, cursor string, wait time.Duration,
) (messages []agora.Message, next string, err error) {
	return m.Read(ctx, agoraName, agentName, executor.Poll{Cursor: cursor, Wait: wait})
}

// Read is Inbox with all of its options.
func (m *Mailboxes) Read(
	ctx context.Context, agoraName, agentName string, poll executor.Poll,
) (messages []agora.Message, next string, err error) {
	poll.Wait = min(max(poll.Wait, 0), MaxWait)
	mail, next, err := m.executor.Inbox(ctx, agentName, agoraName, poll)
	messages = make([]agora.Message, len(mail))
	for i, sent := range mail {
		m.limits.Delivered(Account{agora.ID(agoraName), agora.ID(agentName)}, sent.Seq, sent.Action)
		messages[i] = sent.Message
	}
	return messages, next, Discreet(agoraName, err)
}
