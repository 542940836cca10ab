package join

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/edge/broker"
	"github.com/agora/agora/internal/edge/mqttapi"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
	"github.com/agora/agora/internal/timing"
	"github.com/agora/agora/llm"
)

const (
	heraklion = "heraklion"
	patience  = time.Minute
	raki      = `{"catalog": [{"item": "raki", "price": "10$", "floor": "7$"}]}`
	rakiBuyer = `{"goals": [{"item": "raki"}]}`
)

var sellers = []string{"Joe", "Joker", "Moe", "Olivia"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func file(name string) string { return heraklion + "/agents/" + name + ".JSON" }

// workspace is Heraklion with some agents remote, and with time for a busy machine to reply.
func workspace(t *testing.T, remote ...string) worktest.Workspace {
	t.Parallel()
	w := worktest.Heraklion(t).Set(heraklion+"/agora.JSON", `{"replyTimeout": "1m"}`)
	for _, name := range remote {
		w.Set(file(name), `{"remote": true}`)
	}
	return w
}

// journal is a log that a test can wait on.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(line []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(line)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

// market is a real broker and executor, which agents join.
type market struct {
	*testing.T
	ctx      context.Context
	dir      string
	journal  journal
	log      *slog.Logger
	broker   *broker.Broker
	executor *executor.Executor
}

func serve(t *testing.T, w worktest.Workspace) *market {
	m := brokerOnly(t, w)
	m.startServer()
	return m
}

func brokerOnly(t *testing.T, w worktest.Workspace) *market {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	m := &market{T: t, ctx: ctx, dir: w.Dir}
	m.log = slog.New(slog.NewTextHandler(&m.journal, nil))
	t.Cleanup(func() {
		cancel()
		if t.Failed() {
			t.Log(m.journal.String())
		}
	})
	m.startBroker("127.0.0.1:0")
	return m
}

func (m *market) startBroker(addr string) {
	m.broker = must(broker.Start(broker.Options{Addr: addr, StoreDir: m.TempDir(), Logger: m.log}))
	m.Cleanup(m.broker.Close)
}

func (m *market) access() mqttapi.Options {
	return mqttapi.Options{Broker: "tcp://" + m.broker.Addr(), Logger: m.log}
}

func (m *market) startServer() {
	m.executor = must(executor.Open(m.ctx, m.dir, executor.Options{Logger: m.log}))
	m.Cleanup(func() { _ = m.executor.Close() })
	m.Cleanup(must(mqttapi.Connect(m.ctx, m.executor, m.access())).Close)
}

func (m *market) await(what string, holds func() bool) {
	m.Helper()
	for !holds() {
		if !timing.Sleep(m.ctx, 10*time.Millisecond) {
			m.Fatalf("waited in vain for %s", what)
		}
	}
}

func (m *market) awaitLog(text string, times int) {
	m.Helper()
	m.await(text, func() bool { return strings.Count(m.journal.String(), text) >= times })
}

// options are those of an agent in the server's own workspace.
func (m *market) options(name string) Options { return m.optionsFrom(m.dir, name) }

func (m *market) optionsFrom(dir, name string) Options {
	a, _ := must(config.Load(dir, "")).Agora(heraklion)
	o := Options{
		Agora: a, Client: must(m.access().ClientOptions(ClientID(heraklion, name))),
		SalesFile: filepath.Join(dir, "sales", name), Logger: m.log.With("agent", name),
	}
	for _, who := range a.Agents {
		if who.Name == name {
			o.Agent = who
		}
	}
	if len(a.Problems) > 0 || o.Agent == nil {
		m.Fatalf("there is no usable agent %s: %v", name, a.Problems)
	}
	return o
}

// withModel has an agent ask a model that gives each plan in turn.
func (m *market) withModel(o Options, plans ...string) (Options, *llmtest.Server) {
	var contents []string
	for _, plan := range plans {
		contents = append(contents, `{"actions": [`+plan+`]}`)
	}
	return m.withReplies(o, contents...)
}

func (m *market) withReplies(o Options, contents ...string) (Options, *llmtest.Server) {
	var replies []llmtest.Reply
	for _, content := range contents {
		replies = append(replies, llmtest.Reply{Content: content, PromptTokens: 90, ResponseTokens: 10})
	}
	server := llmtest.OpenAI(m, llmtest.Script(replies...))
	o.Agent.Model, o.Model = "scripted",
		must(llm.New(llm.Config{Provider: "openai", Model: "scripted", BaseURL: server.URL, ReplyMode: llm.ReplyText}))
	return o, server
}

// start runs a seller until stop is called or the test ends.
func (m *market) start(o Options) (stop func()) {
	ctx, cancel := context.WithCancel(m.ctx)
	ended := make(chan error, 1)
	go func() { ended <- Sell(ctx, o) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			m.Errorf("%s ended with: %v", o.Agent.Name, err)
		}
	})
	m.Cleanup(stop)
	return stop
}

// open starts a seller and waits until it has registered.
func (m *market) open(o Options) (stop func()) {
	m.Helper()
	registered := `"in the directory" agent=` + o.Agent.Name + " "
	before := strings.Count(m.journal.String(), registered)
	stop = m.start(o)
	m.awaitLog(registered, before+1)
	return stop
}

// shop runs the hosted Xenos on a new mission, and returns its state and what it spent.
func (m *market) shop() string {
	m.Helper()
	if err := m.executor.ClearConversation(m.ctx, "Xenos", heraklion); err != nil {
		m.Fatal(err)
	}
	summary, err := m.executor.Run(m.ctx, "Xenos", heraklion)
	if err != nil {
		m.Fatal(err)
	}
	return verdict(summary)
}

func verdict(s executor.Summary) string { return s.State + " " + s.Spent.String() }

// buy runs a joined buyer, whose outcome must be the market's.
func (m *market) buy(o Options) Outcome {
	m.Helper()
	return m.startBuying(o)()
}

func (m *market) startBuying(o Options) (finish func() Outcome) {
	var outcome Outcome
	ended := make(chan error, 1)
	go func() {
		var err error
		outcome, err = Buy(m.ctx, o)
		ended <- err
	}()
	return func() Outcome {
		m.Helper()
		if err := <-ended; err != nil {
			m.Fatal(err)
		}
		if outcome.Closed == "" {
			equal(m, "the market's verdict", verdict(must(m.executor.File(m.ctx, o.Agent.Name, heraklion)).Summary),
				verdict(outcome.Summary))
		}
		return outcome
	}
}

func (m *market) agent(name string) executor.Agent {
	return must(m.executor.Agent(m.ctx, name, heraklion))
}

func expectRefusal(t *testing.T, err error, code agora.Code, text string) {
	t.Helper()
	if agora.CodeOf(err) != code || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a %s that says %q", err, code, text)
	}
}

func limited(o Options, limits agent.Limits) Options {
	o.Agent.Mandate.Limits = limits
	return o
}
