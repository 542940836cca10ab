package mqttapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

// puppet is a broker whose every packet is the test's to send.
type puppet struct {
	*rig
	listener net.Listener
	conn     net.Conn
}

func newPuppet(t *testing.T) *puppet {
	r := newRig(t, bazaar())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	// Closing makes a test fail that would otherwise hang.
	ctx, cancel := context.WithTimeout(t.Context(), mqtttest.Timeout)
	t.Cleanup(cancel)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	return &puppet{rig: r, listener: listener}
}

// connect starts the bridge, and returns a function that waits for the outcome.
func (p *puppet) connect(ctx context.Context) (wait func() error) {
	done := make(chan error, 1)
	go func() {
		var err error
		p.bridge, err = Connect(ctx, p.executor, Options{Broker: "tcp://" + p.listener.Addr().String(), Logger: p.logger()})
		done <- err
	}()
	wait = sync.OnceValue(func() error { return <-done })
	p.Cleanup(func() {
		if wait() == nil {
			p.bridge.stopWork()
			p.bridge.Close()
		}
	})
	return wait
}

func (p *puppet) accept() {
	p.Helper()
	conn, err := p.listener.Accept()
	p.must(err)
	ctx, cancel := context.WithTimeout(p.Context(), mqtttest.Timeout)
	p.Cleanup(cancel)
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	p.conn = conn
	if hello := read[*packets.ConnectPacket](p); hello.CleanSession || hello.ProtocolVersion != mqtt311 {
		p.Errorf("the bridge connects with %v", hello)
	}
}

// admit accepts a connection, and answers its subscription with a return code.
func (p *puppet) admit(code byte) {
	p.Helper()
	p.accept()
	p.must(packets.NewControlPacket(packets.Connack).Write(p.conn))
	answer := packets.NewControlPacket(packets.Suback).(*packets.SubackPacket)
	answer.MessageID, answer.ReturnCodes = read[*packets.SubscribePacket](p).MessageID, []byte{code}
	p.must(answer.Write(p.conn))
}

func (p *puppet) acknowledge(publish *packets.PublishPacket) {
	p.Helper()
	answer := packets.NewControlPacket(packets.Puback).(*packets.PubackPacket)
	answer.MessageID = publish.MessageID
	p.must(answer.Write(p.conn))
}

func command(id uint16, payload string) *packets.PublishPacket {
	publish := packets.NewControlPacket(packets.Publish).(*packets.PublishPacket)
	publish.Qos, publish.MessageID, publish.TopicName, publish.Payload = atLeastOnce, id, "agora/v1/bazaar/from/nikos",
		[]byte(payload)
	return publish
}

// read skips to the next packet of a type.
func read[T packets.ControlPacket](p *puppet) T {
	p.Helper()
	for {
		packet, err := packets.ReadPacket(p.conn)
		p.must(err)
		if wanted, ok := packet.(T); ok {
			return wanted
		}
	}
}

func TestRefusedSubscriptionFailsConnect(t *testing.T) {
	p := newPuppet(t)
	wait := p.connect(t.Context())
	p.admit(128)
	if err := wait(); !errors.Is(err, errSubscription) {
		t.Errorf("got %v", err)
	}
}

func TestConnectEndsWithItsContext(t *testing.T) {
	p := newPuppet(t)
	ctx, cancel := context.WithCancel(t.Context())
	wait := p.connect(ctx)
	p.accept()
	cancel()
	if err := wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestConnectNamesABadURL(t *testing.T) {
	r := newRig(t, bazaar())
	for _, url := range []string{
		"", r.broker.Addr(), "tcp://user:secret@[bad", "http://user:secret@127.0.0.1", "tcp://user:1/secret@127.0.0.1",
	} {
		_, err := Connect(t.Context(), r.executor, Options{Broker: url})
		if err == nil || !strings.Contains(err.Error(), "must be a URL") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", url, err)
		}
	}
}

func TestUnacknowledgedOutgoingMessageOutlastsReconnects(t *testing.T) {
	p := newPuppet(t)
	p.post("nikos", "a")
	wait := p.connect(t.Context())
	p.admit(atLeastOnce)
	p.must(wait())
	message := string(read[*packets.PublishPacket](p).Payload)

	var again *packets.PublishPacket
	for range 2 {
		p.must(p.conn.Close())
		p.admit(atLeastOnce)
		again = read[*packets.PublishPacket](p)
		if string(again.Payload) != message || again.Qos != atLeastOnce || again.Retain {
			t.Fatalf("got %v, want %s", again, message)
		}
	}
	if messages, err := p.executor.Outbox(t.Context(), "bazaar", 0); err != nil || len(messages) != 1 {
		t.Fatalf("the outbox holds %v, %v", messages, err)
	}
	p.acknowledge(again)
	p.awaitEmptyOutbox()
}

