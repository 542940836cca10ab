//go:build linux

package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/worktest"
)

// model answers every call with one action.
type model struct {
	url string
	// calls and bytes are what it has been sent.
	calls, bytes atomic.Int64
}

// newModel takes the action from the number of the call.
func newModel(b *testing.B, delay time.Duration, action func(call int64) string) *model {
	m := new(model)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		m.bytes.Add(size)
		time.Sleep(delay)
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"id":"c","object":"chat.completion","model":"m","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":%q}}],`+
			`"usage":{"prompt_tokens":500,"completion_tokens":25,"total_tokens":525}}`, `{"actions":[`+action(m.calls.Add(1))+`]}`)
	}))
	b.Cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

// askForFigs names a new quantity each time, so that no offer replaces an earlier one.
func askForFigs(call int64) string {
	return fmt.Sprintf(`{"orderNo":1,"action":"QUERY","targetAgent":"Moe","quantity":%d,"topic":"figs"}`, call)
}

func buyerName(n int) string { return fmt.Sprint("b", n) }

// fair returns a real-time agora with the hosted seller Moe, and buyers that have some more keys.
func fair(b *testing.B, modelURL, modelKeys string, buyers int, buyerKeys string) worktest.Workspace {
	files := worktest.Files{
		"models.JSON":          fmt.Sprintf(`{"m": {"provider": "openai", "model": "m", "baseUrl": %q, "replyMode": "text" %s}}`, modelURL, modelKeys),
		"fair/agora.JSON":      fmt.Sprintf(`{"prompt": %q}`, strings.Repeat("Buy figs from the seller who asks the least for them. ", 27)),
		"fair/states.JSON":     `{"initial": "entering", "states": ["entering", "waiting-for-offers", "success", "failure"]}`,
		"fair/agents/Moe.JSON": `{"catalog": [{"item": "figs", "price": 2}]}`,
	}
	for n := range buyers {
		files["fair/agents/"+buyerName(n)+".JSON"] = `{"role": "buyer", "budget": 20, "goals": [{"item": "figs", "quantity": 3}], ` + buyerKeys + `}`
	}
	return worktest.New(b, files)
}

func limitedTo(steps int) string {
	return fmt.Sprintf(`"model": "m", "limits": {"steps": %d, "tokens": 100000000}`, steps)
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// report takes pairs of a unit and a figure, in place of the time of the whole benchmark.
func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
}
