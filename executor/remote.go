package executor

import (
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/scheduler"
	"github.com/agora/agora/internal/store"
)

// Letter is a message for a remote agent, whose id is To. Its Payload is JSON, and Seq grows with each.
type Letter = store.OutgoingMessage

// Receive takes a remote agent's message, and returns once it is stored. The
// answer, be it an ERROR, goes to the outbox. A refusal is returned only for an
// agora or an id that can have no outbox.
func (e *Executor) Receive(ctx context.Context, agentID, agoraID string, payload []byte) error {
	return e.ReceiveQueued(ctx, agentID, agoraID, payload, nil)
}

// Arrival is the moment at which a seller's reply has reached the server.
type Arrival = scheduler.Arrival

// Arrive is for a transport that queues a seller's reply before it calls ReceiveQueued. No buyer of the agora
// gives up on a reply that was due after now until the transport calls the arrival's Done, which it must.
func (e *Executor) Arrive(agoraID string) *Arrival {
	m, err := e.market(agoraID)
	if err != nil {
		return nil
	}
	return m.Arrive()
}

// ReceiveQueued is like Receive, but a reply is late only if its arrival was. Nil stands for one just now.
func (e *Executor) ReceiveQueued(ctx context.Context, agentID, agoraID string, payload []byte, arrival *Arrival) error {
	m, err := e.remoteMarket(agentID, agoraID)
	if err != nil {
		return err
	}
	return m.Receive(ctx, agentID, payload, arrival)
}

// SetPresence notes whether a remote agent is online.
func (e *Executor) SetPresence(ctx context.Context, agentID, agoraID string, online bool) error {
	m, err := e.remoteMarket(agentID, agoraID)
	if err != nil {
		return err
	}
	return m.SetPresence(ctx, agentID, online)
}

// remoteMarket insists on ids, since answers are sent to nothing else.
func (e *Executor) remoteMarket(agentID, agoraID string) (*scheduler.Market, error) {
	m, err := e.marketOf(agentID, agoraID)
	if err != nil {
		return nil, err
	}
	for _, id := range []string{agoraID, agentID} {
		if id != agora.ID(id) {
			return nil, agora.Errorf(agora.CodeInvalid, "topics use ids: write %q for %q", agora.ID(id), id)
		}
	}
	return m, nil
}

// Outbox returns the oldest messages that have not been delivered and whose Seq
// is above after, and waits for one if there is none.
func (e *Executor) Outbox(ctx context.Context, agoraName string, after int64) (messages []Letter, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return nil, err
	}
	err = m.Until(ctx, scheduler.Outgoing, func(t *exchange.Turn) (bool, error) {
		messages = t.Mail.Outgoing(after, batch)
		return len(messages) > 0, nil
	})
	return messages, err
}

// Delivered takes a message and all earlier ones out of the outbox. Their agents can still read them with Inbox.
func (e *Executor) Delivered(ctx context.Context, agoraName string, last Letter) error {
	m, err := e.market(agoraName)
	if err != nil {
		return err
	}
	return m.Delivered(ctx, last.Seq)
}

// OnlineAgents returns, in order, the ids of the remote agents that [Agent.Online] shows as online.
func (e *Executor) OnlineAgents(ctx context.Context, agoraName string) (ids []string, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return nil, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		ids = nil
		for _, member := range visibleMembers(ctx, t) {
			if !member.Remote {
				continue
			}
			id := agora.ID(member.Name)
			if online, _ := t.Presence.Get(id); online {
				ids = append(ids, id)
			}
		}
		return nil
	})
	return ids, err
}
