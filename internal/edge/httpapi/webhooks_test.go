package httpapi

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/webhook"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAWebhooksFailuresCanBeSeenAndSentAgain(t *testing.T) {
	const hooks, team = heraklion + "/webhooks", heraklion + "/webhooks/Team"
	var status atomic.Int64
	status.Store(http.StatusGone)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(int(status.Load()))
		_, _ = io.WriteString(w, r.URL.Path)
	}))
	t.Cleanup(receiver.Close)
	entry := `{"webhooks": [{"name": "team", "url": "` + receiver.URL + `/HUSH"},
		{"name": "ralphs", "url": "` + receiver.URL + `", "owner": "Ralph"}]}`
	s := start(t, setup{
		dir:     worktest.Heraklion(t).Set("heraklion/agora.JSON", entry).Dir,
		options: Options{Webhooks: webhook.New(webhook.Options{Logger: slog.New(slog.DiscardHandler)})},
	})
	await := func(fragment string) answer {
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
			if a := s.get(hooks); strings.Contains(a.body, fragment) || time.Now().After(deadline) {
				return a.is(200, fragment)
			}
		}
	}
	s.hold("Ann")
	s.hold("Bea")
	listed := await(`"disabled":true`).is(200, `"pending":1,"failed":1`, "410 Gone")
	failed := s.get(team+"/deliveries?status=failed").is(200, `"type":"approval.pending"`, `"next":null`)
	tested := s.post(team+"/test", "").is(200, `"delivered":false,"status":410`)
	for _, a := range []answer{listed, failed, tested, s.get(heraklion), s.post("/v1/reload", "")} {
		equal(t, a.request+" shows the URL", strings.Contains(a.body, "HUSH"), false)
	}
	newest := decode[approvalPage](s.get(team+"/deliveries?limit=1").is(200, `"status":"pending"`))
	oldest := decode[approvalPage](s.get(team+"/deliveries?cursor="+newest.Next).is(200, `"status":"failed"`))

	status.Store(http.StatusOK)
	s.post(team+"/deliveries/"+oldest.Items[0].ID+"/retry", "").is(202, `"status":"pending"`)
	await(`"disabled":false,"pending":0,"failed":0,"dropped":0},{"id":"ralphs"`)
	s.post(team+"/retry", "").is(202, `"deliveries":0`)

	s.post(team+"/deliveries/msg_0/retry", "").refuses(404, codeNoRoute, "no delivery")
	s.post(hooks+"/other/test", "").refuses(404, codeNoRoute, "no webhook")
	s.get(team + "/deliveries?status=lost").is(422)
	s.get(team + "/deliveries?cursor=x").is(422)
	s.get("/v1/agoras/nowhere/webhooks").is(404)

	token, err := s.tokens.Create(t.Context(), access.Owner, "heraklion", "ralph")
	must(t, err)
	ralph := []string{authorization, "Bearer " + token}
	equal(t, "Ralph's webhooks", len(decode[page](s.get(hooks, ralph...).is(200, `"id":"ralphs"`)).Items), 1)
	s.get(hooks+"/ralphs/deliveries", ralph...).is(200, `"items":[]`)
	s.post(hooks+"/ralphs/test", "", ralph...).is(200, `"delivered":true`)
	s.get(team+"/deliveries", ralph...).is(404)
	s.post(team+"/test", "", ralph...).is(404)
}
