package mailbox

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestADamagedConversationAnswersAllThatWaitsOnIt(t *testing.T) {
	w := worktest.New(t, worktest.Files{
		"fair/agora.JSON":       `{}`,
		"fair/agents/Ann.JSON":  `{"remote": true, "budget": 5, "goals": ["fig", "date"], "approval": "$total > 1"}`,
		"fair/agents/Acme.JSON": `{"catalog": [{"item": "fig", "price": 2}]}`,
	})
	e, err := executor.Open(t.Context(), w.Dir, executor.Options{})
	s := server{t, New(e, nil)}
	s.must(err)
	t.Cleanup(func() { s.must(e.Close()) })
	buy := fmt.Sprintf(`{"id": "b", "action": "BUY", "offerId": %q}`, s.send("Ann", askAll, "OFFER")[0].Offers[0].ID)
	s.send("Ann", buy, "ANSWER held")
	waited := s.sendLater(t.Context(), "Ann", sleep)
	s.awaitEvent(isWait)

	db, err := sql.Open("sqlite", filepath.Join(store.DataDir(w.Dir), "agora.db")+"?_pragma=busy_timeout(10000)")
	s.must(err)
	_, err = db.Exec(`UPDATE conversations SET body = 'x'`)
	s.must(errors.Join(err, db.Close()))
	_, err = e.Conversations(t.Context(), "fair", executor.Page{}) // meets the damage
	s.must(err)

	s.expectLater(waited, "ERROR conflict")
	s.must(e.ClearConversation(t.Context(), "Ann", "fair"))
	s.send("Ann", sleep, "ERROR conflict")
	s.send("Ann", buy, "ANSWER held, ERROR conflict")
	s.send("Ann", askAll, "OFFER")
}
