package mqttapi

import (
	"reflect"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
)

const (
	askAll = `{"id":"q","action":"QUERY","targetAgent":"*","topic":"black olives","quantity":4}`
	buy    = `{"id":"b","action":"BUY","offerId":%q}`
)

// withAnn adds the remote buyer Ann, with further keys, and the hosted seller Moe.
func withAnn(keys string) files {
	configurations := bazaar()
	configurations["bazaar/agora.JSON"] = `{"clock":{"start":"2024-05-20T09:00:00Z"},"replyTimeout":"60s"}`
	configurations["bazaar/agents/Ann.JSON"] = `{"remote":true,` + keys + oliveBuyer[1:]
	configurations["bazaar/agents/Moe.JSON"] = `{"role":"seller","catalog":[{"item":"black olives","quantity":4,` +
		`"price":2,"floor":1}]}`
	return configurations
}

func (r *rig) expectReply(a *mqtttest.Agent, action agora.Action, id string) agora.Message {
	r.Helper()
	m := a.Expect(action)
	if m.ReplyTo != id {
		r.Fatalf("got %+v, want the reply to %q", m, id)
	}
	return m
}

// askMoe returns Ann, and the id of the only offer.
func (r *rig) askMoe() (*mqtttest.Agent, string) {
	r.Helper()
	ann := r.dial("ann")
	ann.Send(askAll)
	return ann, r.expectReply(ann, agora.ActionOffer, "q").Offers[0].ID
}

func TestRemoteBuyerBuysFromARemoteSeller(t *testing.T) {
	onBothBrokers(t, withAnn(""), 0, func(r *rig) {
		ann, nikos, other := r.dial("ann"), r.seller("nikos"), r.seller("other")
		ann.Send(askAll)
		nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
		other.Sendf(`{"id":"b","action":"ANSWER","replyTo":%q,"text":"Sold out."}`, other.Expect(agora.ActionQuery).ID)
		if all := r.expectReply(ann, agora.ActionOffer, "q"); all.From != agora.Market || len(all.Offers) != 2 ||
			len(all.Replies) != 3 {
			r.Errorf("got %+v", all)
		}

		id := nikos.Expect(agora.ActionAnswer).Offers[0].ID
		ann.Sendf(buy, id)
		receipt := r.expectReply(ann, agora.ActionReceipt, "b")
		ann.Sendf(buy, id)
		if again := ann.Next(); !reflect.DeepEqual(again, receipt) ||
			nikos.Expect(agora.ActionReceipt).Receipt.ID != receipt.Receipt.ID {
			r.Errorf("got %+v, and then %+v", receipt, again)
		}
		ann.Send(`{"id":"more","action":"WAIT"}`)
		ann.ExpectError(agora.CodeFinished)
	})
}

func TestRemoteBuyersOtherActions(t *testing.T) {
	onBothBrokers(t, withAnn(""), 0, func(r *rig) {
		ann, id := r.askMoe()
		ann.Send(`{"id":"who","action":"QUERY","targetAgent":"Archos","topic":"olives"}`)
		if agents := r.expectReply(ann, agora.ActionAnswer, "who").Agents; !reflect.DeepEqual(agents, []string{"Moe"}) {
			r.Errorf("the directory names %q", agents)
		}
		ann.Sendf(`{"id":"n","action":"NEGOTIATE","offerId":%q,"total":"1.80"}`, id)
		r.expectReply(ann, agora.ActionOffer, "n")
		ann.Send(`{"id":"w","action":"WAIT","until":"2024-05-21"}`)
		if now := r.expectReply(ann, agora.ActionAnswer, "w").Now; now.Day() != 21 {
			r.Errorf("the wait is over at %s", now)
		}
		ann.Send(`{"id":"l","action":"LEAVE"}`)
		r.expectReply(ann, agora.ActionAnswer, "l")
	})
}

func TestPausedBuyerIsTold(t *testing.T) {
	r := serve(t, withAnn(""))
	ann, id := r.askMoe()
	_, err := r.executor.Pause(t.Context(), "Ann", "bazaar")
	r.must(err)
	ann.Sendf(buy, id)
	ann.ExpectError(agora.CodePaused)
}

func TestHeldPurchaseIsAnsweredTwice(t *testing.T) {
	onBothBrokers(t, withAnn(`"approval":"$total > 1",`), 0, func(r *rig) {
		ann, id := r.askMoe()
		decide := func(ownID string, approve bool) {
			ann.Sendf(`{"id":%q,"action":"BUY","offerId":%q}`, ownID, id)
			held := r.expectReply(ann, agora.ActionAnswer, ownID)
			if held.Code != agora.CodeHeld {
				r.Fatalf("got %+v", held)
			}
			_, err := r.executor.Decide(r.Context(), "bazaar", held.ApprovalID, approve)
			r.must(err)
		}
		decide("first", false)
		if m := r.expectReply(ann, agora.ActionError, "first"); m.Code != agora.CodeApprovalRefused {
			r.Errorf("got %+v", m)
		}
		ann.Send(`{"id":"again","action":"QUERY","targetAgent":"Moe","topic":"black olives"}`)
		id = r.expectReply(ann, agora.ActionOffer, "again").Offers[0].ID
		decide("second", true)
		r.expectReply(ann, agora.ActionReceipt, "second")
	})
}

func TestRemoteBuyerHearsOfAWithdrawal(t *testing.T) {
	r := serve(t, withAnn(""))
	ann, nikos := r.dial("ann"), r.seller("nikos")
	ann.Send(`{"id":"q","action":"QUERY","targetAgent":"nikos","topic":"black olives"}`)
	nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
	id := r.expectReply(ann, agora.ActionOffer, "q").Offers[0].ID
	nikos.Sendf(`{"id":"c","action":"WITHDRAW","offerId":%q}`, id)
	if m := ann.Expect(agora.ActionWithdraw); m.OfferID != id || m.From != "nikos" {
		t.Errorf("got %+v", m)
	}
}

func TestOfflineSellerIsNotAskedAndGetsItsReceiptOnReturn(t *testing.T) {
	onBothBrokers(t, withAnn(""), 0, func(r *rig) {
		presence := mqtttest.Topic("bazaar", "presence", "nikos")
		ann, nikos := r.dial("ann"), r.seller("nikos", mqtttest.Will(presence, "offline"))
		ann.Send(askAll)
		nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
		id := nikos.Expect(agora.ActionAnswer).Offers[0].ID
		ann.Expect(agora.ActionOffer)
		before := r.lastEvent()
		nikos.Vanish()
		r.await("the last will", func() bool { return r.lastEvent() > before })

		ann.Send(`{"id":"again","action":"QUERY","targetAgent":"*","topic":"black olives"}`)
		if replies := r.expectReply(ann, agora.ActionOffer, "again").Replies; len(replies) != 1 {
			r.Errorf("the replies are %+v", replies)
		}
		ann.Sendf(buy, id)
		ann.Expect(agora.ActionReceipt)
		r.awaitEmptyOutbox()
		nikos = r.dial("nikos")
		nikos.Retain(presence, "online")
		nikos.Expect(agora.ActionReceipt)
	})
}

func TestLookAlikeNameIsTaken(t *testing.T) {
	impostor := serve(t, withAnn("")).dial("m\u043ee") // with a Cyrillic o
	impostor.Send(register)
	impostor.ExpectError(agora.CodeNameTaken)
}
