package mqttapi

import (
	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/mailbox"
)

// overhead is what a message weighs besides its topic and payload: at worst, a goroutine.
const overhead = 4 << 10

// delivery is a message that the broker has handed over and that is not yet acknowledged.
type delivery struct {
	mqtt.Message
	link    *link
	channel string
	sender  address
	account mailbox.Account
	// owed marks the reply to a question, and excess a presence beyond the sender's rate.
	owed, excess bool
	// arrival is set for what may be a reply. It keeps the buyer waiting for as long as the message is queued.
	arrival *executor.Arrival
}

func (d delivery) size() int   { return len(d.Topic()) + len(d.Payload()) }
func (d delivery) weight() int { return overhead + d.size() }

// packet tells one unacknowledged QoS 1 message from all others.
type packet struct {
	link *link
	id   uint16
}

func (d delivery) packet() packet { return packet{d.link, d.MessageID()} }
