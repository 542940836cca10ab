package httpapi

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	buyer  = heraklion + "/agents/Ann"
	nikos  = heraklion + "/agents/nikos"
	status = `{"id": "s", "action": "STATUS"}`
)

func startWithAnn(t *testing.T) *site {
	w := worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"replyTimeout": "1m"}`).With(worktest.Files{
		"heraklion/agents/Ann.JSON": `{"remote": true, "budget": 20, "goals": [{"item": "figs", "quantity": 4}]}`,
	})
	return start(t, setup{dir: w.Dir})
}

func TestASaleOverREST(t *testing.T) {
	s := startWithAnn(t)
	s.post(buyer+"/messages", status).is(200, `"replyTo":"s"`, `"budget":"20.00"`, `"offers":[]`, `"stepsLeft":1000`)
	s.post(nikos+"/messages", `{"id": "r", "action": "REGISTER", "catalog": [{"item": "figs"}]}`).is(200, "directory")
	cursor := decode[inbox](s.get(nikos+"/inbox").is(200, `"replyTo":"r"`)).Next
	s.get(nikos+"/inbox?cursor="+cursor).is(200, `"items":[]`, `"next":"`+cursor+`"`)

	asked := make(chan answer)
	go func() {
		asked <- s.post(buyer+"/messages", `{"id": "q", "action": "QUERY", "targetAgent": "*", "topic": "4 figs"}`)
	}()
	mail := decode[inbox](s.get(nikos+"/inbox?wait=60&cursor="+cursor).is(200, `"QUERY"`))
	s.post(nikos+"/messages", fmt.Sprintf(`{"id": "o", "action": "OFFER", "replyTo": %q,
		"offers": [{"items": [{"item": "figs", "quantity": 4}], "total": "1.50"}]}`, mail.Items[0].ID)).is(200, `"o1"`)
	(<-asked).is(200, `"replyTo":"q"`, `"offerId":"o1"`)

	const buy = `{"id": "b", "action": "BUY", "offerId": "o1"}`
	first := s.post(buyer+"/messages", buy).is(200, `"RECEIPT"`)
	equal(t, "the repeat", s.post(buyer+"/messages", buy).body, first.body)
	s.post(buyer+"/messages", `{"id": "b", "action": "LEAVE"}`).is(200, `"id_reused"`)
	s.get(nikos+"/inbox?cursor="+mail.Next).is(200, `"RECEIPT"`)
	s.post(buyer+"/messages", `{"id": "t", "action": "STATUS"}`).is(200, `"remaining":"18.50"`, `"met":true`, `"finished"`)
	equal(t, "receipts in the buyer's inbox", strings.Count(s.get(buyer+"/inbox").body, `"RECEIPT"`), 1)
}

func TestABadMessageGetsAnErrorAndABadRequestAProblem(t *testing.T) {
	s := startWithAnn(t)
	for message, code := range map[string]agora.Code{
		``: agora.CodeInvalid, `[1]`: agora.CodeInvalid, "\xff": agora.CodeInvalid, `{"action": "STATUS"}`: agora.CodeInvalid,
		`{"id": "a", "action": "FLY", "url": "x"}`:                   agora.CodeUnknownAction,
		`{"id": "b", "action": "REGISTER"}`:                          agora.CodeNotAllowed,
		`{"id": "c", "topic": "` + strings.Repeat("a", 1<<18) + `"}`: agora.CodeTooLarge,
	} {
		s.post(buyer+"/messages", message).is(200, `"ERROR"`, `"code":"`+string(code)+`"`, `"now"`)
	}
	s.post(heraklion+"/agents/Xenos/messages", status).is(200, `"name_taken"`)
	s.post(nikos+"/messages", status).is(200, `"not_allowed"`)
	s.post("/v1/agoras/nowhere/agents/ann/messages", status).refuses(404, agora.CodeUnknownAgora, "nowhere")
	s.get(buyer+"/inbox?cursor=m1").refuses(422, agora.CodeInvalid, "cursor")
	s.get(buyer+"/inbox?wait=-1").refuses(422, agora.CodeInvalid, "wait")
	s.get(buyer+"/inbox?cursor=999&wait=0.01").is(200, `"items":[]`, `"next":"8"`)
}

func TestAnAgentsTokenReachesItsOwnRoutesOnly(t *testing.T) {
	s := startWithAnn(t)
	own, admin, viewer := s.bearer(access.Agent), s.bearer(access.Admin), s.bearer(access.Viewer)
	for _, path := range []string{nikos, "/v1/agoras/Heraklion/agents/Nik%6Fs"} {
		for bearer, want := range map[string]int{own: 200, admin: 200, viewer: 403, "": 401} {
			s.post(path+"/messages", status, authorization, bearer).is(want)
			s.get(path+"/inbox", authorization, bearer).is(want)
		}
	}
	for _, path := range []string{
		buyer + "/inbox", nikos, heraklion + "/receipts", "/v1/agoras/other/agents/nikos/inbox",
		nikos + "%2Finbox", nikos + "%2F..%2Fann/inbox", heraklion + "%2Fagents%2Fnikos%2Finbox%2F/receipts",
	} {
		s.get(path, authorization, own).refuses(403, agora.CodeNotAllowed, "agents/nikos/")
	}
	s.get(nikos+"/inbox/../../ann/inbox", authorization, own).is(404)
	s.do(http.MethodPut, nikos, oliveShop, authorization, own).is(403)
}

func TestAPollEndsWithItsToken(t *testing.T) {
	s := startWithAnn(t)
	own, viewer := s.bearer(access.Agent), s.bearer(access.Viewer)
	s.post(nikos+"/messages", `{"id": "r", "action": "REGISTER"}`, authorization, own).is(200)
	events := s.follow(heraklion+"/events?after=1", authorization, viewer)
	polled := make(chan answer)
	go func() { polled <- s.get(nikos+"/inbox?cursor=1&wait=60", authorization, own) }()
	equal(t, "the event of a first poll", events.next().Type, "agent")
	s.revoke(own)
	(<-polled).refuses(401, codeUnauthorized, "revoked")
}
