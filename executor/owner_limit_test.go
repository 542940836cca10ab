package executor_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const rulesFile = "heraklion/agora.JSON"

// lampShop begins on a Wednesday. Xenos buys for Ralph, who has the given settings.
func lampShop(t *testing.T, ralph, xenos string) worktest.Workspace {
	return worktest.New(t, worktest.Files{
		rulesFile: `{"clock": {"start": "2024-05-22T09:00:00Z"}, "owners": {"Ralph": {` + ralph + `}}}`,
		"heraklion/agents/Lux.JSON": `{"catalog": [{"item": "lamp", "price": 30}, {"item": "vase", "price": 40},
			{"item": "cup", "price": 5}]}`,
		xenosFile: `{"owner": "Ralph", "budget": 200, "haggle": false, ` + xenos + `}`,
	})
}

func (m market) ralph() string {
	m.t.Helper()
	s, err := m.Owner(m.ctx, "heraklion", "ralph")
	check(m.t, err)
	return fmt.Sprint(s.Spent, " spent, ", s.Left, " left")
}

func TestTheBuiltinBuyerStaysWithinItsOwnersLimit(t *testing.T) {
	const daily, all = `"limit": 50, "per": "day"`, `"goals": ["lamp", "vase", "cup"]`
	for name, c := range map[string]struct{ ralph, xenos, want, reason, ends string }{
		"it waits for the next day": {
			daily, all + `, "deadline": "2024-05-25"`, "success finished 75.00", "", "05-23 00:00:00",
		},
		"without a deadline it leaves": {daily, all, "failure finished 35.00",
			"is over the limit of Ralph, which has 15.00 left and renews on Thursday 2024-05-23", "05-22 09:00:00"},
		"the deadline comes first": {`"limit": 50, "per": "week"`, all + `, "deadline": "2024-05-25"`,
			"failure finished 35.00",
			"renews on Monday 2024-05-27", "05-22 09:00:00"},
		"no day is enough": {`"limit": 39, "per": "day"`, `"goals": ["vase"], "deadline": "2024-06-25"`,
			"failure finished 0.00",
			"40.00, is over the limit", "05-22 09:00:00"},
		"it never renews": {
			`"limit": 0`, all + `, "deadline": "2024-06-25"`, "failure finished 0.00", "does not renew", "05-22 09:00:00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := open(t, lampShop(t, c.ralph, c.xenos))
			expect(t, m.run(), c.want, c.reason)
			equal(t, "refusals", strings.Count(m.refusals(), "over_limit"), 0)
			equal(t, "the clock", m.now(), c.ends)
		})
	}
}

func TestAModelIsToldOfTheLimitAndCannotLoopOnIt(t *testing.T) {
	var mu sync.Mutex
	var opening, last string
	w, _ := withModel(t, func(r llmtest.Request) llmtest.Reply {
		mu.Lock()
		defer mu.Unlock()
		first := last == ""
		last = r.Prompt
		if first {
			opening = r.Prompt
			return plan("QUERY|Joker|back row")
		}
		return plan(buy("o1"))
	})
	w.Set(rulesFile, `{"owners": {"Ralph": {"limit": 9, "per": "day"}}}`).Set(xenosFile, `{"owner": "Ralph"}`)
	summary := open(t, w).run()
	expect(t, summary, "failure finished 0.00")
	equal(t, "steps", summary.Steps, 6)
	contains(t, last, "(over_limit)", "more than you have left")
	contains(t, opening,
		"Money left: 9.00. That is all that the spending limit of Ralph leaves, which renews on Tuesday 2024-05-21.")
}

func TestNothingResetsALimit(t *testing.T) {
	w := lampShop(t, ``, `"goals": ["lamp"]`)
	m := open(t, w)
	again := func(want string) {
		t.Helper()
		check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
		expect(t, m.run(), want)
	}
	setLimit := func(ralph string) {
		t.Helper()
		w.Set(rulesFile, `{"owners": {"Ralph": {`+ralph+`}}}`)
		result, err := m.Reload(m.ctx)
		equal(t, "the reload", fmt.Sprint(result.Faults(), err), "[] <nil>")
	}
	again("success finished 30.00")
	setLimit(`"limit": 70, "per": "day"`)
	equal(t, "a limit that is added", m.ralph(), "30.00 spent, 40.00 left")
	again("success finished 30.00")
	again("failure finished 0.00")
	setLimit(`"limit": 50, "per": "month"`)
	equal(t, "a lower one for another period", m.ralph(), "60.00 spent, 0.00 left")

	check(t, m.Close())
	m = openWith(t, w, executor.Options{Retention: time.Nanosecond})
	again("failure finished 0.00")
	check(t, m.DeleteAgent(m.ctx, "Xenos", "heraklion"))
	_, _, err := m.PutAgent(m.ctx, "Xenos", "heraklion", []byte(`{"owner": "Sue", "budget": 40, "goals": ["vase"]}`))
	check(t, err)
	again("success finished 40.00")
	equal(t, "after a restart, with the buyer gone to Sue", m.ralph(), "60.00 spent, 0.00 left")
	check(t, m.Close())
	equal(t, "faults", violationsOf(t, store.Place{Workspace: w.Dir}), "[]")
}

func TestBuyersOnTwoServersRaceForOneLimit(t *testing.T) {
	const buyers = 24
	database := pgtest.Start(t).NewDatabase()
	a, b := pair(t, database, func() worktest.Workspace {
		w := lampShop(t, `"limit": 215, "per": "week"`, `"goals": ["lamp"]`)
		for i := range buyers {
			w.With(worktest.Files{
				fmt.Sprintf("heraklion/agents/B%d.JSON", i): `{"owner": "Ralph", "budget": 30, "goals": ["lamp"], "haggle": false}`,
			})
		}
		return w
	})
	var runs sync.WaitGroup
	for i := range buyers {
		m := []market{a, b}[i%2]
		runs.Go(func() {
			if _, err := m.Run(m.ctx, fmt.Sprint("B", i), "heraklion"); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	equal(t, "receipts", len(a.ledger()), 7)
	equal(t, "the limit", b.ralph(), "210.00 spent, 5.00 left")

	var csv strings.Builder
	check(t,
		b.ExportReceipts(b.ctx, "heraklion", executor.ReceiptFilter{Owner: "Ralph", From: "2024-05", To: "2024-05"}, &csv))
	equal(t, "rows", strings.Count(csv.String(), ",Ralph,Lux,lamp,"), 7)
	approvals, err := b.FindApprovals(b.ctx, "heraklion", executor.ApprovalFilter{Status: agora.Void, Owner: "Ralph"},
		executor.Page{})
	equal(t, "approvals", fmt.Sprint(approvals.Items, err), "[] <nil>")
	equal(t, "faults", violationsOf(t, store.Place{Workspace: a.dir, Database: database}), "[]")
}
