package kernel_test

import (
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agora/agora/internal/code/kernel"
	"github.com/agora/agora/internal/testing/codetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var programs = map[string]string{"py": "python3", "js": "node"}

// notebook is one agent's kernel of one language.
type notebook struct {
	*kernel.Pool
	t                testing.TB
	folder, language string
}

func open(t testing.TB, language string, options kernel.Options) notebook {
	t.Helper()
	codetest.Need(t, programs[language])
	n := notebook{kernel.NewPool(options), t, filepath.Join(t.TempDir(), "agent"), language}
	t.Cleanup(n.Close)
	return n
}

func (n notebook) of(agent string) notebook {
	n.folder = filepath.Join(filepath.Dir(n.folder), agent)
	return n
}

func (n notebook) cell(cell kernel.Cell) kernel.Result {
	n.t.Helper()
	cell.Folder, cell.Language = n.folder, n.language
	result, err := n.Run(n.t.Context(), cell)
	if err != nil {
		n.t.Fatalf("%s: %v", cell.Code, err)
	}
	return result
}

func (n notebook) run(code string) kernel.Result {
	n.t.Helper()
	return n.cell(kernel.Cell{Code: code})
}

func (n notebook) gives(code, value string) {
	n.t.Helper()
	if result := n.run(code); result.Value != value || result.Error != "" {
		n.t.Errorf("%s\ngave %q, want %q\n%s%s", code, result.Value, value, result.Output, result.Error)
	}
}

func (n notebook) prints(code, output string) {
	n.t.Helper()
	if result := n.run(code); result.Output != output || result.Error != "" {
		n.t.Errorf("%s\nprinted %q, want %q\n%s", code, result.Output, output, result.Error)
	}
}

// fails also checks that the kernel lives on.
func (n notebook) fails(code string, words ...string) {
	n.t.Helper()
	result := n.run(code)
	contains(n.t, result.Error, words...)
	if result.Kernel == "" {
		n.t.Errorf("%s\ncost the kernel: %s", code, result.Output)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.2000q", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
