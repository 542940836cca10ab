package mqttapi

import (
	"errors"
	"sync"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/internal/edge/mailbox"
)

const inboxBytes = 64 << 20

var errInboxFull = errors.New("messages arrive faster than they can be stored")

// queue is what one agent has waiting. Its limits leave most of the broker's window of unacknowledged messages to
// others.
type queue struct {
	waiting []delivery
	bytes   int
	// slow says that it has held more than replies since it was last empty, and so may be kept waiting by its own sender.
	slow bool
}

func (q *queue) full(d delivery) bool {
	return q.bytes+d.size() > mailbox.MaxQueuedBytes || len(q.waiting) >= mailbox.MaxQueued && !d.owed
}

// inbox handles each agent's messages in order, and those of different agents
// at once, which lets the database commit them together.
type inbox struct {
	// handle returns true if the message may be acknowledged.
	handle  func(delivery) bool
	workers sync.WaitGroup

	mu sync.Mutex
	// queues has an entry for as long as an agent has a worker.
	queues map[mailbox.Account]*queue
	held   map[packet]bool
	weight int
	closed bool
}

func newInbox(handle func(delivery) bool) *inbox {
	return &inbox{handle: handle, queues: map[mailbox.Account]*queue{}, held: map[packet]bool{}}
}

// isRepeat reports whether a message is the broker's repeat of one that is in hand.
func (in *inbox) isRepeat(d delivery) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return d.Duplicate() && in.held[d.packet()]
}

// add does not wait for a worker. It returns mailbox.ErrQueueFull for a command whose sender
// has had its share, and errInboxFull if a message that must not be lost finds no room.
func (in *inbox) add(d delivery) (err error) {
	if outdated := in.dropOutdated(d); outdated != nil {
		outdated.Ack()
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	switch q, weight := in.queues[d.account], in.weight+d.weight(); {
	case in.closed:
	case q != nil && q.full(d) && d.channel == fromChannel:
		err = mailbox.ErrQueueFull
	case d.Qos() == 0 && weight > inboxBytes/2:
		// No window of the broker's limits QoS 0, which must not crowd out the rest.
	case weight > inboxBytes:
		err = errInboxFull
	default:
		in.enqueue(d)
		return nil
	}
	d.arrival.Done()
	return err
}

// dropOutdated keeps a flood of presences from growing a queue: the newest takes the place of the last.
func (in *inbox) dropOutdated(d delivery) mqtt.Message {
	in.mu.Lock()
	defer in.mu.Unlock()
	q := in.queues[d.account]
	if in.closed || q == nil || len(q.waiting) == 0 || d.channel != presenceChannel || !d.excess && !q.full(d) {
		return nil
	}
	last := q.waiting[len(q.waiting)-1]
	if last.channel != presenceChannel {
		return nil
	}
	q.waiting, q.bytes = q.waiting[:len(q.waiting)-1], q.bytes-last.size()
	in.forget(last)
	return last
}

func (in *inbox) enqueue(d delivery) {
	q := in.queues[d.account]
	if q == nil {
		q = &queue{}
		in.queues[d.account] = q
		in.workers.Go(func() { in.work(d.account) })
	}
	q.slow = q.slow || d.excess || !d.owed && d.channel == fromChannel
	if q.slow {
		// It keeps the time of its arrival, but no buyer's timeout waits for it.
		d.arrival.Done()
	}
	q.waiting, q.bytes = append(q.waiting, d), q.bytes+d.size()
	in.held[d.packet()] = true
	in.weight += d.weight()
}

func (in *inbox) work(account mailbox.Account) {
	for d, ok := in.next(account); ok; d, ok = in.next(account) {
		handled := in.handle(d)
		// Once acknowledged, the packet's id may come again with another message.
		in.release(d)
		if handled {
			d.Ack()
		}
	}
}

func (in *inbox) next(account mailbox.Account) (d delivery, ok bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	q := in.queues[account]
	if len(q.waiting) == 0 {
		delete(in.queues, account)
		return d, false
	}
	d, q.waiting[0] = q.waiting[0], delivery{}
	q.waiting, q.bytes = q.waiting[1:], q.bytes-d.size()
	return d, true
}

func (in *inbox) release(d delivery) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.forget(d)
}

func (in *inbox) forget(d delivery) {
	d.arrival.Done()
	delete(in.held, d.packet())
	in.weight -= d.weight()
}

// crowded reports whether the broker's backlog had better stay where it is.
func (in *inbox) crowded() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.weight > inboxBytes/2
}

// close takes no more messages, and waits for those that it has.
func (in *inbox) close() {
	in.mu.Lock()
	in.closed = true
	in.mu.Unlock()
	in.workers.Wait()
}

// hasAnyFrom reports whether a message that came over a link is in hand.
func (in *inbox) hasAnyFrom(l *link) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	for p := range in.held {
		if p.link == l {
			return true
		}
	}
	return false
}

func (in *inbox) depth() float64 {
	in.mu.Lock()
	defer in.mu.Unlock()
	return float64(len(in.held))
}
