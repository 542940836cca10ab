// Package worktest writes workspaces for tests.
package worktest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/internal/config"
)

// Files maps paths inside a configurations folder to their content.
type Files map[string]string

// Workspace is a temporary workspace folder.
type Workspace struct {
	t   testing.TB
	Dir string
}

// New returns a workspace that holds only the given files.
func New(t testing.TB, files Files) Workspace {
	t.Helper()
	return Workspace{t, t.TempDir()}.With(files)
}

// Heraklion returns a workspace with that example.
func Heraklion(t testing.TB) Workspace {
	t.Helper()
	w := Workspace{t, t.TempDir()}
	if _, err := config.Examples().CopyTo(w.Dir, "heraklion"); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w Workspace) path(name string) string { return filepath.Join(w.Dir, "configurations", name) }

// With adds or replaces files.
func (w Workspace) With(files Files) Workspace {
	w.t.Helper()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(w.path(name)), 0o750); err != nil {
			w.t.Fatal(err)
		}
		if err := os.WriteFile(w.path(name), []byte(content), 0o600); err != nil {
			w.t.Fatal(err)
		}
	}
	return w
}

// Set changes top-level keys of a file to those of a JSON object. Null removes a key.
func (w Workspace) Set(name, changes string) Workspace {
	w.t.Helper()
	data, err := os.ReadFile(w.path(name))
	if err != nil {
		w.t.Fatal(err)
	}
	var keys map[string]json.RawMessage
	for _, object := range []string{string(data), changes} {
		if err := json.NewDecoder(strings.NewReader(object)).Decode(&keys); err != nil {
			w.t.Fatal(err)
		}
	}
	for key, value := range keys {
		if string(value) == "null" {
			delete(keys, key)
		}
	}
	data, _ = json.MarshalIndent(keys, "", "  ")
	return w.With(Files{name: string(data)})
}
