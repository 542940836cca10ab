package store

import (
	"errors"
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
)

func aWriteSeesEveryChangeToWhatItsWriterKnows(t *testing.T, place Place) {
	s, other := guest(t, place), guest(t, place)
	expect := func(when, want string) {
		t.Helper()
		commit(t, s, func(b *Books) {
			_, present := b.Presence.Get("x")
			state := "none"
			if c := b.Conversations.Get("x"); c != nil {
				state = c.State
			}
			if got := fmt.Sprint(b.LastOffer, " ", present, " ", state); got != want {
				t.Errorf("%s: got %s, want %s", when, got, want)
			}
		})
	}
	move := func(b *Books, state string) {
		c := b.Conversations.Get("x")
		if c == nil {
			c = newConversation("x", 1)
		}
		c.State = state
		b.Conversations.Save(c, nil)
		b.LastOffer++
	}
	expect("at first", "0 false none")
	commit(t, s, func(b *Books) { move(b, "own") })
	expect("after its own write", "1 false own")
	commit(t, other, func(b *Books) {
		move(b, "other")
		b.Presence.Set("x", true)
	})
	expect("after another server's write", "2 true other")
	_ = change(t, s, func(b *Books) error {
		move(b, "undone")
		b.Exec(`DELETE FROM presence`)
		b.Presence.Get("x")
		return errors.New("refused")
	})
	expect("after a rollback", "2 true other")
	commit(t, s, func(b *Books) { move(b, "last") })
	commit(t, s, func(b *Books) {
		b.Exec(`DELETE FROM conversations`)
		b.Exec(`UPDATE agoras SET offers = 7`)
	})
	expect("after statements of its own", "7 true none")
}

func TestATableThatWasEmptyIsReadOnceItHasARow(t *testing.T) {
	commit(t, guest(t, Place{Workspace: t.TempDir()}), func(b *Books) {
		before := b.Outbox.TakeParked("x")
		b.Outbox.Park("x", agora.Message{})
		if after := b.Outbox.TakeParked("x"); len(before) != 0 || len(after) != 1 {
			t.Errorf("%d messages were parked before, and %d afterwards", len(before), len(after))
		}
	})
}
