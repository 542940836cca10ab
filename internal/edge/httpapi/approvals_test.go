package httpapi

import (
	"net/http"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/worktest"
)

const approvals = heraklion + "/approvals"

type approvalPage struct {
	Items []struct{ ID, Buyer, Total string }
	Next  string
}

// hold has a new buyer order olives that need an approval.
func (s *site) hold(buyer string) {
	s.t.Helper()
	s.do(http.MethodPut, heraklion+"/agents/"+buyer, annsPrefix+`"haggle": false, "approval": "$total > 1"}`).is(201)
	for {
		summary := s.post(heraklion+"/conversations/"+buyer, "").is(200, `"spent":"0.00"`)
		if decode[progress](summary).Status != "idle" {
			summary.is(200, `"status":"waiting"`)
			return
		}
	}
}

func TestAPersonDecidesEachHeldPurchaseOnce(t *testing.T) {
	s := start(t, setup{})
	s.get(approvals).is(200, `"items":[]`)
	s.hold("Ann")
	s.hold("Bea")
	first := decode[approvalPage](s.get(approvals+"?limit=1").is(200, `"buyer":"Ann"`, `"status":"pending"`))
	second := decode[approvalPage](s.get(approvals+"?cursor="+first.Next).is(200, `"buyer":"Bea"`, `"next":null`))
	anns, beas := approvals+"/"+first.Items[0].ID, approvals+"/"+second.Items[0].ID

	s.post(anns, `{"approve": true}`, keyHeader, "k").is(200, `"status":"approved"`, `"receiptId":"r1"`)
	s.post(anns, `{"approve": true}`, keyHeader, "k").is(200).hasHeader(replayedHeader, "true")
	s.post(anns, `{"approve": false}`).refuses(409, agora.CodeConflict, "approved")
	s.post(heraklion+"/conversations/Ann/run?wait=true", "").is(200, `"state":"success"`, `"spent":"`+first.Items[0].Total)

	s.post(beas, `{"approve": false}`).is(200, `"status":"refused"`)
	s.post(beas, `{"approve": true}`).refuses(409, agora.CodeConflict, "refused")
	equal(t, "receipts", len(decode[page](s.get(heraklion+"/receipts")).Items), 1)
	s.follow(heraklion + "/events").skipTo(s.lastEvent(heraklion))
}

func TestTheHistoryOfApprovalsIsReadFromItsEnd(t *testing.T) {
	s := start(t, setup{})
	for _, buyer := range []string{"Ann", "Bea", "Cal"} {
		s.hold(buyer)
	}
	s.post(approvals+"/a1", `{"approve": true}`).is(200)
	s.post(approvals+"/a3", `{"approve": false}`).is(200)
	equal(t, "all", s.walk(approvals+"?status=all&sort=newest&limit=2"), "a3 a2|a1")
	equal(t, "closed", s.walk(approvals+"?status=closed&sort=newest&limit=1"), "a3|a1")
	equal(t, "pending", s.walk(approvals+"?sort=newest"), "a2")
}

func TestAPendingApprovalSaysWhatItLeavesAndWhatStandsInItsWay(t *testing.T) {
	type details struct {
		Offer      struct{ Shipping string }
		Remaining  string
		OwnerLimit struct{ Held, Left string }
		Obstacle   string
	}
	w := worktest.New(t, worktest.Files{
		"depot/agora.JSON": `{"settlement": "escrow", "owners": {"Ralph": {"limit": 100}}}`,
		"depot/agents/Remy.JSON": `{"owner": "Ralph", "remote": true, "budget": 50, "minReputation": 0.4,
			"goals": [{"item": "fig", "quantity": 9}], "approval": "$total > 5"}`,
		"depot/agents/Figs.JSON": `{"shipping": {"fee": 3}, "leadTime": "1d", "catalog": [{"item": "fig", "price": 2}]}`,
	})
	const messages = depot + "/agents/Remy/messages"
	s := start(t, setup{dir: w.Dir})
	s.post(messages, `{"id": "1", "action": "QUERY", "targetAgent": "Figs", "topic": "1 fig"}`).is(200)
	s.post(messages, `{"id": "2", "action": "BUY", "offerId": "o1"}`).is(200, `"RECEIPT"`)
	s.post(messages, `{"id": "3", "action": "QUERY", "targetAgent": "Figs", "topic": "4 fig"}`).is(200)
	s.post(messages, `{"id": "4", "action": "BUY", "offerId": "o2"}`).is(200, `"held"`)
	got := decode[details](s.get(depot + "/approvals/a1").is(200))
	equal(t, "shipping", got.Offer.Shipping, "3.00")
	equal(t, "left", got.Remaining+" "+got.OwnerLimit.Left+" "+got.OwnerLimit.Held, "34.00 84.00 11.00")
	equal(t, "obstacle", got.Obstacle, "")

	// The seller cancels the first order, which takes its reputation below the buyer's minimum.
	s.do(http.MethodPut, depot+"/agents/Figs", `{"remote": true, "role": "seller"}`).is(200)
	s.post(depot+"/agents/Figs/messages", `{"id": "5", "action": "CANCEL", "orderId": "r1"}`).is(200, `"cancelled"`)
	s.get(depot+"/approvals/a1").is(200, `"obstacle":"the reputation of Figs has fallen`)

	s.post(depot+"/approvals/a1", `{"approve": false}`).is(200)
	got = decode[details](s.get(depot + "/approvals/a1").is(200))
	equal(t, "once refused", got, details{Offer: got.Offer})
}

func TestADecisionMustBeSpelledOut(t *testing.T) {
	s := start(t, setup{})
	s.hold("Ann")
	path := approvals + "/" + decode[approvalPage](s.get(approvals)).Items[0].ID
	s.post(path, "").refuses(400, agora.CodeInvalid, "body is required")
	for _, content := range []string{`{}`, `{"approve": null}`, `{"approve": "yes"}`, `{"approve": 1}`, `{"approved": true}`} {
		s.post(path, content).refuses(422, agora.CodeInvalid, "approve")
	}
	s.post(approvals+"/a99", `{"approve": true}`).refuses(404, agora.CodeUnknownApproval, "a99")
	s.get(approvals).is(200, `"status":"pending"`)
}

func TestAnExpiredApprovalCannotBeDecided(t *testing.T) {
	s := start(t, setup{dir: worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"approvalTimeout": "10ms"}`).Dir})
	events := s.follow(heraklion + "/events")
	s.do(http.MethodPut, ann, annsPrefix+`"approval": "$total > 1"}`).is(201)
	s.post(heraklion+"/conversations/Ann/run", "").is(202)
	// The first is the hold, and the second its end.
	for seen := 0; seen < 2; {
		if events.next().Type == "approval" {
			seen++
		}
	}
	s.post(approvals+"/a1", `{"approve": true}`).refuses(409, agora.CodeConflict, "expired")
}
