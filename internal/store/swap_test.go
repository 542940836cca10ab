package store

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/agora/agora/internal/atomicfile"
)

func TestAReplacedFileStaysWholeForItsReaderAndLeavesNothingBehind(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not replace a file that is open")
	}
	path := filepath.Join(t.TempDir(), "x.JSON")
	write := func(content string) {
		must(t, os.WriteFile(atomicfile.DraftOf(path), []byte(content), 0o600))
		must(t, swapIn(atomicfile.DraftOf(path), path))
	}
	write("first")
	reader, err := os.Open(path)
	must(t, err)
	defer reader.Close()
	write("second")
	write("third")
	old, _ := io.ReadAll(reader)
	current, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(old) != "first" || string(current) != "third" || len(files) != 1 {
		t.Errorf("read %q and %q in %v", old, current, files)
	}
}

func TestWhatACrashLeftOfASwapIsRemoved(t *testing.T) {
	s := openAt(t, Place{Workspace: t.TempDir()})
	commit(t, s, func(b *Books) { b.Conversations.Save(newConversation("x", 1), nil) })
	must(t, s.Files("a").Update(t.Context(), "x"))
	restarted := s.Files("a")
	leftover := atomicfile.DraftOf(restarted.Path("x"))
	must(t, os.WriteFile(leftover, []byte("an earlier revision"), 0o600))
	must(t, restarted.Update(t.Context(), "x"))
	if _, err := os.Stat(leftover); err == nil {
		t.Error("it is still there")
	}
}
