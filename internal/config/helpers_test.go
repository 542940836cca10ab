package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agora/agora/agent"
)

// files maps paths in a configurations folder to their content.
type files map[string]string

const (
	someModels = `{"local": {"provider": "ollama", "model": "qwen2.5"}}`
	// someMandate is the least that a built-in buyer needs.
	someMandate = `"budget": 5, "goals": ["tea"]`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, content files) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range content {
		file := filepath.Join(dir, configurationsDir, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		must(t, os.WriteFile(file, []byte(text), 0o644))
	}
	return dir
}

func load(t *testing.T, dir string) *Workspace {
	t.Helper()
	w, err := Load(dir, "")
	must(t, err)
	return w
}

// sound returns the first agora of a workspace that must have no problems.
func sound(t *testing.T, content files) *Agora {
	t.Helper()
	w := load(t, write(t, content))
	expectProblems(t, w.Problems())
	return w.Agoras[0]
}

func soundAgent(t *testing.T, text string) *agent.Definition {
	t.Helper()
	return sound(t, files{"models.JSON": someModels, "m/agents/A.JSON": text}).Agents[0]
}

// expectProblems wants exactly these problems, each written as the end of its
// "file:line", a space and a part of its message.
func expectProblems(t *testing.T, got Problems, want ...string) {
	t.Helper()
	matches := len(got) == len(want)
	for i := 0; matches && i < len(got); i++ {
		place, part, _ := strings.Cut(want[i], " ")
		at := fmt.Sprintf("%s:%d", got[i].File, got[i].Line)
		matches = strings.HasSuffix(at, place) && strings.Contains(got[i].Message, part)
	}
	if !matches {
		t.Errorf("got:\n%v\nwant:\n%s", got, strings.Join(want, "\n"))
	}
}

// expectMarked loads files in which each line at fault ends in one or more
// comments "//! part of the message", and wants exactly those problems.
func expectMarked(t *testing.T, content files) {
	t.Helper()
	var want []string
	for _, name := range sortedNames(content) {
		for i, line := range strings.Split(content[name], "\n") {
			for _, part := range strings.Split(line, "//! ")[1:] {
				want = append(want, fmt.Sprintf("%s/%s:%d %s", configurationsDir, name, i+1, strings.TrimSpace(part)))
			}
		}
	}
	expectProblems(t, load(t, write(t, content)).Problems().sorted(), want...)
}

// expectEachMarked runs expectMarked with each case as the content of one file.
func expectEachMarked(t *testing.T, file string, others files, cases map[string]string) {
	t.Helper()
	for name, text := range cases {
		t.Run(name, func(t *testing.T) {
			content := files{file: text}
			maps.Copy(content, others)
			expectMarked(t, content)
		})
	}
}

func sortedNames(content files) []string { return slices.Sorted(maps.Keys(content)) }

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
