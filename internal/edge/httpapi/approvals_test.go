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
