package store

import (
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/atomicfile"
	"github.com/agora/agora/internal/testing/pgtest"
)

func TestAFileBegunAfterTheSnapshotIsNotForeign(t *testing.T) {
	place := Place{Workspace: t.TempDir(), Database: pgtest.Start(t).NewDatabase()}
	reader, writer := openAt(t, place), openAt(t, place)
	look(t, reader, func(snapshot *Books) {
		files := reader.Files(snapshot.agora)
		if _, known := snapshot.Changes.FormerName("xenos"); known {
			t.Fatal("the snapshot knows Xenos")
		}
		commit(t, writer, func(b *Books) { b.Changes.Announce(&engine.Conversation{Agent: "Xenos"}) })
		for name, want := range map[string]agora.Code{"Xenos": "", "Stranger": agora.CodeForeignFile} {
			if err := atomicfile.Write(files.Path(name), []byte("{}")); err != nil {
				t.Fatal(err)
			}
			if err := files.CheckAbsent(name); agora.CodeOf(err) != want {
				t.Errorf("%s: got %v, want the code %q", name, err, want)
			}
		}
	})
}
