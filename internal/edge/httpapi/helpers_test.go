package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/llm"
)

const (
	heraklion = "/v1/agoras/heraklion"
	xenos     = heraklion + "/conversations/Xenos"
	oliveShop = `{"role": "seller", "catalog": [{"item": "green olives", "price": "1.25$"}]}`
)

// setup is how a test's server differs from one on the embedded examples.
type setup struct {
	dir      string
	executor executor.Options
	options  Options
	// adminToken is the one that the operator has chosen.
	adminToken string
	// adjust may change the server and its listener before they start.
	adjust func(*server, *httptest.Server)
}

// site is a running server. It checks each answer against the OpenAPI document.
type site struct {
	*httptest.Server
	t        *testing.T
	executor *executor.Executor
	log      *logBuffer
	// tokens is not the server's own keeper, as that of a token command is not.
	tokens *access.Keeper
}

func start(t *testing.T, with setup) *site {
	t.Helper()
	if with.dir == "" {
		with.dir = t.TempDir()
	}
	ctx, hooks := t.Context(), with.options.Webhooks
	if hooks != nil {
		ctx = hooks.Attach(ctx)
	}
	e, err := executor.Open(ctx, with.dir, with.executor)
	must(t, err)
	s := &site{t: t, executor: e, log: &logBuffer{}, tokens: openKeeper(t, with)}
	with.options.Access = openKeeper(t, with)
	with.options.Logger = slog.New(slog.NewTextHandler(s.log, nil))
	api := newServer(e, with.options)
	s.Server = httptest.NewUnstartedServer(api.router)
	if with.adjust != nil {
		with.adjust(api, s.Server)
	}
	s.Start()
	t.Cleanup(s.stop)
	if hooks != nil {
		hooks.Start("")
		t.Cleanup(hooks.Close)
	}
	return s
}

func openKeeper(t *testing.T, with setup) *access.Keeper {
	place := store.Place{Workspace: with.dir, Database: with.executor.Database}
	keeper, err := access.Open(t.Context(), place, with.adminToken)
	must(t, err)
	t.Cleanup(func() { must(t, keeper.Close()) })
	return keeper
}

func (s *site) stop() {
	s.Close()
	must(s.t, s.executor.Close())
}

// withModel configures the model "mock".
func withModel(model *llmtest.Server) executor.Options {
	return executor.Options{Models: map[string]llm.Config{"mock": {Provider: "openai", Model: "mock", BaseURL: model.URL}}}
}

// workspace returns a folder with files, given by their paths below configurations.
func workspace(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		writeFile(t, filepath.Join(dir, "configurations", name), content)
	}
	return dir
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

// request takes headers as names and values in turn.
func (s *site) request(ctx context.Context, method, path, content string, headers ...string) *http.Request {
	r, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(content))
	must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	return r
}

func (s *site) do(method, path, content string, headers ...string) answer {
	s.t.Helper()
	return s.send(s.request(s.t.Context(), method, path, content, headers...))
}

func (s *site) get(path string, headers ...string) answer {
	s.t.Helper()
	return s.do(http.MethodGet, path, "", headers...)
}

func (s *site) post(path, content string, headers ...string) answer {
	s.t.Helper()
	return s.do(http.MethodPost, path, content, headers...)
}

func (s *site) send(r *http.Request) answer {
	s.t.Helper()
	response, err := s.Client().Do(r)
	must(s.t, err)
	return s.read(r, response)
}

func (s *site) read(r *http.Request, response *http.Response) answer {
	s.t.Helper()
	content, err := io.ReadAll(response.Body)
	must(s.t, err)
	must(s.t, response.Body.Close())
	a := answer{t: s.t, request: r.Method + " " + r.URL.RequestURI(), status: response.StatusCode, header: response.Header, body: string(content)}
	checkContract(r, a)
	return a
}

type answer struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

// is checks the status, and that the body holds each of the fragments.
func (a answer) is(status int, fragments ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("%.200s: status %d, want %d: %.500s", a.request, a.status, status, a.body)
	}
	for _, fragment := range fragments {
		if !strings.Contains(a.body, fragment) {
			a.t.Errorf("%.200s: the body lacks %s: %.2000s", a.request, fragment, a.body)
		}
	}
	return a
}

func (a answer) refuses(status int, code agora.Code, cause string) answer {
	a.t.Helper()
	got := decode[problem](a.is(status))
	if got.Status != status || got.Code != code || !strings.Contains(got.Detail, cause) {
		a.t.Errorf("%.200s: got %.500s, want the code %s and a detail with %q", a.request, a.body, code, cause)
	}
	return a
}

func (a answer) hasHeader(name, want string) answer {
	a.t.Helper()
	equal(a.t, a.request+": "+name, a.header.Get(name), want)
	return a
}

func decode[T any](a answer) (value T) {
	a.t.Helper()
	must(a.t, json.Unmarshal([]byte(a.body), &value))
	return value
}

// progress is the part of a summary that shows whether a call took effect.
type progress struct {
	Status   string
	Steps    int
	Revision int
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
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
