package llm

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/agora/agora/internal/testing/llmtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// planSchema has its keys out of alphabetical order, and the keywords that langchaingo's own schema type lacks.
const planSchema = `{"type":"object","properties":{"orderNo":{"type":"integer","minimum":1,"maximum":9},` +
	`"action":{"anyOf":[{"enum":["QUERY","BUY"]},{"type":"null"}]}},"required":["orderNo"]}`

var (
	planRequest = Request{
		Prompt: Prompt{System: "S", Agora: "A", Task: "T", Memory: "M"},
		Reply:  &Function{Name: "submit_plan", Description: "Plan.", Parameters: json.RawMessage(planSchema)},
	}
	fine  = llmtest.Reply{Content: "fine", PromptTokens: 410, ResponseTokens: 25}
	wires = []string{"openai", "anthropic"}
)

// rig is a model on a loopback server. It records its waits in place of sleeping.
type rig struct {
	*Model
	server *llmtest.Server
	mu     sync.Mutex
	waits  []time.Duration
}

func newRig(t *testing.T, c Config, answer func(llmtest.Request) llmtest.Reply) *rig {
	t.Helper()
	serve := llmtest.OpenAI
	if c.Provider == "anthropic" {
		serve = llmtest.Anthropic
	}
	r := &rig{server: serve(t, answer)}
	c.BaseURL = r.server.URL
	r.Model = newModel(t, c)
	r.sleep = func(_ context.Context, d time.Duration) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.waits = append(r.waits, d)
	}
	return r
}

func scripted(t *testing.T, c Config, replies ...llmtest.Reply) *rig {
	t.Helper()
	return newRig(t, c, llmtest.Script(replies...))
}

func newModel(t *testing.T, c Config) *Model {
	t.Helper()
	if c.Provider == "" {
		c.Provider = "openai"
	}
	if c.Model == "" {
		c.Model = "tiny"
	}
	m, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func (r *rig) mustEvaluate(t *testing.T, request Request) Result {
	t.Helper()
	result, err := r.Evaluate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *rig) calls() int { return len(r.server.Requests()) }

func (r *rig) last() llmtest.Request { return r.server.Requests()[r.calls()-1] }

func complaint(status int, message string) llmtest.Reply {
	body, _ := json.Marshal(object{"error": object{"message": message}})
	return llmtest.Reply{Status: status, Body: string(body)}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantJSON(t *testing.T, got, want string) {
	t.Helper()
	decode := func(text string) (value any) {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		return value
	}
	wantEqual(t, decode(got), decode(want))
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}

func wantNoText(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q is in: %s", part, text)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	wantText(t, err.Error(), parts...)
}
