package webhook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	secret   = "whsec_dGhpcyBzZWNyZXQgaXMgb25seSBmb3IgdGhlIHRlc3Rz"
	hush     = "HUSH" // the secret part of every receiver's URL
	patience = time.Minute
)

var (
	quick = pace{timeout: patience, first: time.Millisecond, longest: 5 * time.Millisecond, rest: time.Millisecond}
	all   = Scope{Agora: "depot"}
)

// depot has two owners' buyers, whose every purchase needs approval, and one that has neither owner nor rule.
func depot(t testing.TB, webhooks ...string) worktest.Workspace {
	buyer := func(keys string) string {
		return `{"role": "buyer", "budget": 100, "haggle": false, "goals": [{"item": "rope", "quantity": 2}]` + keys + `}`
	}
	return configure(worktest.New(t, worktest.Files{
		"depot/agents/Mill.JSON": `{"role": "seller", "catalog": [{"item": "rope", "price": 6}]}`,
		"depot/agents/Ann.JSON":  buyer(`, "owner": "Ralph", "approval": "$total > 1"`),
		"depot/agents/Bea.JSON":  buyer(`, "owner": "Sue", "approval": "$total > 1"`),
		"depot/agents/Cy.JSON":   buyer(""),
	}), webhooks...)
}

func configure(w worktest.Workspace, webhooks ...string) worktest.Workspace {
	return w.With(worktest.Files{"depot/agora.JSON": `{"webhooks": [` + strings.Join(webhooks, ", ") + `]}`})
}

// server is an executor with its sender.
type server struct {
	*Sender
	t        testing.TB
	executor *executor.Executor
	log      logBuffer
}

type setup struct {
	pace     pace
	database string
	// env is in place of one with SECRET.
	env map[string]string
}

func start(t testing.TB, w worktest.Workspace, with setup) *server {
	t.Helper()
	if with.env == nil {
		with.env = map[string]string{"SECRET": secret}
	}
	s := &server{t: t}
	log := slog.New(slog.NewTextHandler(&s.log, nil))
	s.Sender = New(Options{Logger: log, Getenv: func(name string) string { return with.env[name] }})
	s.pace = cmp.Or(with.pace, quick)
	var err error
	options := executor.Options{Logger: log, Database: with.database, Lease: 4 * time.Second}
	s.executor, err = executor.Open(s.Attach(t.Context()), w.Dir, options)
	must(t, err)
	s.Start("https://agora.example.com")
	t.Cleanup(s.stopAll)
	return s
}

func (s *server) stopAll() {
	s.Close()
	must(s.t, s.executor.Close())
	if strings.Contains(s.log.String(), hush) {
		s.t.Errorf("the log has a URL:\n%s", s.log.String())
	}
}

// run returns once the buyer has finished, or waits for an approval.
func (s *server) run(buyer string) {
	s.t.Helper()
	for {
		summary, err := s.executor.Conversation(s.t.Context(), buyer, "depot")
		must(s.t, err)
		if summary.Status != "idle" {
			return
		}
	}
}

func (s *server) reload() {
	s.t.Helper()
	result, err := s.executor.Reload(s.t.Context())
	must(s.t, err)
	equal(s.t, "faults", strings.Join(result.Faults(), "\n"), "")
}

// await returns a webhook's status once it meets a condition.
func (s *server) await(id string, met func(Status) bool) Status {
	s.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		h, err := s.find(all, id)
		must(s.t, err)
		status, err := s.statusOf(s.t.Context(), h)
		must(s.t, err)
		if met(status) {
			return status
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("the webhook stays at %+v", status)
		}
	}
}

func drained(s Status) bool { return s.Pending == 0 }
func failing(s Status) bool { return s.LastError != "" }

// enqueue stores events as if they had happened at a time.
func (s *server) enqueue(id string, count int, at time.Time) {
	s.t.Helper()
	h, err := s.find(all, id)
	must(s.t, err)
	must(s.t, h.write(s.t.Context(), func(tx *store.Tx, q store.WebhookQueue) {
		for i := range count {
			data := fmt.Appendf(nil, `{"id": "r%d"}`, i+1)
			q.Add(store.WebhookEvent{Type: "receipt.created", Timestamp: at, Agora: h.agora, Data: data})
		}
		tx.Notify(h.agora)
		tx.OnCommit(func() { h.market.SignalDeliveries(h.Key()) })
	}))
}

func (s *server) deliveries(id, status string) []Delivery {
	s.t.Helper()
	page, _, err := s.Deliveries(s.t.Context(), all, id, status, "", 1000)
	must(s.t, err)
	return page
}

// receiver keeps the requests that it gets, and answers 200 until it is told otherwise.
type receiver struct {
	*httptest.Server
	t        testing.TB
	requests chan request
	mu       sync.Mutex
	answer   http.HandlerFunc
}

type request struct {
	header http.Header
	body   []byte

	Type, Owner, Link string
	Data              map[string]any
}

func (r request) id() string { return r.header.Get("webhook-id") }

func (r request) verify(secret string) error {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return verifier.Verify(r.body, r.header)
}

func receive(t testing.TB) *receiver {
	r := &receiver{t: t, requests: make(chan request, 1000), answer: status(http.StatusOK)}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		got := request{header: in.Header}
		got.body, _ = io.ReadAll(in.Body)
		_ = json.Unmarshal(got.body, &got) // a test would miss the fields
		r.mu.Lock()
		answer := r.answer
		r.mu.Unlock()
		select {
		case r.requests <- got:
		default:
		}
		answer(w, in)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) answers(answer http.HandlerFunc) *receiver {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
	return r
}

// status answers with the request's path, as many servers' error pages do.
func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.Path, code) }
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// as returns the receiver's entry in agora.JSON, with more keys.
func (r *receiver) as(name string, keys ...string) string {
	entry := fmt.Sprintf(`{"name": %q, "url": "%s/%s", "secretEnv": "SECRET"`, name, r.URL, hush)
	return strings.Join(append([]string{entry}, keys...), ", ") + "}"
}

// next returns the next request, whose signature it has verified.
func (r *receiver) next() request {
	r.t.Helper()
	select {
	case got := <-r.requests:
		must(r.t, got.verify(secret))
		return got
	case <-time.After(patience):
		r.t.Fatal("no request has come")
		return request{}
	}
}

// types takes the requests that have come.
func (r *receiver) types() string {
	r.t.Helper()
	var types []string
	for len(r.requests) > 0 {
		got := r.next()
		types = append(types, strings.TrimSpace(got.Type+" "+got.Owner))
	}
	return strings.Join(types, ", ")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is not in: %s", want, text)
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
