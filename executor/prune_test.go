package executor_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAMessageIDIsRememberedForTheRetentionAndReceiptsForEver(t *testing.T) {
	w := worktest.Heraklion(t)
	synctest.Test(t, func(t *testing.T) {
		m := openWith(t, w, executor.Options{Retention: time.Hour})
		m.ctx = t.Context()
		p := &post{m, map[string][]agora.Message{}}
		m.run()
		p.register("nikos")
		time.Sleep(50 * time.Minute)
		p.send("nikos", `{"id":"r","action":"LEAVE"}`)
		p.next("nikos", "ERROR r id_reused")
		time.Sleep(25 * time.Minute)
		p.send("nikos", `{"id":"r","action":"LEAVE"}`)
		p.next("nikos", "ANSWER r")
		equal(t, "receipts", len(m.ledger()), 3)
	})
}

func TestOffersThatNobodyCanBuyArePrunedAndBoughtOnesStay(t *testing.T) {
	w := worktest.Heraklion(t)
	synctest.Test(t, func(t *testing.T) {
		m := openWith(t, w, executor.Options{Retention: time.Hour})
		m.ctx = t.Context()
		m.run()
		place := store.Place{Workspace: w.Dir}
		offers := func() (count int) {
			check(t, sqlOf(t, place).QueryRow(`SELECT COUNT(*) FROM offers`).Scan(&count))
			return count
		}
		time.Sleep(50 * time.Minute)
		equal(t, "offers within the retention", offers(), 5)
		time.Sleep(25 * time.Minute)
		equal(t, "offers after it", offers(), 3)
		equal(t, "faults", violationsOf(t, place), "[]")
	})
}
