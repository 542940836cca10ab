package store

import (
	"testing"

	modernc "modernc.org/sqlite"
)

// SQLite asks an authorizer only while it compiles a statement.
func TestAStatementWithALimitIsCompiledOnce(t *testing.T) {
	s := guest(t, Place{Workspace: t.TempDir()})
	asked := 0
	count := func(modernc.AuthorizerActionCode, string, string, string, string) modernc.AuthorizerReturnCode {
		asked++
		return modernc.AuthorizerOK
	}
	must(t, s.engine.(*sqlite).conn.conn.Raw(func(conn any) error {
		return conn.(modernc.AuthorizerRegisterer).RegisterAuthorizer(count)
	}))
	commit(t, s, func(b *Books) {
		b.Conversations.List("", 5)
		first := asked
		b.Conversations.List("", 7)
		if first == 0 || asked != first {
			t.Errorf("the authorizer was asked %d times, and %d more for the second run", first, asked-first)
		}
	})
}
