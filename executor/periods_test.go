package executor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const figFile = "heraklion/agents/Fig.JSON"

// figMarket has three periods. In each, Xenos can pay for the one fig that there is.
func figMarket(t *testing.T) worktest.Workspace {
	return worktest.New(t, worktest.Files{
		rulesFile: `{"periods": {"count": 3}, "replyTimeout": "1m", "clock": {"start": "2024-05-20T09:00:00Z"}}`,
		figFile:   `{"catalog": [{"item": "fig", "price": 4, "cost": 1.37, "stock": 1}]}`,
		xenosFile: `{"budget": 4, "goals": [{"item": "fig", "value": 9}]}`,
	})
}

func (m market) runPeriods() executor.Score {
	m.t.Helper()
	_, err := m.RunAll(m.ctx, "heraklion")
	check(m.t, err)
	score, err := m.Score(m.ctx, "heraklion")
	check(m.t, err)
	return score
}

func trades(score executor.Score) string {
	var all []string
	for _, trade := range score.Trades {
		all = append(all, fmt.Sprint(trade.Period, " ", trade.Seller, " ", trade.Total))
	}
	return strings.Join(all, ", ")
}

func TestEachPeriodRenewsMissionsAndStock(t *testing.T) {
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			var options executor.Options
			if database == "postgres" {
				options.Database = pgtest.Start(t).NewDatabase()
			}
			m := openWith(t, figMarket(t), options)
			score := m.runPeriods()
			equal(t, "trades", trades(score), "1 Fig 4.00, 2 Fig 4.00, 3 Fig 4.00")
			equal(t, "the score",
				fmt.Sprint(score.Welfare, score.Optimum, score.Profit, score.Surplus, *score.Efficiency),
				"15.00 15.00 7.89 22.89 1")
			equal(t, "the file's period", m.onDisk().Period, 3)
			equal(t, "trades after a second start", trades(m.runPeriods()), trades(score))
			check(t, m.Reset(m.ctx, "heraklion"))
			equal(t, "trades after a reset", trades(m.runPeriods()), trades(score))
			m.booksAddUp(options.Database)
		})
	}
}

func TestManyBuyersAreRenewedOverSeveralTurns(t *testing.T) {
	w := figMarket(t).Set(figFile, `{"catalog": [{"item": "fig", "price": 4, "stock": 30}]}`)
	for i := range 40 {
		w.With(worktest.Files{fmt.Sprintf("heraklion/agents/B%d.JSON", i): `{"budget": 4, "goals": ["fig"]}`})
	}
	m := open(t, w)
	score := m.runPeriods()
	equal(t, "missions", len(score.Utilities), 3*41)
	for _, period := range score.Periods {
		equal(t, "trades", period.Trades, 30)
	}
	m.booksAddUp("")
}

func TestPeriodsPassInRealTime(t *testing.T) {
	w := figMarket(t).Set(rulesFile, `{"clock": null, "periods": {"count": 2, "length": "1s"}}`)
	m := open(t, w.Set(xenosFile, `{"goals": ["pear"]}`))
	equal(t, "periods", len(m.runPeriods().Periods), 2)
	m.booksAddUp("")
}

func TestADeadlineMovesWithThePeriod(t *testing.T) {
	m := open(t, figMarket(t).Set(xenosFile, `{"deadline": "2024-05-20T12:00:00Z"}`))
	equal(t, "trades", len(m.runPeriods().Trades), 3)
	equal(t, "the last deadline", m.file("Xenos").Deadline.Format("01-02 15:04"), "05-22 12:00")
}

func TestAPausedBuyerStaysPaused(t *testing.T) {
	m := open(t, figMarket(t).Set(xenosFile, `{"remote": true}`))
	m.runPeriods()
	m.must(m.Pause(m.ctx, "Xenos", "heraklion"))
	m.eventually(func(e executor.Event) bool { return e.Period != nil && e.Period.Number == 3 })
	equal(t, "Xenos", fmt.Sprint(m.file("Xenos").Period, " ", m.file("Xenos").Status), "3 paused")
}

func TestADamagedPeriodStopsOnlyThePeriods(t *testing.T) {
	w := figMarket(t).Set(xenosFile, `{"remote": true}`)
	m := open(t, w)
	m.runPeriods()
	m.closeAndChange(func(tx *store.Tx) { tx.Exec(`UPDATE processes SET body = '{', due_at = 1`) })
	p := openPost(t, w)
	offer := p.ask("1", query("Fig", "fig"), "OFFER").Offers[0]
	p.ask("2", `"action":"BUY","offerId":"`+offer.ID+`"`, "RECEIPT")
	p.eventuallyFinished()
	events, err := p.Events(p.ctx, "heraklion", 0)
	check(t, err)
	for _, event := range events {
		equal(t, "a conversation is set aside", event.Type == executor.EventDamaged, false)
	}
}

func TestTheAuditComparesEarlierPeriodsWithTheLedger(t *testing.T) {
	m := open(t, figMarket(t))
	m.runPeriods()
	m.closeAndChange(func(tx *store.Tx) {
		tx.Exec(`UPDATE past_missions SET body = REPLACE(body, '"spent":"4.00"', '"spent":"3.00"') WHERE mission = 2`)
	})
	s, err := store.OpenToRead(m.ctx, store.Place{Workspace: m.dir})
	check(t, err)
	defer s.Close()
	report, err := audit.Run(m.ctx, s)
	check(t, err)
	contains(t, fmt.Sprint(report.Violations), "in period 2, Xenos shows 3.00 spent, and the ledger 4.00")
}

