package scheduler

import (
	"container/list"
	"context"
	"sync"
	"time"

	"github.com/agora/agora/internal/market/exchange"
)

// arrivals are the replies that have reached this server and are not yet committed, oldest first.
// No replyTimeout that ends after the oldest is acted on, since its reply may be among them.
type arrivals struct {
	mu      sync.Mutex
	waiting list.List // of time.Time
}

func (a *arrivals) oldest() (at time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if first := a.waiting.Front(); first != nil {
		at = first.Value.(time.Time)
	}
	return at
}

// Arrival is the moment at which a seller's reply has reached the server.
type Arrival struct {
	among *arrivals
	place *list.Element
	at    time.Time
}

// Arrive notes that a reply has come just now. The caller must call Done once that is stored or given up.
func (m *Market) Arrive() *Arrival {
	m.arrivals.mu.Lock()
	defer m.arrivals.mu.Unlock()
	now := m.scheduler.store.Now()
	return &Arrival{&m.arrivals, m.arrivals.waiting.PushBack(now), now}
}

// Done lets the timeouts go on. It may be called again, and on nil.
func (a *Arrival) Done() {
	if a != nil {
		a.among.mu.Lock()
		defer a.among.mu.Unlock()
		a.among.waiting.Remove(a.place)
	}
}

// Receive commits the message of the remote agent with an id. arrival is nil if it has come just now.
func (m *Market) Receive(ctx context.Context, agentID string, payload []byte, arrival *Arrival) error {
	if arrival == nil {
		arrival = m.Arrive()
		defer arrival.Done()
	}
	incoming := m.Exchange().ReadIncoming(agentID, payload)
	incoming.Arrived = arrival.at
	if question := incoming.ReplyTo(); question != "" {
		// The replies to a QUERY to "*" are all one buyer's doing, so they have one share between them.
		return Writer{m, "/replies/" + question}.Write(ctx, func(t *exchange.Turn) error { return t.Mail.Receive(incoming) })
	}
	arrival.Done()
	if incoming.Registers() {
		err := m.Read(ctx, func(t *exchange.Turn) error {
			t.Mail.Prepare(&incoming)
			return nil
		})
		if err != nil {
			return err
		}
	}
	for {
		// A buyer's last message must have reached all of its sellers before the next is taken.
		var resumed bool
		err := m.For(agentID).Write(ctx, func(t *exchange.Turn) (err error) {
			resumed, err = t.Conversations.Resume(agentID)
			if resumed || err != nil {
				return err
			}
			return t.Mail.Receive(incoming)
		})
		if !resumed || err != nil {
			return err
		}
	}
}
