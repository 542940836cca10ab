package scheduler

import (
	"container/list"
	"sync"
	"time"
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
