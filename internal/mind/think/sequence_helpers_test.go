package think_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/mind/sequence"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// scribe is an agent with real Python and a scripted model.
type scribe struct {
	t         *testing.T
	dir, data string
	mind      think.Mind
	model     *llmtest.Server
	seen      int
}

func open(t *testing.T, respond func(llmtest.Request) llmtest.Reply) *scribe {
	t.Parallel()
	codetest.Need(t, "python3")
	s := &scribe{t: t, dir: t.TempDir(), data: t.TempDir(), model: llmtest.OpenAI(t, respond)}
	s.restart()
	return s
}

func (s *scribe) restart() {
	model, err := llm.New(llm.Config{Provider: "openai", Model: "m", BaseURL: s.model.URL, Retries: new(0)})
	s.must(err)
	workshop, err := think.NewWorkshop(s.dir, s.data, think.Options{})
	s.must(err)
	root, err := os.OpenRoot(s.dir)
	s.must(err)
	s.t.Cleanup(func() { workshop.Close(); model.Close(); root.Close() })
	s.mind = think.Mind{
		Model: "m", Find: func(string) (*llm.Model, error) { return model, nil },
		Bench: workshop.Bench("a", "Ann").In(root.FS(), s.dir),
	}
}

// echo plays a model whose instructions hold their own code, between « and ».
func echo(r llmtest.Request) llmtest.Reply {
	_, rest, _ := strings.Cut(r.Prompt, "«")
	code, _, _ := strings.Cut(rest, "»")
	switch {
	case !strings.HasPrefix(r.Prompt, "You write a short Python"):
		return llmtest.Reply{Content: "Write «" + code + "»"}
	case strings.Contains(r.Prompt, `"thinking"`):
		both, _ := json.Marshal(map[string]string{"thinking": "It is simple.", "code": code})
		return llmtest.Reply{Content: "```json\n" + string(both) + "\n```"}
	}
	return llmtest.Reply{
		Content: "<think>hm</think>Here:\n```python\n" + code + "\n```\nRun it with\n```sh\npython3 a.py\n```",
	}
}

func (s *scribe) try(request string) (agent.Computed, error) {
	var asked agent.Sequence
	s.must(json.Unmarshal([]byte(request), &asked))
	asked, err := sequence.TakeLocations(asked)
	if err != nil {
		return agent.Computed{}, err
	}
	mind := s.mind
	mind.Bill = new(think.Bill)
	return mind.Compute(s.t.Context(), asked)
}

// gives checks the result, or with a leading "!" words of its first error, and the model calls since the last check.
func (s *scribe) gives(request, want string, calls int) agent.Computed {
	s.t.Helper()
	computed, err := s.try(request)
	s.must(err)
	words, fails := strings.CutPrefix(want, "!")
	if got := string(computed.Value()); !fails && got != want ||
		fails && (len(computed.Failures) == 0 || !strings.Contains(computed.Failures[0].Error, words)) {
		s.t.Errorf("%s\ngave %s, want %s", request, got, want)
	}
	s.asked(calls)
	return computed
}

func (s *scribe) asked(calls int) {
	s.t.Helper()
	all := len(s.model.Requests())
	if all-s.seen != calls {
		s.t.Errorf("the model was asked %d times, want %d", all-s.seen, calls)
	}
	s.seen = all
}

func (s *scribe) prompt(n int) string { return s.model.Requests()[n].Prompt }

func (s *scribe) write(name, text string) {
	s.must(errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o750),
		os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600)))
}

func (s *scribe) read(name string) string {
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	s.must(err)
	return string(text)
}

func (s *scribe) hasFiles(want string) {
	s.t.Helper()
	var names []string
	s.must(fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	if got := strings.Join(names, " "); got != want {
		s.t.Errorf("the agora has the files %q, want %q", got, want)
	}
}

func (s *scribe) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