func TestStalledFeedHoldsUpNoOutgoingMessage(t *testing.T) {
	p := newPuppet(t)
	wait := p.connect(t.Context())
	p.admit(atLeastOnce)
	p.must(wait())
	var events int
	for n := range 2 * eventsInFlight {
		p.post("nikos", strings.Repeat("a", n+1))
		publish := read[*packets.PublishPacket](p)
		for ; publish.TopicName == eventsTopic("bazaar"); publish = read[*packets.PublishPacket](p) {
			events++
		}
		p.acknowledge(publish)
	}
	if events == 0 || events > eventsInFlight {
		t.Errorf("%d events were in flight", events)
	}
}

func TestBacklogIsStoredThenAcknowledgedBeforeTheSubscription(t *testing.T) {
	p := newPuppet(t)
	p.connect(t.Context())
	p.accept()
	p.must(packets.NewControlPacket(packets.Connack).Write(p.conn))
	p.must(command(7, register).Write(p.conn))
	if id := read[*packets.PubackPacket](p).MessageID; id != 7 || !p.listed("nikos") {
		t.Errorf("packet %d was acknowledged; stored: %t", id, p.listed("nikos"))
	}
}

func TestRepeatedPresenceDoesNotUndoANewerOne(t *testing.T) {
	p := newPuppet(t)
	p.post("nikos", "a")
	wait := p.connect(t.Context())
	p.admit(atLeastOnce)
	p.must(wait())
	for id, step := range []struct {
		payload        string
		repeat, online bool
	}{{"online", true, true}, {"offline", false, false}, {"online", true, false}, {"online", false, true}} {
		presence := command(uint16(id+1), step.payload)
		presence.TopicName, presence.Dup = mqtttest.Topic("bazaar", "presence", "nikos"), step.repeat
		p.must(presence.Write(p.conn))
		read[*packets.PubackPacket](p)
		a, err := p.executor.Agent(t.Context(), "nikos", "bazaar")
		p.must(err)
		if a.Online == nil || *a.Online != step.online {
			t.Fatalf("after %+v: got %+v", step, a)
		}
	}
}

func TestNotReadyUntilSubscribedAgain(t *testing.T) {
	p := newPuppet(t)
	wait := p.connect(t.Context())
	p.admit(atLeastOnce)
	p.must(wait())
	p.must(p.conn.Close())

	p.admit(128)
	p.awaitLog("refuses")
	if p.bridge.Ready() == nil {
		t.Error("the bridge is ready without a subscription")
	}
	p.admit(atLeastOnce)
	p.awaitReady(true)
}

func TestEnormousMessageIsRefusedAndAcknowledged(t *testing.T) {
	p := newPuppet(t)
	wait := p.connect(t.Context())
	p.admit(atLeastOnce)
	p.must(wait())
	p.must(command(7, `{"id":"big","text":"`+strings.Repeat("a", 2*maxIDSearch)+`"}`).Write(p.conn))
	var acknowledged, refused bool
	for !acknowledged || !refused {
		switch packet := read[packets.ControlPacket](p).(type) {
		case *packets.PubackPacket:
			acknowledged = packet.MessageID == 7
		case *packets.PublishPacket:
			refused = strings.Contains(string(packet.Payload), `"replyTo":"big","code":"too_large"`)
		}
	}
	p.must(p.bridge.Ready())
}

func TestFullInboxLeavesMessagesWithTheBroker(t *testing.T) {
	p := newPuppet(t)
	repair := p.failWrites(`INSERT ON inbox`)
	wait := p.connect(t.Context())
	p.admit(atLeastOnce)
	p.must(wait())
	p.must(command(1, register).Write(p.conn))
	for id := range uint16(inboxBytes / agora.MaxMessage) {
		ballast := command(id+2, fmt.Sprintf("%-*s", agora.MaxMessage, `{"id":"a"}`))
		ballast.TopicName += fmt.Sprint(id / 16)
		// The bridge hangs up before the last of them.
		_ = ballast.Write(p.conn)
	}
	p.await("the bridge to stop taking messages", func() bool { return errors.Is(p.bridge.Ready(), errInboxFull) })

	repair()
	p.admit(atLeastOnce)
	p.awaitReady(true)
	// The bridge comes back once its inbox has room, which may be before the next attempt to store this message.
	p.await("the first message to be stored", func() bool { return p.listed("nikos") })
}
