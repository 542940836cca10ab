package llm

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/timing"
)

func TestPassingFailuresAreRetried(t *testing.T) {
	for name, failure := range map[string]llmtest.Reply{
		"rate limit":         {Status: 429},
		"empty 503":          {Status: 503},
		"overloaded":         complaint(529, "Overloaded"),
		"500 about a tool":   complaint(500, "Failed to parse tools output"),
		"empty 200":          {Status: 200},
		"no choices":         {Body: `{"choices":[],"content":[]}`},
		"null choice":        {Body: `{"choices":[null]}`},
		"null message":       {Body: `{"choices":[{"message":null}]}`},
		"failed choice":      {Body: `{"choices":[{"message":{"content":"{"},"finish_reason":"error"}]}`},
		"error inside a 200": complaint(200, "upstream failed"),
		"broken JSON":        {Body: `{"choices":[{"mess`},
		"lost connection":    {Body: `{`, Header: http.Header{"Content-Length": {"99"}}},
	} {
		for _, provider := range wires {
			t.Run(provider+"/"+name, func(t *testing.T) {
				r := scripted(t, Config{Provider: provider}, failure, failure, fine)
				wantEqual(t, r.mustEvaluate(t, planRequest).Response, "fine")
				wantEqual(t, len(r.waits), 2)
				wantEqual(t, r.last().Body, r.server.Requests()[0].Body)
			})
		}
	}
}

func TestBackoffDoublesAndEnds(t *testing.T) {
	r := scripted(t, Config{}, complaint(503, "Loading model"))
	_, err := r.Evaluate(t.Context(), planRequest)
	wantError(t, err, `model "tiny" at `+r.server.URL, "HTTP 503 Service Unavailable (Loading model) after 4 attempts; ")
	wantEqual(t, len(r.waits), 3)
	for i, wait := range r.waits {
		if middle := firstWait << i; wait < middle*3/4 || wait > middle*5/4 {
			t.Errorf("wait %d is %s, want about %s", i, wait, middle)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for want, reply := range map[time.Duration]llmtest.Reply{
		7 * time.Second:         {Header: http.Header{"Retry-After": {"7"}}},
		1500 * time.Millisecond: {Header: http.Header{"Retry-After": {"2"}, "Retry-After-Ms": {"1500"}}},
		31 * time.Second:        {Body: `[{"error":{"code":429,"details":[{"retryDelay": "31s"}]}}]`},
	} {
		reply.Status = 429
		r := scripted(t, Config{}, reply, fine)
		r.mustEvaluate(t, planRequest)
		wantEqual(t, r.waits, []time.Duration{want})
	}
	for _, useless := range []string{"soon", "-5", "NaN", "Mon, 20 May 2024 09:00:00 GMT"} {
		wantEqual(t, retryAfter(http.Header{"Retry-After": {useless}}, nil), 0)
	}
}

func TestLastingFailuresEndAtOnce(t *testing.T) {
	later := func(when string) llmtest.Reply {
		return llmtest.Reply{Status: 429, Header: http.Header{"Retry-After": {when}}}
	}
	for _, c := range []struct {
		reply llmtest.Reply
		want  string
	}{
		{later("3600"), "wait of 1h0m0s"},
		{later("1e300"), "asks for a wait"},
		{later(time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)), "asks for a wait"},
		{llmtest.Reply{Status: 429, Body: `{"error":{"message":"No.","code":"insufficient_quota"}}`}, "out of credit"},
		{complaint(400, "maximum context length is 4096 tokens (90 in the tools)"), "lower contextTokens (now 8192)"},
		{complaint(500, "the request exceeds the available context size"), "lower contextTokens"},
		{complaint(400, "max_tokens is too large: 1024"), "lower maxTokens (now 1024)"},
		{llmtest.Reply{Status: 400, Body: `{"error":"odd\n\u001b[2Jthing"}`}, "(odd [2Jthing); check this model's settings"},
	} {
		r := scripted(t, Config{}, c.reply, fine)
		_, err := r.Evaluate(t.Context(), planRequest)
		wantError(t, err, c.want)
		wantEqual(t, r.calls(), 1)
	}
}

func hang(request llmtest.Request) llmtest.Reply {
	<-request.Context.Done()
	return llmtest.Reply{Status: 500}
}

func TestTimeoutIsRetriedAndIsNotTheCallersDeadline(t *testing.T) {
	r := newRig(t, Config{Timeout: 5 * time.Millisecond, Retries: new(1)}, hang)
	_, err := r.Evaluate(t.Context(), planRequest)
	wantError(t, err, "no reply within 5ms after 2 attempts; raise timeout")
	wantEqual(t, errors.Is(err, context.DeadlineExceeded), false)
}

func TestCallersDeadline(t *testing.T) {
	for _, provider := range wires {
		r := newRig(t, Config{Provider: provider, Retries: new(0)}, hang)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		_, err := r.Evaluate(ctx, planRequest)
		cancel()
		wantEqual(t, errors.Is(err, context.DeadlineExceeded), true)
		wantEqual(t, len(r.slots), 0)
	}
}

func TestCancelEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := scripted(t, Config{}, llmtest.Reply{Status: 429, Header: http.Header{"Retry-After": {"60"}}})
	r.sleep = func(ctx context.Context, _ time.Duration) {
		cancel()
		timing.Sleep(ctx, time.Hour)
	}
	_, err := r.Evaluate(ctx, planRequest)
	wantEqual(t, errors.Is(err, context.Canceled), true)
	wantEqual(t, r.calls(), 1)
	wantEqual(t, len(r.slots), 0)
}

func TestServerThatHangsUp(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	wantError(t, newModel(t, Config{BaseURL: server.URL}).Check(t.Context()), "connection failed", "server is running")
}
