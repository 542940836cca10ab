package httpapi

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

func TestEntriesInPartsMakeUpTheFile(t *testing.T) {
	s := start(t, setup{})
	s.get(xenos+"/entries").refuses(404, agora.CodeNoConversation, "Xenos")
	s.post(xenos+"/run?wait=true", "").is(200)
	var joined []json.RawMessage
	for cursor := new(""); cursor != nil; {
		part := decode[struct {
			Items []json.RawMessage
			Next  *string
			Flow  any
		}](s.get(xenos+"/entries?limit=7&cursor="+*cursor).is(200, `"spent":"19.50"`))
		equal(t, "the page has the flow", part.Flow != nil, len(joined) == 0)
		joined, cursor = append(joined, part.Items...), part.Next
	}
	file := decode[struct{ Conversation []json.RawMessage }](s.get(xenos))
	equal(t, "the entries", fmt.Sprintf("%s", joined), fmt.Sprintf("%s", file.Conversation))

	s.get(xenos+"/entries?cursor=5000").is(200, `"items":[],"next":null`)
	for _, cursor := range []string{"-1", "r1", "99999999999999999999"} {
		s.get(xenos+"/entries?cursor="+cursor).refuses(422, agora.CodeInvalid, cursor)
	}
}

func TestActivityOutlivesAClearButNotAReset(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos+"/run?wait=true", "").is(200)
	s.do("DELETE", xenos, "").is(204)
	activity := s.get(heraklion+"/activity").is(200, `"sales":3,"turnover":"19.50","receipts":[{"id":"r3"`, fmt.Sprintf(`"lastEvent":%d,`, s.lastEvent(heraklion)))
	equal(t, "offers", strings.Count(activity.body, `"paid":false`), 5)
	equal(t, "payments", strings.Count(activity.body, `"paid":true`), 3)
	s.post(heraklion+"/reset", "").is(204)
	s.get(heraklion+"/activity").is(200, `"sales":0,"turnover":"0.00","receipts":[],"prices":[]`)
}

func TestAllBuyersStartAtOneMarketTime(t *testing.T) {
	s := start(t, setup{})
	// Started after Xenos, this one would find its deadline passed.
	s.do("PUT", heraklion+"/agents/Zoe", `{"role": "buyer", "budget": 5, "deadline": "2024-05-20", "goals": [{"item": "black olives", "quantity": 4}]}`).is(201)
	s.post(heraklion+"/run", "").is(204)
	s.post(xenos+"/run?wait=true", "").is(200, `"state":"success"`)
	s.get(heraklion+"/conversations/Zoe").is(200, `"state":"success"`)
	s.post(heraklion+"/run", "").is(204)
}

func TestIndexNamesTheCallersRole(t *testing.T) {
	s := start(t, setup{})
	equal(t, "the role on an open server", decode[index](s.get("/v1").is(200, `"models":["builtin",`)).Role, "")
	s.get("/v1", authorization, s.bearer(access.Viewer)).is(200, `"role":"viewer"`)
	s.get("/v1", authorization, s.bearer(access.Admin)).is(200, `"role":"admin"`)
}
