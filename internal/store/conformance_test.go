package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/testing/pgtest"
)

// TestConformance holds both databases to the same behaviour.
func TestConformance(t *testing.T) {
	suite := map[string]func(*testing.T, Place){
		"a failed write takes no other of its batch with it":    aFailedWriteTakesNoOtherOfItsBatchWithIt,
		"a read sees one snapshot":                              aReadSeesOneSnapshot,
		"names sort by their bytes, and any text can be stored": anyTextIsStoredAndSortsByBytes,
		"the answers to a message are kept in order":            answersAreKeptInOrder,
		"a job has one holder, and a stale one is told":         aJobHasOneHolder,
		"a duty passes on with its progress":                    aDutyPassesOnWithItsProgress,
		"pruning spares the young and all receipts":             pruningSparesReceipts,
		"a copy to SQLite and back keeps every row":             aCopyKeepsEveryRow,
		"a newer format is refused":                             aNewerFormatIsRefused,
		"batches are bounded by bytes":                          batchesAreBoundedByBytes,
		"long lists read back as they were saved":               longListsReadBackAsTheyWereSavedAndPublished,
		"lines read back from any place":                        linesReadBackFromAnyPlace,
		"a rollback keeps what was deferred before it":          aRollbackKeepsWhatWasDeferredBeforeIt,
		"a write sees every change to what its writer knows":    aWriteSeesEveryChangeToWhatItsWriterKnows,
		"pages are pruned with their last event":                pagesArePrunedWithTheirLastEvent,
	}
	t.Run("SQLite", func(t *testing.T) {
		for name, test := range suite {
			t.Run(name, func(t *testing.T) { test(t, Place{Workspace: t.TempDir()}) })
		}
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		server := pgtest.Start(t)
		for name, test := range suite {
			place := Place{Workspace: t.TempDir(), Database: server.NewDatabase()}
			t.Run(name, func(t *testing.T) { test(t, place) })
		}
	})
}

func answersAreKeptInOrder(t *testing.T, place Place) {
	s, texts := openAt(t, place), []string{"[]", "ελιές 🫒]", "a\x00'\\"}
	commit(t, s, func(b *Books) {
		b.Inbox.Add("nikos", "q", "digest", s.Now())
		for _, text := range texts[:2] {
			b.Outbox.Answer("nikos", agora.Message{ReplyTo: "q", Text: text})
		}
		for _, text := range texts[2:] {
			b.Outbox.Answer("nikos", agora.Message{ReplyTo: "unknown", Text: text})
			b.Outbox.Answer("nikos", agora.Message{ReplyTo: "q", Text: text})
		}
	})
	look(t, s, func(b *Books) {
		h, _ := b.Inbox.Get("nikos", "q")
		_, invented := b.Inbox.Get("nikos", "unknown")
		if invented || !slices.EqualFunc(h.Answers, texts, func(m agora.Message, text string) bool { return m.Text == text }) {
			t.Errorf("the answers are %+v, and an unknown message has some: %t", h.Answers, invented)
		}
	})
}

func aFailedWriteTakesNoOtherOfItsBatchWithIt(t *testing.T, place Place) {
	s := openAt(t, place)
	var writes sync.WaitGroup
	hooks := 0
	for i := range 200 {
		writes.Go(func() {
			err := change(t, s, func(b *Books) error {
				b.Outbox.Add(fmt.Sprint(i%4), agora.Message{})
				b.OnCommit(func() { hooks++ })
				switch i % 4 {
				case 1:
					return errors.New("refused")
				case 2:
					panic("a bug")
				case 3:
					_ = b.Savepoint(func() error {
						b.Exec("INSERT INTO nowhere VALUES (1)")
						return nil
					})
				}
				return nil
			})
			if (err == nil) != (i%4 == 0) {
				t.Errorf("write %d: %v", i, err)
			}
		})
	}
	writes.Wait()
	_ = s.Read(t.Context(), func(tx *Tx) error {
		messages := tx.Books("a").Outbox.After(0, 1000)
		if len(messages) != 50 || messages[49].Seq != 50 || hooks != 50 {
			t.Errorf("%d letters were stored and %d hooks ran, want 50 of each", len(messages), hooks)
		}
		return nil
	})
}