func TestAnOrderOutlivesItsPeriod(t *testing.T) {
	for conduct, want := range map[string]string{
		`{"neverDelivers": 1}`:         "refunded 0.00 0",
		`{"late": 1, "lateBy": "30h"}`: "completed 4.00 1",
	} {
		w := figMarket(t).Set(rulesFile, `{"settlement": "escrow", "deliveryGrace": "36h"}`)
		m := open(t, w.Set(figFile, `{"conduct": `+conduct+`}`))
		m.runPeriods()
		past, err := m.PastConversations(m.ctx, "heraklion")
		check(t, err)
		equal(t, conduct, fmt.Sprint(past[0].Orders[0].Status, " ", past[0].Spent, " ", past[0].GoalsMet), want)
		equal(t, "receipts", len(m.ledger()), 3)
		m.booksAddUp("")
	}
}

func TestRemoteAgentsAreToldOfPeriodsAndARestartLosesNone(t *testing.T) {
	w := figMarket(t).Set(xenosFile, `{"remote": true}`).With(worktest.Files{
		"heraklion/agents/Rival.JSON": `{"role": "seller", "remote": true}`,
	})
	p := openPost(t, w)
	p.send("rival", `{"id":"r","action":"REGISTER","catalog":[{"item":"fig"}]}`)
	p.next("rival", "ANSWER r")
	p.runPeriods()
	offer := p.ask("1", query("Fig", "fig"), "OFFER").Offers[0]
	p.ask("2", `"action":"BUY","offerId":"`+offer.ID+`"`, "RECEIPT")
	equal(t, "the buyer's period", p.next("xenos", "PERIOD").Period.Number, 2)
	equal(t, "the seller's period", p.next("rival", "PERIOD").Period.Number, 2)
	check(t, p.Close())

	p = openPost(t, w)
	const prices = `[{"seller":"Fig","item":"fig","asked":"4.00","sold":1,"paid":"4.00"}]`
	mission := p.ask("3", `"action":"STATUS"`, "ANSWER").Mission
	equal(t, "the mission", fmt.Sprint(mission.Period.Number, mission.Remaining), "2 4.00")
	equal(t, "the buyer's prices", asJSON(mission.Period.LastPrices), prices)
	p.send("xenos", `{"id":"4",%s}`, query("Rival", "fig"))
	question := p.next("rival", "QUERY")
	equal(t, "the seller's prices", asJSON(question.Period.LastPrices), prices)
	p.send("rival", `{"id":"a","action":"ANSWER","replyTo":%q,"text":"no"}`, question.ID)
	p.next("xenos", "ANSWER 4")
	p.ask("5", `"action":"LEAVE"`, "ANSWER")
	equal(t, "the last period", p.next("xenos", "PERIOD").Period.Number, 3)
	p.booksAddUp("")
	files, err := os.ReadDir(filepath.Dir(p.path()))
	check(t, err)
	equal(t, "files", len(files), 1)
}

func TestModelsSeeTheLastPricesAndOnlyTheSellerItsCost(t *testing.T) {
	server := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		switch _, open, offered := strings.Cut(r.Prompt, "Open offers:\n- "); {
		case strings.Contains(r.Prompt, "a seller"):
			return plan(`{"action": "OFFER", "offers": [{"items": [{"item": "fig", "quantity": 1}], "total": "4.00"}],
				"text": "It costs me $1.37."}`)
		case offered:
			return plan(fmt.Sprintf(`{"action": "BUY", "offerId": %q}`, open[:strings.Index(open, ":")]))
		}
		return plan("QUERY|Fig|1 fig")
	})
	w := figMarket(t).With(modelsFile(server, "")).Set(xenosFile, `{"model": "m"}`).Set(figFile, `{"model": "m"}`)
	m := open(t, w)
	equal(t, "trades", len(m.runPeriods().Trades), 3)
	requests := server.Requests()
	for _, r := range requests {
		equal(t, "the cost in "+r.Prompt, strings.Contains(r.Prompt, "1.37"), strings.Contains(r.Prompt, "a seller"))
	}
	for _, r := range requests[len(requests)-2:] {
		contains(t, r.Prompt, "This is period 3 of 3.", `"fig": Fig asked 4.00 and sold 1 at 4.00`)
	}
	events, err := m.Events(m.ctx, "heraklion", 0)
	check(t, err)
	seller, err := m.Agent(m.ctx, "Fig", "heraklion")
	check(t, err)
	market, err := m.Agora(m.ctx, "heraklion")
	check(t, err)
	if seen := asJSON([]any{events, seller, market, m.file("Xenos")}); strings.Contains(seen, "1.37") {
		t.Errorf("the cost shows in %s", seen)
	}
}

func TestAnAgoraWithoutPeriodsOrCostsShowsNeither(t *testing.T) {
	m := open(t, worktest.Heraklion(t))
	score := m.runPeriods()
	market, err := m.Agora(m.ctx, "heraklion")
	check(t, err)
	seen := asJSON([]any{score, market, m.file("Xenos")})
	for _, word := range []string{"period", "profit", "surplus", "trades"} {
		equal(t, word, strings.Contains(seen, word), false)
	}
}
