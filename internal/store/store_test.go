package store

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

func openAt(t *testing.T, place Place) *Store {
	t.Helper()
	s, err := Open(t.Context(), place)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func change(t *testing.T, s *Store, write func(*Books) error) error {
	return s.Write(t.Context(), "a", func(tx *Tx) error {
		books := tx.Books("a")
		defer books.Save()
		return write(books)
	})
}

func TestCommitsAreSyncedInAnyFolder(t *testing.T) {
	s := openAt(t, Place{Workspace: filepath.Join(t.TempDir(), "a b#c%20é")})
	var synchronous, journal string
	_ = change(t, s, func(b *Books) error {
		b.One([]any{&synchronous}, "PRAGMA synchronous")
		b.One([]any{&journal}, "PRAGMA journal_mode")
		return nil
	})
	if synchronous != "2" || journal != "wal" {
		t.Errorf("synchronous is %q and journal_mode %q", synchronous, journal)
	}
}

func guest(t *testing.T, place Place) *Store {
	t.Helper()
	s, err := OpenAsGuest(t.Context(), place)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func commit(t *testing.T, s *Store, write func(*Books)) {
	t.Helper()
	must(t, change(t, s, func(b *Books) error {
		write(b)
		return nil
	}))
}

func look(t *testing.T, s *Store, read func(*Books)) {
	t.Helper()
	must(t, s.Read(t.Context(), func(tx *Tx) error {
		read(tx.Books("a"))
		return nil
	}))
}

func TestAFaultyURLIsNotRepeated(t *testing.T) {
	for _, url := range []string{"mysql://u:secret@127.0.0.1/d", "postgres://u:secret@127.0.0.1:port/d", "password=secret"} {
		if _, err := Open(t.Context(), Place{Database: url}); agora.CodeOf(err) != agora.CodeInvalid || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