func aNewerFormatIsRefused(t *testing.T, place Place) {
	s := openAt(t, place)
	err := change(t, s, func(b *Books) error {
		b.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
		return nil
	})
	if err := errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), place); err == nil || !strings.Contains(err.Error(), "format 9999") {
		t.Errorf("got %v", err)
	}
}

func aReadSeesOneSnapshot(t *testing.T, place Place) {
	s := openAt(t, place)
	look(t, s, func(b *Books) {
		commit(t, s, func(b *Books) { b.Outbox.Add("nikos", agora.Message{}) })
		if b.Outbox.Count() != 0 {
			t.Error("a later write is seen")
		}
	})
}

func anyTextIsStoredAndSortsByBytes(t *testing.T, place Place) {
	s := openAt(t, place)
	commit(t, s, func(b *Books) {
		for i, name := range []string{"éa", "z", "a_b", "a-c", "ab"} {
			b.Conversations.Save(&engine.Conversation{Agent: name, Mission: int64(i)}, nil)
		}
		b.Inbox.Add("nikos", "a\x00\xff", "digest", s.Now())
	})
	look(t, s, func(b *Books) {
		if got := strings.Join(b.Conversations.Agents(), " "); got != "a-c a_b ab z éa" {
			t.Errorf("the order is %s", got)
		}
		if _, found := b.Inbox.Get("nikos", "a\x00\xff"); !found {
			t.Error("an id with a NUL is not found again")
		}
	})
}

// rivals returns two servers' stores, and a way to let the second's clock pass a lease.
func rivals(t *testing.T, place Place) (first, second *Store, outlive func()) {
	var skew time.Duration
	bed := func(skew *time.Duration) context.Context {
		return WithTestbed(t.Context(), &Testbed{
			SharedWorkspace: place.Workspace, Skew: func() time.Duration { return *skew },
			BeforeWrite: func(context.Context) error { return nil }, BeforeRead: func() error { return nil }, AfterCommit: func() error { return nil },
		})
	}
	first, err := Open(bed(new(time.Duration)), place)
	must(t, err)
	second, err = Open(bed(&skew), place)
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(first.Close(), second.Close())) })
	return first, second, func() { skew += 2 * DefaultLease }
}

func aJobHasOneHolder(t *testing.T, place Place) {
	first, second, outlive := rivals(t, place)
	claim := func(s *Store, most int) (jobs []Job) {
		commit(t, s, func(b *Books) { jobs = b.ClaimJobs(Queue{"a", "m"}, most) })
		return jobs
	}
	holds := func(s *Store, j Job) (held bool) {
		look(t, s, func(b *Books) { held = b.HasLease(j) })
		return held
	}
	commit(t, first, func(b *Books) {
		b.Jobs.Set("xenos", []Job{{ID: "1", Model: "m"}, {ID: "2", Model: "m"}, {ID: "3", Model: "m"}})
	})
	mine, theirs := claim(first, 2), claim(second, 2)
	if len(mine) != 2 || len(theirs) != 1 || theirs[0].ID != "3" {
		t.Fatalf("claimed %v and %v", mine, theirs)
	}
	commit(t, second, func(b *Books) { b.Jobs.Set("xenos", []Job{{ID: "2", Model: "m"}}) })
	if holds(first, mine[0]) || !holds(first, mine[1]) {
		t.Error("a lease must end with its job, and no sooner")
	}
	outlive()
	if taken := claim(second, 2); len(taken) != 1 || holds(first, mine[1]) || !holds(second, taken[0]) {
		t.Errorf("an overdue job did not pass on: %v", taken)
	}
	commit(t, second, func(b *Books) { b.ReleaseJobs() })
	if again := claim(first, 2); len(again) != 1 || holds(first, mine[1]) {
		t.Errorf("an earlier claim counts again beside %v", again)
	}
}

