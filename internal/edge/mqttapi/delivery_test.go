package mqttapi

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestEachAgentIsAnsweredInOrder(t *testing.T) {
	const agents, messages = 20, 20
	r := serve(t, bazaar())
	var crowd []*mqtttest.Agent
	for n := range agents {
		crowd = append(crowd, r.dial(fmt.Sprint("seller-", n)))
	}
	for n := range messages {
		for _, a := range crowd {
			a.Sendf(`{"id":"%d","action":"REGISTER"}`, n)
		}
	}
	for _, a := range crowd {
		for n := range messages {
			r.expectAnswerTo(a, fmt.Sprint(n))
		}
	}
	r.awaitEmptyOutbox()
}

func TestRetainedCommandIsIgnored(t *testing.T) {
	r := newRig(t, bazaar())
	nikos := r.dial("nikos")
	nikos.Retain(mqtttest.Topic("bazaar", "from", "nikos"), register)
	r.connect(r.broker.Addr())
	nikos.Retain(mqtttest.Topic("bazaar", "from", "nikos"), register)
	r.expectNothingMore(nikos)
	if r.listed("nikos") {
		t.Error("the retained REGISTER was carried out")
	}
}

func TestServerRestartLosesNothing(t *testing.T) {
	r := serve(t, bazaar())
	nikos := r.seller("nikos")
	r.bridge.Close()
	if r.bridge.Ready() == nil {
		t.Error("a closed bridge is ready")
	}
	r.post("nikos", "in the outbox")
	r.must(r.executor.Close())
	nikos.Send(`{"id":"at the broker","action":"LEAVE"}`)

	r.open()
	r.connect(r.broker.Addr())
	r.expectAnswerTo(nikos, "in the outbox")
	r.expectAnswerTo(nikos, "at the broker")
	nikos.Send(register)
	r.expectAnswerTo(nikos, "a")
	if r.listed("nikos") {
		t.Error("a repeat from before the restart was carried out")
	}
}

func TestBrokerRestartLosesNothing(t *testing.T) {
	r := serve(t, bazaar())
	r.dial("nikos", mqtttest.Persistent("nikos")).Close()
	mqtttest.Subscribe(t, r.broker.Addr(), "agora/v1/bazaar/events", mqtttest.Persistent("viewer")).Close()
	r.must(r.bridge.Ready())
	r.broker.Close()
	r.awaitReady(false)
	const pending = 300 // more than one batch
	for n := range pending {
		r.post("nikos", fmt.Sprint(n))
	}

	r.startBroker(r.broker.Addr())
	r.awaitReady(true)
	nikos := r.dial("nikos", mqtttest.Persistent("nikos"))
	for n := range pending {
		r.expectAnswerTo(nikos, fmt.Sprint(n))
	}
	r.expectNothingMore(nikos)
	r.expectFeed(mqtttest.Subscribe(t, r.broker.Addr(), "agora/v1/bazaar/events", mqtttest.Persistent("viewer")), 0)
}

func TestDatabaseFailureIsRetriedAndHoldsUpNobodyElse(t *testing.T) {
	r := serve(t, bazaar())
	repair := r.failWrites(`INSERT ON inbox WHEN NEW.id = 'doomed'`)
	nikos := r.dial("nikos")
	nikos.Send(`{"id":"doomed","action":"REGISTER"}`)
	nikos.Send(`{"id":"next","action":"LEAVE"}`)
	r.awaitLog("the disk is on fire")
	r.seller("other")

	repair()
	r.expectAnswerTo(nikos, "doomed")
	r.expectAnswerTo(nikos, "next")
}

func TestUnstoredMessageStaysWithTheBroker(t *testing.T) {
	r := serve(t, bazaar())
	nikos := r.dial("nikos")
	r.must(r.executor.Close())
	nikos.Send(register)
	r.awaitLog("cannot store a message")
	r.bridge.stopWork()
	r.bridge.Close()

	r.open()
	r.connect(r.broker.Addr())
	r.expectAnswerTo(nikos, "a")
}

func TestOutgoingMessageIsNotRepeatedWhileTheOutboxCannotBeEmptied(t *testing.T) {
	r := serve(t, bazaar())
	repair := r.failWrites(`UPDATE OF published ON agoras`)
	nikos := r.seller("nikos")
	r.awaitLog("attempt=2")
	repair()
	r.expectNothingMore(nikos)
}

func TestAbsentSellerGetsItsReceiptOnReturn(t *testing.T) {
	r := newRig(t, withModel(t, bazaar(), []string{askNikos, fmt.Sprintf(buyOffer, 1)}, "Ann"))
	r.dial("nikos", mqtttest.Persistent("shop")).Close()
	r.restartBroker()
	r.connect(r.broker.Addr())
	nikos := r.seller("nikos")
	r.obtainOffer("Ann", nikos)
	nikos.Close()
	r.plan("Ann")()
	r.awaitEmptyOutbox()

	returned := r.dial("nikos", mqtttest.Persistent("shop"))
	for _, action := range []agora.Action{agora.ActionAnswer, agora.ActionQuery, agora.ActionAnswer, agora.ActionReceipt} {
		returned.Expect(action)
	}
}
