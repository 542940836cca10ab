package executor_test

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

func tamper(t *testing.T, dir, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(store.DataDir(dir), "agora.db")+"?_pragma=busy_timeout(10000)")
	check(t, err)
	_, err = db.Exec(statement)
	check(t, errors.Join(err, db.Close()))
}

func violationsOf(t *testing.T, place store.Place) string {
	t.Helper()
	s, err := store.OpenAsGuest(t.Context(), place)
	check(t, err)
	report, err := audit.Run(t.Context(), s)
	check(t, errors.Join(err, s.Close()))
	return fmt.Sprint(report.Violations)
}

func TestADamagedConversationIsSetAsideAndCanBeContinuedFromItsFile(t *testing.T) {
	for what, statement := range map[string]string{
		"cut off":   `UPDATE conversations SET body = substr(body, 1, 50)`,
		"emptied":   `UPDATE conversations SET body = '{}'`,
		"an entry":  `UPDATE entries SET body = 'x' WHERE is_message`,
		"its count": `UPDATE conversations SET body = json_set(body, '$.entries', 2)`,
		"its flow":  `UPDATE conversations SET body = json_set(body, '$.flow', 'gone')`,
		"a hold of nobody's": `UPDATE conversations SET reply_by = 1, body = json_set(body, '$.holds', ` +
			`json('[{"approvalId": "a9", "expires": "2001-01-01T00:00:00Z"}]'))`,
	} {
		t.Run(what, func(t *testing.T) {
			w := worktest.Heraklion(t).With(worktest.Files{annFile: `{"budget": 10, "goals": ["red bull"]}`})
			m := open(t, w)
			m.call()
			behind := m.onDisk()
			m.call()
			expect(t, m.call(), "waiting-for-offers waiting 12.00")
			check(t, m.Close())
			tamper(t, w.Dir, statement)

			m = open(t, w)
			// Her wait takes the clock past Xenos's timer.
			expect(t, m.must(m.Run(m.ctx, "Ann", "heraklion")), "success finished 2.50")
			m.eventually(func(e executor.Event) bool { return e.Type == "damaged" })
			_, err := m.Conversation(m.ctx, "Xenos", "heraklion")
			equal(t, "code", agora.CodeOf(err), agora.CodeConflict)
			contains(t, fmt.Sprint(err), "damaged", "import conversation")
			contains(t, violationsOf(t, store.Place{Workspace: w.Dir}), "xenos is damaged")

			// The ledger has what the file is behind by.
			equal(t, "spent", m.must(m.Import(m.ctx, behind)).Spent.String(), "12.00")
			expect(t, m.run(), "success finished 19.50")
			check(t, m.Close())
			equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
		})
	}
}

func TestDamageReleasesItsHoldsAndIsClearedLikeAnyConversation(t *testing.T) {
	w := cautious(worktest.Heraklion(t))
	m := open(t, w)
	m.untilHeld()
	tamper(t, w.Dir, `UPDATE conversations SET body = 'x'`)
	list, err := m.Conversations(m.ctx, "heraklion", executor.Page{})
	check(t, err)
	equal(t, "listed and pending", len(list.Items)+len(m.pending()), 0)
	equal(t, "a rival", m.annGets(), "success")
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	equal(t, "steps", m.call().Steps, 1)
	check(t, m.Close())
	equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
}

func TestADamagedPageStopsNoFeedAndGoesWithTheClear(t *testing.T) {
	w := withOliveSellers(scripted(t, plan("QUERY|*|4 black olives")), 20)
	m := open(t, w)
	m.call()
	events := len(m.feed())
	check(t, m.Close())
	tamper(t, w.Dir, `UPDATE pages SET body = '[{' WHERE list = 'offers'`)

	m = open(t, w)
	equal(t, "no event is missing", len(m.feed()) >= events, true)
	_, err := m.Conversation(m.ctx, "Xenos", "heraklion")
	contains(t, fmt.Sprint(err), "damaged")
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	_, err = m.Activity(m.ctx, "heraklion")
	check(t, errors.Join(err, m.Close()))
	equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
}
