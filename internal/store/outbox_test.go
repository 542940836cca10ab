package store

import (
	"fmt"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func TestAMailboxKeepsEachMessageOnceUntilItIsPruned(t *testing.T) {
	s := openAt(t, Place{Workspace: t.TempDir()})
	receipt := agora.Message{Action: agora.ActionReceipt}
	expect := func(when, want string) {
		t.Helper()
		look(t, s, func(b *Books) {
			got := fmt.Sprint(len(b.Outbox.Mailbox("nikos", 0, 10)), " in the mailbox, ", len(b.Outbox.After(0, 10)),
				" to publish, ", b.Number(`SELECT COUNT(*) FROM outbox`), " rows")
			if got != want {
				t.Errorf("%s: got %s, want %s", when, got, want)
			}
		})
	}
	commit(t, s, func(b *Books) {
		b.Outbox.Add("nikos", receipt)
		b.Outbox.Resend("nikos", receipt)
		b.Outbox.Add("ann", agora.Message{})
		b.Outbox.Add("nikos", receipt)
	})
	expect("at first", "2 in the mailbox, 4 to publish, 4 rows")
	commit(t, s, func(b *Books) {
		b.Outbox.MarkPublished(3)
		b.Outbox.MarkPublished(1)
	})
	expect("once published", "2 in the mailbox, 1 to publish, 3 rows")
	commit(t, s, func(b *Books) { b.Prune(s.Now().Add(time.Hour)) })
	expect("once pruned", "1 in the mailbox, 1 to publish, 1 rows")
}
