package web_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/httpapi"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	heraklion = "#/agoras/heraklion"
	xenos     = heraklion + "/agents/Xenos"
)

// site is a server on a workspace, which can stop and come back at the same address.
type site struct {
	*executor.Executor
	URL    string
	t      testing.TB
	dir    string
	tokens *access.Keeper
	// backing is empty at home.
	backing
	// front outlives a stop, so that no other program takes the port.
	front   *httptest.Server
	handler atomic.Pointer[http.Handler]
	lost    atomic.Pointer[string]
}

func serve(t testing.TB, dir string) *site {
	t.Helper()
	chromium(t)
	return serveToAnyBrowser(t, dir)
}

func serveToAnyBrowser(t testing.TB, dir string) *site {
	t.Helper()
	s := &site{t: t, dir: dir, backing: newBacking(t)}
	s.front = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := s.handler.Load()
		if handler == nil {
			panic(http.ErrAbortHandler)
		}
		if strings.HasSuffix(r.URL.Path, "/events") {
			w = lossyStream{w, s}
		}
		(*handler).ServeHTTP(w, r)
	}))
	s.URL = s.front.URL
	t.Cleanup(s.front.Close)
	s.start()
	t.Cleanup(s.stop)
	return s
}

func (s *site) start() {
	s.t.Helper()
	// The only code is a test's own, and not every system has the sandbox.
	options := executor.Options{Logger: slog.New(slog.DiscardHandler), Tools: executor.ToolOptions{UnsafeNoSandbox: true}}
	options.Database = s.database
	var err error
	s.Executor, err = executor.Open(context.Background(), s.dir, options)
	must(s.t, err)
	s.tokens, err = access.Open(context.Background(), store.Place{Workspace: s.dir, Database: s.database}, "")
	must(s.t, err)
	s.connect(s.t, s.Executor)
	s.handler.Store(new(httpapi.New(s.Executor, httpapi.Options{Access: s.tokens})))
}

// cut drops every connection, now and until the next start. The market goes on.
func (s *site) cut() {
	s.handler.Store(nil)
	s.front.CloseClientConnections()
}

// lose keeps from the page every event that holds the text.
func (s *site) lose(text string) { s.lost.Store(&text) }

type lossyStream struct {
	http.ResponseWriter
	site *site
}

func (l lossyStream) Unwrap() http.ResponseWriter { return l.ResponseWriter }

func (l lossyStream) Write(frames []byte) (int, error) {
	kept := strings.SplitAfter(string(frames), "\n\n")
	if lost := l.site.lost.Load(); lost != nil {
		kept = slices.DeleteFunc(kept, func(frame string) bool { return strings.Contains(frame, *lost) })
	}
	_, err := io.WriteString(l.ResponseWriter, strings.Join(kept, ""))
	return len(frames), err
}

func (s *site) stop() {
	s.cut()
	s.disconnect()
	must(s.t, errors.Join(s.Close(), s.tokens.Close()))
}

func (s *site) put(name, file string) {
	s.t.Helper()
	_, _, err := s.PutAgent(s.t.Context(), name, "heraklion", []byte(file))
	must(s.t, err)
}

func (s *site) run(name string) {
	s.t.Helper()
	_, err := s.Run(s.t.Context(), name, "heraklion")
	must(s.t, err)
}

func (s *site) token(role access.Role) string {
	s.t.Helper()
	token, err := s.tokens.Create(s.t.Context(), role, "", "")
	must(s.t, err)
	return token
}

// withModel returns Heraklion with the model "mock".
func withModel(t testing.TB, answer func(llmtest.Request) llmtest.Reply) worktest.Workspace {
	models := `{"mock": {"provider": "openai", "model": "mock", "baseUrl": "` + llmtest.OpenAI(t, answer).URL + `"}}`
	return worktest.Heraklion(t).With(worktest.Files{"models.JSON": models})
}
