package executor_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
	"github.com/agora/agora/llm"
)

// pair opens two executors on one database. Their lease is so long that only notifications can explain progress.
func pair(t *testing.T, database string, workspace func() worktest.Workspace) (market, market) {
	options := executor.Options{Database: database, Lease: time.Hour}
	return openWith(t, workspace(), options), openWith(t, workspace(), options)
}

func TestExecutorsShareAPostgreSQL(t *testing.T) {
	postgres := pgtest.Start(t)
	heraklion := func() worktest.Workspace { return worktest.Heraklion(t) }

	t.Run("each keeps every file, also through a clear", func(t *testing.T) {
		database := postgres.NewDatabase()
		a, b := pair(t, database, heraklion)
		a.call()
		b.call()
		expect(t, a.run(), "success finished 19.50")
		expect(t, b.call(), "success finished 19.50")
		equal(t, "files", read(t, b.path()), read(t, a.path()))
		check(t, a.ClearConversation(a.ctx, "Xenos", "heraklion"))
		check(t, b.Close())
		_, err := os.Stat(b.path())
		equal(t, "the other's file is gone", os.IsNotExist(err), true)
		equal(t, "faults", violationsOf(t, store.Place{Workspace: b.dir, Database: database}), "[]")
	})

	t.Run("calls on both run one at a time", func(t *testing.T) {
		a, b := pair(t, postgres.NewDatabase(), heraklion)
		var calls sync.WaitGroup
		for _, m := range []market{a, b, a, b} {
			calls.Go(func() {
				if _, err := m.Conversation(m.ctx, "Xenos", "heraklion"); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
		equal(t, "steps", a.file("Xenos").Steps, 4)
	})

	t.Run("a timer rings on another than the one that set it", func(t *testing.T) {
		a, b := pair(t, postgres.NewDatabase(), func() worktest.Workspace {
			return cautious(heraklion()).Set("heraklion/agora.JSON", `{"approvalTimeout": "1s"}`).
				Set(xenosFile, `{"remote": true}`)
		})
		p := &post{a, map[string][]agora.Message{}}
		p.ask("q", `"action":"QUERY","targetAgent":"Joker","topic":"ticket"`, "OFFER")
		p.send("xenos", `{"id":"b","action":"BUY","offerId":"o1"}`)
		check(t, a.Close())
		b.eventually(func(e executor.Event) bool { return e.Approval != nil && e.Approval.Status == agora.Expired })
	})

	t.Run("work goes where a model has room, and passes on at a shutdown", func(t *testing.T) {
		model := newGate()
		server := llmtest.OpenAI(t, model.respond)
		a, b := pair(t, postgres.NewDatabase(), func() worktest.Workspace {
			return heraklion().With(modelsFile(server, `"maxInFlight": 1`)).Set(xenosFile, `{"model": "m"}`).
				With(worktest.Files{annFile: `{"budget": 10, "goals": ["red bull"], "model": "m"}`})
		})
		a.must(a.Start(a.ctx, "Xenos", "heraklion"))
		a.must(a.Start(a.ctx, "Ann", "heraklion"))
		first, second := <-model.asked, <-model.asked
		check(t, a.Close())
		select {
		case <-first.Context.Done():
		case <-second.Context.Done():
		}
		model.replies <- plan("LEAVE")
		model.replies <- plan("LEAVE")
		for _, name := range []string{"Xenos", "Ann"} {
			expect(t, b.must(b.Run(b.ctx, name, "heraklion")), "failure finished 0.00")
		}
	})
}

func TestARunGoesOnAfterAMoveToPostgreSQLButNotOnAPassiveExecutor(t *testing.T) {
	database, model := pgtest.Start(t).NewDatabase(), newGate()
	w, server := withModel(t, model.respond)
	m := open(t, w)
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	<-model.asked
	check(t, m.Close())
	from, err := store.OpenToRead(m.ctx, store.Place{Workspace: w.Dir})
	check(t, err)
	to, err := store.OpenAsGuest(m.ctx, store.Place{Database: database})
	check(t, err)
	check(t, errors.Join(from.CopyTo(m.ctx, to), from.Close(), to.Close()))

	passive := openWith(t, w, executor.Options{Database: database, Passive: true, Lease: time.Hour})
	model.replies <- plan("LEAVE")
	var asked atomic.Int64
	active := openWith(t, w,
		executor.Options{Database: database,
			Intercept: func(
				ctx context.Context, _ executor.ModelCall, next func(context.Context) (llm.Result, error),
			) (llm.Result, error) {
				asked.Add(1)
				return next(ctx)
			}})
	expect(t, active.eventuallyFinished(), "failure finished 0.00")
	equal(t, "calls by the active one, and in all", fmt.Sprint(asked.Load(), len(server.Requests())), "1 2")
	equal(t, "steps", passive.file("Xenos").Steps, 1)
}
