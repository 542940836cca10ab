package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

func eventIDs(events []Event) (ids []int64) {
	for _, e := range events {
		ids = append(ids, e.ID)
	}
	return ids
}

func linesReadBackFromAnyPlace(t *testing.T, place Place) {
	const count = 2*rowLines + 9
	s, c := openAt(t, place), newConversation("x", 1)
	var entries []engine.Entry
	commit(t, s, func(b *Books) {
		for n := range count {
			m := agora.Message{Topic: fmt.Sprint(n), Text: "a line\nbreak"}
			entries = append(entries, engine.Said(m))
			b.Events.AddFor([]string{"ann", "ann", "ann", "bo", AllOwners}[n%5], Event{Message: &m}, s.Now())
		}
		b.Conversations.Save(c, entries)
	})
	look(t, s, func(b *Books) {
		if rows := b.Number(`SELECT COUNT(*) FROM entries`); rows != 3 || b.Entries.Count(1) != count {
			t.Errorf("%d rows hold %d entries", rows, b.Entries.Count(1))
		}
		for after := range int64(count + 1) {
			var all, anns []int64
			for id := after + 1; id <= count; id++ {
				all = append(all, id)
				if id%5 != 4 {
					anns = append(anns, id)
				}
			}
			all, anns = all[:min(len(all), 7)], anns[:min(len(anns), 7)]
			if got := eventIDs(b.Events.After(after, 7)); !slices.Equal(got, all) {
				t.Errorf("after %d come the events %v", after, got)
			}
			if got := eventIDs(b.Events.For("ann", after, 7)); !slices.Equal(got, anns) {
				t.Errorf("after %d, an owner gets the events %v", after, got)
			}
			if got := topics(b.Entries.After(c, after, 7)); !slices.Equal(got, topics(entries[after:][:len(all)])) {
				t.Errorf("after %d come the entries %v", after, got)
			}
		}
		if got := topics(b.Entries.readTalk(c, 20).entries); !slices.Equal(got, topics(entries[count-20:])) {
			t.Errorf("the talk is %v", got)
		}
	})
}

func TestAnEventIsStoredAlikeWithItsEntryAndAlone(t *testing.T) {
	const name = `a","message":"<é>\`
	now := time.Date(2024, 5, 21, 9, 30, 0, 120_000_000, time.FixedZone("", 3*60*60))
	said := engine.Said(agora.Message{From: name, Text: `,"transition":` + "\xff"})
	late := said
	late.Deferred = true
	entries := []engine.Entry{
		said, late, {Agent: name, Move: &engine.Move{Dest: `,"message":`, At: now}},
		{Agent: name, Evaluation: &engine.Evaluation{Results: json.RawMessage("{\"a\": 1,\n\"message\": 2}")}},
		{Agent: name, Tool: new(agent.ToolUse), Deferred: true},
	}
	eventFor := func(e engine.Entry) (Event, bool) {
		told := Event{Type: EventMessage, Agent: name, Message: e.Message, Deferred: e.Deferred, Transition: e.Move}
		return told, true
	}
	commit(t, guest(t, Place{Workspace: t.TempDir()}), func(b *Books) {
		c := newConversation(name, 1)
		b.Entries.AddWithEvents(c, entries, eventFor, now, now)
		var want []string
		for i, entry := range entries {
			e, _ := eventFor(entry)
			e.ID, e.Now = int64(i+1), now
			want = append(want, b.Encode(e))
		}
		if got := b.lineBatch(0, 9, `SELECT seq, body FROM events ORDER BY seq`); !slices.Equal(got, want) {
			t.Errorf("the events are\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		if talk := b.Entries.readTalk(c, 9).entries; len(talk) != 2 {
			t.Errorf("the talk has %d messages", len(talk))
		}
	})
}

func aRollbackKeepsWhatWasDeferredBeforeIt(t *testing.T, place Place) {
	s := openAt(t, place)
	add := func(b *Books, name string) {
		b.Events.Add(Event{Agent: name}, s.Now())
		b.Inbox.Add("x", name, "", s.Now())
		b.Save()
	}
	commit(t, s, func(b *Books) {
		add(b, "kept")
		_ = b.Savepoint(func() error {
			add(b.Books("a"), "lost")
			// This writes all that waits, within the savepoint.
			b.Number(`SELECT COUNT(*) FROM events, agoras, inbox`)
			return errors.New("refused")
		})
		add(b.Books("a"), "later")
	})
	look(t, s, func(b *Books) {
		events, ids := b.Events.After(0, 9), b.agents(`SELECT id FROM inbox ORDER BY id`)
		if len(events) != 2 || events[1].Agent != "later" || b.LastEvent != 2 || fmt.Sprint(ids) != "[kept later]" {
			t.Errorf("there are the messages %v and the events %+v, up to %d", ids, events, b.LastEvent)
		}
	})
}
