package store

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

func batchesAreBoundedByBytes(t *testing.T, place Place) {
	const small, large, size = 50, 10, batchBytes/3 + 1
	s, c := openAt(t, place), newConversation("x", 1)
	commit(t, s, func(b *Books) {
		for n := range small + large {
			m := agora.Message{Topic: fmt.Sprint(n)}
			if n >= small {
				m.Text = strings.Repeat("x", size)
			}
			b.Events.Add(Event{Message: &m}, s.Now())
			b.Outbox.Add("x", m)
			b.Conversations.Save(c, []engine.Entry{engine.Said(m)})
		}
	})
	look(t, s, func(b *Books) {
		for _, want := range []struct{ after, limit, rows int }{
			{0, 1, 1}, {0, 40, 40}, {0, 1000, small + 3}, {small, 1000, 3}, {small + large - 2, 1000, 2}, {small + large, 9, 0},
		} {
			after := int64(want.after)
			entries := b.Entries.After(c, after, want.limit)
			got := [3]int{len(entries), len(b.Events.After(after, want.limit)), len(b.Outbox.After(after, want.limit))}
			if got != [3]int{want.rows, want.rows, want.rows} {
				t.Errorf("%+v: got %v entries, events and outgoing messages", want, got)
			}
			for i, topic := range topics(entries) {
				if topic != fmt.Sprint(want.after+i) {
					t.Errorf("%+v: entry %d is %s", want, i, topic)
				}
			}
		}
	})
}

func TestATalkKeepsOnlyTheEnvelopesOfAFlood(t *testing.T) {
	const messages, size = 12, largeBytes/4 - 1000
	place := Place{Workspace: t.TempDir()}
	warm, cold, c := guest(t, place), guest(t, place), newConversation("x", 1)
	talkOf := func(s *Store) (talk []engine.Entry) {
		look(t, s, func(b *Books) { talk = b.Entries.Talk(c, 100) })
		return talk
	}
	for n := range messages {
		m := agora.Message{ID: fmt.Sprint(n), Text: strings.Repeat("x", 1+n%2*size)}
		commit(t, warm, func(b *Books) { b.Conversations.Save(c, []engine.Entry{engine.Said(m)}) })
		talkOf(warm)
	}
	talk := talkOf(cold)
	if len(talk) != messages || !reflect.DeepEqual(talk, talkOf(warm)) {
		t.Fatalf("the %d messages from the database differ from those in memory", len(talk))
	}
	for n, entry := range talk {
		if cut := entry.Message.Text == ""; cut != (n == 1 || n == 3) || entry.Message.ID != fmt.Sprint(n) {
			t.Errorf("message %d has the id %s, and is cut: %t", n, entry.Message.ID, cut)
		}
	}
}