func aDutyPassesOnWithItsProgress(t *testing.T, place Place) {
	first, second, outlive := rivals(t, place)
	var trace []any
	take := func(s *Store) {
		commit(t, s, func(b *Books) {
			progress, taken := b.TakeDuty("d", s.ID, 1)
			trace = append(trace, progress, taken)
		})
	}
	keep := func() { commit(t, first, func(b *Books) { trace = append(trace, b.KeepDuty("d", first.ID, 7, true)) }) }
	take(first)
	keep()
	take(second)
	outlive()
	take(second)
	keep()
	if got := fmt.Sprint(trace); got != "[1 true true 0 false 7 true false]" {
		t.Error(got)
	}
}

func pruningSparesReceipts(t *testing.T, place Place) {
	s := openAt(t, place)
	cutOff := s.Now().Add(time.Hour)
	commit(t, s, func(b *Books) {
		for id, at := range map[string]time.Time{"old": cutOff.Add(-time.Second), "young": cutOff.Add(time.Second)} {
			b.Inbox.Add("nikos", id, "", at)
			b.Questions.Add("nikos", Question{Message: agora.Message{ID: id}, ReplyBy: at})
			b.ClaimRequest(id, "", at)
		}
		b.Outbox.Add("nikos", agora.Message{Action: agora.ActionQuery})
		b.Outbox.Add("nikos", agora.Message{Action: agora.ActionReceipt})
		for range 20*rowLines + 1 { // more than pruneBatch, and the last has a row of its own
			b.Events.Add(Event{}, s.Now())
		}
		b.LastEvent += KeptEvents - 1 // so that the last of these is among the newest
	})
	for more := true; more; {
		commit(t, s, func(b *Books) { more = b.Prune(cutOff) || b.PruneRequests(cutOff) })
	}
	look(t, s, func(b *Books) {
		left := b.agents(`SELECT id FROM inbox UNION ALL SELECT id FROM questions UNION ALL SELECT id FROM requests`)
		messages, events := b.Outbox.After(0, 10), b.Events.After(0, 10)
		if fmt.Sprint(left) != "[young young young]" || len(messages) != 1 || messages[0].Seq != 2 || len(events) != 1 {
			t.Errorf("left are %v, the letters %v and the events %v", left, messages, events)
		}
	})
}

func aCopyKeepsEveryRow(t *testing.T, place Place) {
	source, middle := openAt(t, Place{Workspace: t.TempDir()}), openAt(t, place)
	commit(t, source, func(b *Books) {
		b.Agents.Save(AgentRecord{Name: "Moe", File: []byte{0xff, 0xfe, '{', 0}})
		b.Agents.Save(AgentRecord{Name: "Joe"})
		b.Presence.Set("nikos", true)
		b.Outbox.Add("nikos", agora.Message{Action: agora.ActionReceipt})
		b.Conversations.Save(&engine.Conversation{Agent: "Xenos", Mission: 1 << 60}, []engine.Entry{engine.Said(agora.Message{Text: "é"})})
		b.AddToken(Token{Hash: "h", Created: source.Now()})
	})
	back := openAt(t, Place{Workspace: t.TempDir()})
	must(t, errors.Join(source.CopyTo(t.Context(), middle), middle.CopyTo(t.Context(), back)))
	content := func(s *Store) (all string) {
		look(t, s, func(b *Books) {
			online, _ := b.Presence.Get("nikos")
			c := b.Conversations.Get("xenos")
			all = fmt.Sprint(b.Head, b.Agents.All(), online, b.Outbox.After(0, 10), rendered(t, b, c), b.Tokens())
		})
		return all
	}
	if want := content(source); content(middle) != want || content(back) != want {
		t.Errorf("got\n%s\nand\n%s\nwant\n%s", content(middle), content(back), want)
	}
	if err := source.CopyTo(t.Context(), middle); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("a second copy gave %v", err)
	}
}

func TestEveryTableIsListed(t *testing.T) {
	look(t, openAt(t, Place{Workspace: t.TempDir()}), func(b *Books) {
		var listed []string
		for _, table := range tables {
			listed = append(listed, table.name)
		}
		slices.Sort(listed)
		stored := b.agents(`SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'goose%' AND name NOT LIKE 'sqlite%' ORDER BY name`)
		if !slices.Equal(listed, stored) {
			t.Errorf("the list has %v, and the schema %v", listed, stored)
		}
	})
}
