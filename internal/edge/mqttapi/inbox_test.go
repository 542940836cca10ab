package mqttapi

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/internal/edge/mailbox"
)

type fakeMessage struct {
	mqtt.Message
	id        uint16
	qos       byte
	duplicate bool
	payload   []byte
	acks      *int
}

func (m fakeMessage) MessageID() uint16 { return m.id }
func (m fakeMessage) Qos() byte         { return m.qos }
func (m fakeMessage) Duplicate() bool   { return m.duplicate }
func (m fakeMessage) Payload() []byte   { return m.payload }
func (m fakeMessage) Ack()              { *m.acks++ }
func (fakeMessage) Topic() string       { return "" }

// stalled is an inbox whose worker for nikos is busy until finish.
type stalled struct {
	*inbox
	t       *testing.T
	gate    chan struct{}
	handled chan uint16
}

func newStalled(t *testing.T) *stalled {
	s := &stalled{t: t, gate: make(chan struct{}), handled: make(chan uint16, 2*mailbox.MaxQueued)}
	s.inbox = newInbox(func(d delivery) bool {
		s.handled <- d.MessageID()
		<-s.gate
		return false
	})
	s.expect(nil, from("nikos", fakeMessage{id: 1, qos: 1}))
	<-s.handled
	return s
}

func from(agent string, m fakeMessage) delivery {
	return delivery{Message: m, channel: fromChannel, account: mailbox.Account{Agent: agent}}
}

func (s *stalled) expect(want error, d delivery) {
	s.t.Helper()
	if err := s.add(d); !errors.Is(err, want) {
		s.t.Errorf("got %v, want %v", err, want)
	}
}

// finish returns the ids of the messages that were waiting.
func (s *stalled) finish() (ids []uint16) {
	s.t.Helper()
	close(s.gate)
	s.close()
	if len(s.queues)+len(s.held)+s.weight != 0 {
		s.t.Errorf("the inbox still holds %v, %v, %d bytes", s.queues, s.held, s.weight)
	}
	for len(s.handled) > 0 {
		ids = append(ids, <-s.handled)
	}
	return ids
}

func TestInboxKnowsTheRepeatOfAWaitingMessage(t *testing.T) {
	s := newStalled(t)
	defer s.finish()
	if !s.isRepeat(from("nikos", fakeMessage{id: 1, duplicate: true})) ||
		s.isRepeat(from("nikos", fakeMessage{id: 2, duplicate: true})) {
		t.Error("the inbox mistakes what it holds")
	}
}

func TestInboxShedsQoS0First(t *testing.T) {
	s := newStalled(t)
	third := make([]byte, inboxBytes/3)
	for n, m := range []fakeMessage{{payload: third}, {payload: third}, {id: 2, qos: 1, payload: third}} {
		s.expect(nil, from(fmt.Sprint(n), m))
	}
	if got := slices.Sorted(slices.Values(s.finish())); !slices.Equal(got, []uint16{0, 2}) {
		t.Errorf("handled %v", got)
	}
}

func TestFullQueueStillTakesRepliesAndPresence(t *testing.T) {
	s := newStalled(t)
	d := from("nikos", fakeMessage{qos: 1})
	for range mailbox.MaxQueued {
		s.expect(nil, d)
	}
	s.expect(mailbox.ErrQueueFull, d)
	s.expect(nil, from("other", fakeMessage{qos: 1}))
	reply, presence := d, d
	reply.owed, presence.channel = true, presenceChannel
	s.expect(nil, reply)
	s.expect(nil, presence)
	if got := len(s.finish()); got != mailbox.MaxQueued+3 {
		t.Errorf("handled %d", got)
	}
}

func TestQueueIsBoundedInBytes(t *testing.T) {
	s := newStalled(t)
	defer s.finish()
	half := from("nikos", fakeMessage{qos: 1, payload: make([]byte, mailbox.MaxQueuedBytes/2)})
	half.owed = true
	for _, want := range []error{nil, nil, mailbox.ErrQueueFull} {
		s.expect(want, half)
	}
}

func TestNewestOfExcessPresencesCounts(t *testing.T) {
	s := newStalled(t)
	var acks int
	for id := range uint16(10) {
		d := from("nikos", fakeMessage{id: id + 2, qos: 1, acks: &acks})
		d.channel, d.excess = presenceChannel, true
		s.expect(nil, d)
	}
	if got := s.finish(); !slices.Equal(got, []uint16{11}) || acks != 9 {
		t.Errorf("handled %v, and acknowledged %d others", got, acks)
	}
}
