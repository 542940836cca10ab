package mqttapi

import (
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestASellerThatWasAwayFindsItsOrderAndSeesItThrough(t *testing.T) {
	configurations := withAnn("")
	configurations["bazaar/agora.JSON"] = `{"settlement":"escrow","replyTimeout":"60s"}`
	configurations["bazaar/agents/Ann.JSON"] = `{"remote":true,"budget":20,"goals":[{"item":"black olives","quantity":4}]}`
	r := serve(t, configurations)
	expect := func(a *mqtttest.Agent, replyTo string, status agora.OrderStatus) {
		t.Helper()
		if order := r.expectReply(a, agora.ActionOrder, replyTo).Order; order.Status != status {
			t.Fatalf("got %+v, want it %s", order, status)
		}
	}
	presence := mqtttest.Topic("bazaar", "presence", "nikos")
	ann, nikos := r.dial("ann"), r.seller("nikos", mqtttest.Will(presence, "offline"))
	ann.Send(`{"id":"q","action":"QUERY","targetAgent":"nikos","topic":"black olives"}`)
	nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
	id := nikos.Expect(agora.ActionAnswer).Offers[0].ID
	ann.Expect(agora.ActionOffer)
	before := r.lastEvent()
	nikos.Vanish()
	r.await("the last will", func() bool { return r.lastEvent() > before })
	ann.Sendf(buy, id)
	ann.Expect(agora.ActionReceipt)
	expect(ann, "", agora.OrderPaid)
	r.awaitEmptyOutbox()

	nikos = r.dial("nikos")
	nikos.Retain(presence, "online")
	nikos.Expect(agora.ActionReceipt)
	expect(nikos, "", agora.OrderPaid)
	nikos.Send(`{"id":"s","action":"STATUS"}`)
	open := r.expectReply(nikos, agora.ActionAnswer, "s").Orders
	nikos.Sendf(`{"id":"d","action":"DELIVER","orderId":%q}`, open[0].ID)
	expect(nikos, "d", agora.OrderDelivered)
	expect(ann, "", agora.OrderDelivered)
	ann.Send(`{"id":"a","action":"ACCEPT","orderId":"r1"}`, `{"id":"s","action":"STATUS"}`)
	expect(ann, "a", agora.OrderCompleted)
	expect(nikos, "", agora.OrderCompleted)
	if mission := r.expectReply(ann, agora.ActionAnswer, "s").Mission; mission.State != "success" ||
		len(mission.Orders) != 1 {
		t.Errorf("the mission is %+v", mission)
	}
	nikos.Send(`{"id":"s2","action":"STATUS"}`)
	if status := r.expectReply(nikos, agora.ActionAnswer, "s2"); status.Balance.String() != "1.50" ||
		len(status.Orders) > 0 {
		t.Errorf("the status is %+v", status)
	}
}
