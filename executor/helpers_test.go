package executor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	xenosFile = "heraklion/agents/Xenos.JSON"
	patience  = time.Minute
)

// market is an open workspace, with its calls bound to Xenos at Heraklion.
type market struct {
	*executor.Executor
	t   *testing.T
	ctx context.Context
	dir string
}

func open(t *testing.T, w worktest.Workspace) market { return openWith(t, w, executor.Options{}) }

func openWith(t *testing.T, w worktest.Workspace, options executor.Options) market {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	e, err := executor.Open(ctx, w.Dir, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(t, e.Close()) })
	return market{e, t, ctx, w.Dir}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m market) must(summary executor.Summary, err error) executor.Summary {
	m.t.Helper()
	check(m.t, err)
	return summary
}

func (m market) call() executor.Summary {
	m.t.Helper()
	return m.must(m.Conversation(m.ctx, "Xenos", "heraklion"))
}

func (m market) run() executor.Summary {
	m.t.Helper()
	return m.must(m.Run(m.ctx, "Xenos", "heraklion"))
}

func (m market) file(agent string) executor.File {
	m.t.Helper()
	file, err := m.File(m.ctx, agent, "heraklion")
	check(m.t, err)
	return file
}

func (m market) path() string {
	return filepath.Join(m.dir, "conversations", "heraklion", "Xenos.JSON")
}

func (m market) onDisk() (file executor.File) {
	m.t.Helper()
	data, err := os.ReadFile(m.path())
	check(m.t, err)
	check(m.t, json.Unmarshal(data, &file))
	return file
}

func (m market) ledger() []agora.Receipt {
	m.t.Helper()
	list, err := m.Receipts(m.ctx, "heraklion", executor.Page{Limit: 1000})
	check(m.t, err)
	return list.Items
}

// refusals returns the codes of the ERROR messages that Xenos has had, and "deferred" for each action that was not run.
func (m market) refusals() string {
	m.t.Helper()
	var codes []string
	for _, entry := range m.file("Xenos").Conversation {
		if entry.Deferred {
			codes = append(codes, "deferred")
		} else if entry.Message != nil && entry.Message.Action == agora.ActionError {
			codes = append(codes, string(entry.Message.Code))
		}
	}
	return strings.Join(codes, " ")
}

// eventually follows the feed until an event fits.
func (m market) eventually(fits func(executor.Event) bool) executor.Event {
	m.t.Helper()
	for after := int64(0); ; {
		events, err := m.Events(m.ctx, "heraklion", after)
		check(m.t, err)
		for _, event := range events {
			after = event.ID
			if fits(event) {
				return event
			}
		}
	}
}

func (m market) eventuallyFinished() executor.Summary {
	m.t.Helper()
	return *m.eventually(func(e executor.Event) bool { return e.Summary != nil && e.Summary.Status == "finished" }).Summary
}

// expect compares "state status spent", and looks for words in the reason.
func expect(t *testing.T, got executor.Summary, want string, inReason ...string) {
	t.Helper()
	if brief := fmt.Sprint(got.State, " ", got.Status, " ", got.Spent); brief != want {
		t.Fatalf("got %s (%s), want %s", brief, got.Reason, want)
	}
	contains(t, got.Reason, inReason...)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// plan writes actions such as "QUERY|Moe|olives" in the four fields, and takes JSON as it is.
func plan(actions ...string) llmtest.Reply {
	for i, action := range actions {
		if parts := strings.Split(action+"||", "|"); !strings.HasPrefix(action, "{") {
			actions[i] = fmt.Sprintf(`{"orderNo":%d,"action":%q,"targetAgent":%q,"topic":%q}`, i+1, parts[0], parts[1], parts[2])
		}
	}
	return llmtest.Reply{
		Content: `{"actions":[` + strings.Join(actions, ",") + `],"results":[]}`, PromptTokens: 400, ResponseTokens: 25,
	}
}

// story is what a capable model plans at Heraklion.
func story() []llmtest.Reply {
	return []llmtest.Reply{
		plan("QUERY|Archos|Who sells olives, red bull and Sharkira tickets?"),
		plan("QUERY|Joe|3 pink olives", "QUERY|Moe|4 black olives", "QUERY|Olivia|3 cans of red bull",
			"QUERY|Joker|Sharkira concert ticket"),
		plan("BUY|Moe|4 black olives for 2$", "BUY|Joker|back row ticket", "WAIT|Olivia|red bull on Wednesday"),
		plan("QUERY|Olivia|3 cans of red bull"),
		plan("BUY|Olivia|3 cans of red bull", "LEAVE||done"),
	}
}

func modelsFile(server *llmtest.Server, settings string) worktest.Files {
	return worktest.Files{
		"models.JSON": fmt.Sprintf(`{"m": {"provider": "openai", "model": "m", "baseUrl": %q, %s}}`,
			server.URL, strings.TrimSuffix(`"retries": 0, `+settings, ", ")),
	}
}

// withModel returns Heraklion with Xenos played by a model.
func withModel(t *testing.T, respond func(llmtest.Request) llmtest.Reply) (worktest.Workspace, *llmtest.Server) {
	server := llmtest.OpenAI(t, respond)
	return worktest.Heraklion(t).With(modelsFile(server, "")).Set(xenosFile, `{"model": "m"}`), server
}

func scripted(t *testing.T, replies ...llmtest.Reply) worktest.Workspace {
	w, _ := withModel(t, llmtest.Script(replies...))
	return w
}

// gate is a model that answers only what the test hands it.
type gate struct {
	asked   chan llmtest.Request
	replies chan llmtest.Reply
}

func newGate() gate { return gate{make(chan llmtest.Request, 100), make(chan llmtest.Reply, 100)} }

func (g gate) respond(r llmtest.Request) llmtest.Reply {
	g.asked <- r
	select {
	case reply := <-g.replies:
		return reply
	case <-r.Context.Done():
		return plan("QUERY|Moe|a reply that comes late")
	}
}
