package mqttapi

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/testing/mqtttest"
)

// trickle is a rate that allows one message, and no other while a test runs.
const trickle = 0.001

func registrations(count int) (payloads []string) {
	for n := range count {
		payloads = append(payloads, fmt.Sprintf(`{"id":"%d","action":"REGISTER"}`, n))
	}
	return payloads
}

func TestRefusedMessageCanBeSentAgain(t *testing.T) {
	r := newRig(t, bazaar())
	r.connectWith(Options{Broker: "tcp://" + r.broker.Addr(), Limits: mailbox.NewLimits(trickle)})
	nikos := r.seller("nikos")
	const leave = `{"id":"b","action":"LEAVE"}`
	nikos.Send(leave, leave)
	first, second := nikos.ExpectError(agora.CodeRateLimited), nikos.ExpectError(agora.CodeRateLimited)
	if first.ReplyTo != "b" || !strings.Contains(first.Text, "0.001 a second") || first.Now.Year() != 2024 ||
		first.ID == second.ID || !r.listed("nikos") {
		t.Errorf("got %+v and %+v; listed: %t", first, second, r.listed("nikos"))
	}

	r.bridge.Close()
	r.connect(r.broker.Addr())
	nikos.Send(leave)
	for m := nikos.Next(); m.Action != agora.ActionAnswer || m.ReplyTo != "b"; {
		m = nikos.Next()
	}
	if r.listed("nikos") {
		t.Error("the LEAVE was not carried out")
	}
}

func TestRepliesDoNotCountAgainstTheRate(t *testing.T) {
	const buyers = 10
	configurations := bazaar()
	for n := range buyers {
		configurations[fmt.Sprintf("bazaar/agents/b%d.JSON", n)] = oliveBuyer
	}
	onBothBrokers(t, configurations, trickle, func(r *rig) {
		nikos := r.seller("nikos")
		var replies []string
		for n := range buyers {
			r.start(fmt.Sprint("b", n))
			replies = append(replies, fmt.Sprintf(offer, fmt.Sprint(n), nikos.Expect(agora.ActionQuery).ID))
		}
		nikos.Send(replies...)
		for receipts := 0; receipts < buyers; {
			switch m := nikos.Next(); m.Action {
			case agora.ActionReceipt:
				receipts++
			case agora.ActionError:
				r.Fatalf("refused: %s", m.Text)
			}
		}
		nikos.Sendf(offer, "unasked", "m1")
		nikos.ExpectError(agora.CodeRateLimited)
	})
}

func TestFloodHoldsUpNobodyElse(t *testing.T) {
	const flood = 5000 // more than the brokers' windows
	onBothBrokers(t, bazaar(), 1e6, func(r *rig) {
		// The flooder's first message cannot be stored, so its queue never moves.
		r.failWrites(`INSERT ON inbox WHEN NEW.id = '0'`)
		r.Cleanup(r.bridge.stopWork)
		flooder := r.dial("other")
		flooder.Send(registrations(flood)...)
		r.sellToXenos(r.seller("nikos"))
		if m := flooder.ExpectError(agora.CodeRateLimited); !strings.Contains(m.Text, fmt.Sprint(mailbox.MaxQueued)) {
			r.Errorf("got %+v", m)
		}
	})
}

func TestMadeUpAgorasShareOneAllowance(t *testing.T) {
	r := newRig(t, bazaar())
	r.connectWith(Options{Broker: "tcp://" + r.broker.Addr(), Limits: mailbox.NewLimits(trickle)})
	for n, code := range []agora.Code{agora.CodeUnknownAgora, agora.CodeRateLimited} {
		a := mqtttest.Dial(t, r.broker.Addr(), fmt.Sprint("atlantis", n), "nikos")
		a.Send(register)
		a.ExpectError(code)
	}
}

func TestLastOfAFloodOfPresencesCounts(t *testing.T) {
	r := newRig(t, bazaar())
	r.connectWith(Options{Broker: "tcp://" + r.broker.Addr(), Limits: mailbox.NewLimits(trickle)})
	nikos, viewer := r.seller("nikos"), r.watch()
	nikos.Publish(mqtttest.Topic("bazaar", "presence", "nikos"),
		append(slices.Repeat([]string{"online"}, 2*mailbox.MaxQueued), "offline")...)
	for r.nextEvent(viewer).Change != "offline" {
		r.must(r.bridge.Ready())
	}
}

func TestSlowAgentHoldsUpNobodyElse(t *testing.T) {
	onBothBrokers(t, bazaar(), 0, func(r *rig) {
		r.dial("other", func(o *mqtt.ClientOptions) { o.SetAutoAckDisabled(true) })
		for n := range 50 {
			r.post("other", fmt.Sprint(n))
		}
		r.sellToXenos(r.seller("nikos"))
	})
}

func TestOversizedMessageIsAnsweredByID(t *testing.T) {
	onBothBrokers(t, bazaar(), 0, func(r *rig) {
		nikos := r.dial("nikos")
		nikos.Sendf(`{"action":"REGISTER","catalog":[{"id":"inner"}],"description":%q,"id":"a"}`,
			strings.Repeat("a", 4*agora.MaxMessage))
		if m := nikos.ExpectError(agora.CodeTooLarge); m.ReplyTo != "a" || m.Now.IsZero() {
			r.Errorf("got %+v", m)
		}
		nikos.Send(register)
		r.expectAnswerTo(nikos, "a")
	})
}

func TestAReplyBehindItsSendersOwnMessagesHoldsUpNoTimeout(t *testing.T) {
	configurations := bazaar()
	configurations["bazaar/agora.JSON"] = `{"clock":{"start":"2024-05-20T09:00:00Z"},"replyTimeout":"50ms"}`
	r := serve(t, withModel(t, configurations, []string{askNikos}, "Ann"))
	r.seller("nikos")
	busy := newStalled(t)
	defer busy.finish()
	reply := from("nikos", fakeMessage{id: 2, qos: 1})
	reply.owed, reply.arrival = true, r.executor.Arrive("bazaar")
	busy.expect(nil, reply)
	r.plan("Ann")()
	if !r.heard("Ann", agora.CodeNoReply) {
		t.Error("Ann was not told of the silence")
	}
}
