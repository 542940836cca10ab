//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"sync"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

// roamingSeller is nikos, who sells over MQTT to the buyers that are short of money. It
// sends each message once, so it would not get over one that is lost.
type roamingSeller struct {
	*cluster
	mu sync.Mutex
	// heard holds its messages by id, since they may come twice.
	heard  map[string]agora.Message
	offers []string
}

func (c *cluster) newRoamingSeller() *roamingSeller {
	c.t.Helper()
	n := &roamingSeller{cluster: c, heard: map[string]agora.Message{}}
	client := mqtttest.Subscribe(c.t, c.broker.URL, mqtttest.Topic("fair", "to", "nikos"), loginAs("nikos"),
		func(o *mqtt.ClientOptions) {
			o.SetOrderMatters(false).SetDefaultPublishHandler(n.hear)
		})
	client.Publish(mqtttest.Topic("fair", "from", "nikos"),
		`{"id": "hello", "action": "REGISTER", "catalog": [{"item": "figs"}, {"item": "honey"}, {"item": "thyme"}]}`)
	c.any().await("the seller's registration", func() bool {
		return n.has(func(m agora.Message) bool { return m.ReplyTo == "hello" })
	})
	return n
}

func (n *roamingSeller) hear(client mqtt.Client, packet mqtt.Message) {
	var m agora.Message
	_ = json.Unmarshal(packet.Payload(), &m) // what is not read counts as lost
	n.mu.Lock()
	defer n.mu.Unlock()
	if _, again := n.heard[m.ID]; again {
		return
	}
	n.heard[m.ID] = m
	if m.Action != agora.ActionQuery {
		return
	}
	id, reply := "re-"+m.ID, `"action": "ANSWER", "text": "not for you"`
	if n.budgets[m.From] < richBudget {
		n.offers, reply = append(n.offers, id),
			fmt.Sprintf(`"action": "OFFER", "offers": [{"items": [{"item": %q}], "total": 1, "final": true}]`, m.Topic)
	}
	client.Publish(mqtttest.Topic("fair", "from", "nikos"), 1, false,
		fmt.Sprintf(`{"id": %q, "replyTo": %q, %s}`, id, m.ID, reply))
}

func (n *roamingSeller) count(fits func(agora.Message) bool) (count int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, m := range n.heard {
		if fits(m) {
			count++
		}
	}
	return count
}

func (n *roamingSeller) has(fits func(agora.Message) bool) bool { return n.count(fits) > 0 }

// checkNothingLost is for the end, when each buyer has asked for each item.
func (n *roamingSeller) checkNothingLost(s *server) {
	n.t.Helper()
	equal(n.t, "questions to nikos", n.count(func(m agora.Message) bool { return m.Action == agora.ActionQuery }),
		len(n.budgets)*len(fairItems))
	for _, id := range n.offers {
		s.await("the answer to "+id, func() bool {
			return n.has(func(m agora.Message) bool { return m.ReplyTo == id && len(m.Offers) == 1 })
		})
	}
	sales := 0
	for _, r := range s.receipts() {
		if r.Seller == "nikos" {
			sales++
			s.await("the receipt "+r.ID, func() bool {
				return n.has(func(m agora.Message) bool { return m.Receipt != nil && m.Receipt.ID == r.ID })
			})
		}
	}
	equal(n.t, "nikos has sold", sales > 0, true)
	equal(n.t, "errors sent to nikos", n.count(func(m agora.Message) bool { return m.Action == agora.ActionError }), 0)
}
