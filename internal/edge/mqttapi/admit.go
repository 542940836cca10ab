package mqttapi

import (
	"errors"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mailbox"
)

// take runs on paho's only reader, so it must not wait for the database or the broker.
func (b *Bridge) take(l *link, m mqtt.Message) {
	if l.alive.Err() != nil {
		return
	}
	d := b.newDelivery(l, m)
	var err error
	switch {
	case b.inbox.isRepeat(d):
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
	d.account = d.sender.account()
	if b.feed(d.sender.agora) == nil {
		// Making up agoras must not multiply an agent's allowance.
		d.account.Agora = ""
	}
	return d
}

func (b *Bridge) admitCommand(d delivery) (err error) {
	d.owed, err = b.limits.Admit(d.account, d.Payload())
	if err != nil {
		return err
	}
	if mailbox.MayBeReply(d.Payload()) {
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
	d.excess = !b.limits.TakeMessage(d.account)
	return b.inbox.add(d)
}
