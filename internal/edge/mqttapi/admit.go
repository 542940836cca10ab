package mqttapi

import (
	"bytes"
	"errors"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agora"
)

// take runs on paho's only reader, so it must not wait for the database or the broker.
func (b *Bridge) take(l *link, m mqtt.Message) {
	if l.alive.Err() != nil {
		return
	}
	d := b.newDelivery(l, m)
	var err error
	switch {
	case b.inbox.holds(d):
		// The broker repeats what takes long to store.
	case d.channel == presenceChannel:
		err = b.admitPresence(d)
	// A retained command would be carried out again at every connection.
	case d.channel == fromChannel && !m.Retained():
		err = b.admitCommand(d)
	default:
		m.Ack()
	}
	if errors.Is(err, errInboxFull) {
		// The broker keeps the message, and sends it again over the next link.
		l.drop(err)
	} else if err != nil {
		b.turnedAway.WithLabelValues(string(agora.CodeOf(err))).Inc()
		b.turnAway(d, err)
		m.Ack()
	}
}

func (b *Bridge) newDelivery(l *link, m mqtt.Message) delivery {
	d := delivery{Message: m, link: l}
	d.sender, d.channel = parseTopic(m.Topic())
	if d.account = d.sender; b.feeds[d.sender.agora] == nil {
		// Making up agoras must not multiply an agent's allowance.
		d.account.agora = ""
	}
	return d
}

func (b *Bridge) admitCommand(d delivery) error {
	if size := len(d.Payload()); size > agora.MaxMessage {
		return agora.Errorf(agora.CodeTooLarge, "the message has %d bytes: the limit is %d", size, agora.MaxMessage)
	}
	// Only the market can tell a true reply. A false one uses up the place of a true one.
	replies := bytes.Contains(d.Payload(), []byte(`"replyTo"`))
	d.owed = replies && b.allowances.takeReply(d.account)
	if !d.owed && !b.allowances.takeMessage(d.account) {
		return agora.Errorf(agora.CodeRateLimited, "too many messages: the limit is %g a second, and %d at once; send this one again later",
			b.allowances.rate, b.allowances.burst)
	}
	if replies {
		d.arrival = b.executor.Arrive(d.sender.agora)
	}
	return b.inbox.add(d)
}

// admitPresence refuses nothing, since a last will cannot be sent again.
func (b *Bridge) admitPresence(d delivery) error {
	_, ok := readPresence(d.Payload())
	if !ok || d.link.overtaken(d) {
		d.Ack()
		return nil
	}
	d.excess = !b.allowances.takeMessage(d.account)
	return b.inbox.add(d)
}
