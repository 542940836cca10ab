package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func expectOnly(t *testing.T, path, content string) {
	t.Helper()
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if string(data) != content || len(files) != 1 {
		t.Errorf("the file has %q and its folder %v, want only %q", data, files, content)
	}
}

func TestAFileHasItsOldContentOrItsNew(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "file")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	expectOnly(t, path, "old")

	full := errors.New("the disk is full")
	err := Replace(path, func(draft *os.File) error {
		_, _ = draft.WriteString("half")
		return full
	})
	if !errors.Is(err, full) {
		t.Errorf("a failed draft gives %v", err)
	}
	expectOnly(t, path, "old")

	if err := os.WriteFile(DraftOf(path), []byte("left by a crash"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	expectOnly(t, path, "new")
}
