package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestAWebhookInFlightSurvivesAKill(t *testing.T) {
	type request struct{ id, link string }
	requests := make(chan request, 100)
	var answering atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct{ Link string }
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &event) // the test would miss the link
		answers := answering.Load()
		requests <- request{r.Header.Get("webhook-id"), event.Link}
		if !answers {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(receiver.Close)
	next := func() (r request) {
		select {
		case r = <-requests:
		case <-time.After(time.Minute):
			t.Fatal("no request has come")
		}
		return r
	}
	w := worktest.Heraklion(t).Set("heraklion/agents/Xenos.JSON", `{"approval": "$total > 1"}`).
		Set("heraklion/agora.JSON", `{"webhooks": [{"url": "`+receiver.URL+`"}]}`)
	const page = "/#/agoras/heraklion/approvals/a1"

	s := serve(t, w.Dir)
	s.call(202, "POST "+xenos+"/run")
	first := next()
	equal(t, "link", first.link, s.http+page)
	s.kill()

	answering.Store(true)
	s = serve(t, w.Dir, "--public-url", "https://agora.example.com/")
	equal(t, "request", next(), request{first.id, "https://agora.example.com" + page})
	s.stop()
}
