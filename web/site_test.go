package web_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/config"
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
	window  *window
	front   *front
	handler atomic.Pointer[http.Handler]
	lost    atomic.Pointer[string]
}

// serve lets the test run beside others, in a window of Chromium. It can be called once in a test.
func serve(t testing.TB, dir string) *site {
	t.Helper()
	if test, isTest := t.(*testing.T); isTest {
		test.Parallel()
	}
	w := borrowWindow(t)
	s := serveBehind(t, w.front, dir)
	s.window = w
	return s
}

func serveBehind(t testing.TB, f *front, dir string) *site {
	t.Helper()
	s := &site{URL: f.URL, t: t, dir: dir, backing: newBacking(t), front: f}
	f.behind.Store(s)
	s.start()
	t.Cleanup(s.stop)
	return s
}

func (s *site) answer(w http.ResponseWriter, r *http.Request) {
	handler := s.handler.Load()
	if handler == nil {
		panic(http.ErrAbortHandler)
	}
	if strings.HasSuffix(r.URL.Path, "/events") {
		w = lossyStream{w, s}
	}
	(*handler).ServeHTTP(w, r)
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

// outage cuts the page off while something happens.
func (s *site) outage(during func()) {
	handler := s.handler.Load()
	s.cut()
	during()
	s.handler.Store(handler)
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

// examples returns a workspace with only some of them, since each takes time to open.
func examples(t testing.TB, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		_, err := config.Examples().CopyTo(dir, name)
		must(t, err)
	}
	return dir
}

// withModel returns Heraklion with the model "mock".
func withModel(t testing.TB, answer func(llmtest.Request) llmtest.Reply) worktest.Workspace {
	models := `{"mock": {"provider": "openai", "model": "mock", "baseUrl": "` + llmtest.OpenAI(t, answer).URL + `"}}`
	return worktest.Heraklion(t).With(worktest.Files{"models.JSON": models})
}
