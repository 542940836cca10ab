package executor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

// lampMarket has escrow. Xenos can pay for one lamp, and Cheap sells for less and sooner than Dear.
func lampMarket(t *testing.T) worktest.Workspace {
	return worktest.New(t, worktest.Files{
		"heraklion/agora.JSON": `{"settlement": "escrow", "replyTimeout": "1m",
			"clock": {"start": "2024-05-20T09:00:00Z"}}`,
		"heraklion/agents/Cheap.JSON": `{"leadTime": "1d", "catalog": [{"item": "lamp", "price": 10, "stock": 1}]}`,
		"heraklion/agents/Dear.JSON":  `{"leadTime": "3d", "catalog": [{"item": "lamp", "price": 15}]}`,
		xenosFile:                     `{"budget": 15, "goals": [{"item": "lamp", "maxPrice": 15, "value": 40}]}`,
	})
}

func (m market) callUntilReceipts(count int) (s executor.Summary) {
	m.t.Helper()
	for s = m.call(); len(s.Receipts) < count; s = m.call() {
		if s.Status == engine.Finished {
			m.t.Fatalf("it has finished with %d receipts: %s", len(s.Receipts), s.Reason)
		}
	}
	return s
}

// orders returns "seller status" for each order.
func (m market) orders() string {
	m.t.Helper()
	list, err := m.Orders(m.ctx, "heraklion", executor.OrderFilter{}, executor.Page{})
	check(m.t, err)
	var all []string
	for _, order := range list.Items {
		all = append(all, fmt.Sprint(order.Seller, " ", order.Status))
	}
	return strings.Join(all, ", ")
}

func (m market) booksAddUp(database string) {
	m.t.Helper()
	check(m.t, m.Close())
	s, err := store.OpenToRead(m.ctx, store.Place{Workspace: m.dir, Database: database})
	check(m.t, err)
	defer s.Close()
	report, err := audit.Run(m.ctx, s)
	check(m.t, err)
	equal(m.t, "the audit's faults", fmt.Sprint(report.Violations), "[]")
}

func (m market) closeAndChange(change func(*store.Tx)) {
	m.t.Helper()
	check(m.t, m.Close())
	s, err := store.Open(m.ctx, store.Place{Workspace: m.dir})
	check(m.t, err)
	check(m.t, s.Write(m.ctx, "heraklion", func(tx *store.Tx) error {
		change(tx)
		return nil
	}))
	check(m.t, s.Close())
}

func TestABuyerWaitsForItsGoodsAtNoCostAlsoThroughPruningAndARestart(t *testing.T) {
	w := lampMarket(t)
	m := open(t, w)
	paid := m.callUntilReceipts(1)
	expect(t, paid, "waiting-for-offers waiting 10.00", "waiting for the order r1")
	equal(t, "goals met", paid.GoalsMet, 0)
	equal(t, "the clock", m.now(), "05-20 09:00:00")
	m.closeAndChange(func(tx *store.Tx) { tx.Books("heraklion").Prune(time.Now().AddDate(1, 0, 0)) })
	m.booksAddUp("")

	m = open(t, w)
	done := m.run()
	expect(t, done, "success finished 10.00")
	equal(t, "steps", done.Steps, paid.Steps)
	equal(t, "the clock", m.now(), "05-21 09:00:00")
	seller, err := m.Agent(m.ctx, "Cheap", "heraklion")
	check(t, err)
	equal(t, "balance and escrow", fmt.Sprint(seller.Balance, seller.Escrow), "10.00 0.00")
}

func buysElsewhereAfterARefund(t *testing.T, m, other market) {
	m.callUntilReceipts(1)
	check(t, other.DeleteAgent(m.ctx, "Cheap", "heraklion"))
	done := other.run()
	expect(t, done, "success finished 15.00")
	equal(t, "refunded", done.Refunded.String(), "10.00")
	equal(t, "orders", m.orders(), "Cheap refunded, Dear completed")
	equal(t, "the clock", m.now(), "05-25 09:00:00")
	score, err := m.Score(m.ctx, "heraklion")
	check(t, err)
	equal(t, "welfare and sales", fmt.Sprint(score.Welfare, score.Purchases.BySeller), "25.00 map[Dear:1]")
	filter := executor.OrderFilter{Status: agora.OrderCompleted, Buyer: "xenos", Seller: "DEAR"}
	list, err := m.Orders(m.ctx, "heraklion", filter, executor.Page{Limit: 1})
	check(t, err)
	equal(t, "the filtered list", fmt.Sprint(len(list.Items), list.Next), "1 <nil>")
	seller, err := m.Agent(m.ctx, "Dear", "heraklion")
	check(t, err)
	equal(t, "balance and escrow", fmt.Sprint(seller.Balance, seller.Escrow), "15.00 0.00")
}

func TestARefundFreesTheBudgetAndTheMaxPriceForAnotherSeller(t *testing.T) {
	m := open(t, lampMarket(t))
	buysElsewhereAfterARefund(t, m, m)
	m.booksAddUp("")
}

func TestTwoServersSeeAnOrderThrough(t *testing.T) {
	database := pgtest.Start(t).NewDatabase()
	a, b := pair(t, database, func() worktest.Workspace { return lampMarket(t) })
	buysElsewhereAfterARefund(t, a, b)
	check(t, b.Close())
	a.booksAddUp(database)
}

func TestTheBuiltinBuyerPaysOnlyForWhatArrivesByItsDeadline(t *testing.T) {
	slow := func() worktest.Workspace {
		return lampMarket(t).Set("heraklion/agents/Cheap.JSON", `{"leadTime": "5d"}`)
	}
	expect(t, open(t, slow().Set(xenosFile, `{"deadline": "2024-05-23T09:00:00Z"}`)).run(), "success finished 15.00")
	expect(t, open(t, slow().Set(xenosFile, `{"deadline": "2024-05-22"}`)).run(), "failure finished 0.00",
		"1 × lamp (at most 15.00): the earliest delivery is on Thursday 2024-05-23 09:00, after the deadline")
}

// swindle plays the remote seller nikos, who offers a ware for 1.00 and sends a box, until Xenos has finished.
func swindle(p *post, ware string) executor.Summary {
	p.send("nikos", `{"id": "r", "action": "REGISTER", "catalog": [%s]}`, ware)
	check(p.t, p.StartAll(p.ctx, "heraklion"))
	return *p.eventually(func(e executor.Event) bool {
		switch m := e.Message; {
		case m != nil && m.Action == agora.ActionQuery && (m.TargetAgent == "nikos" || m.TargetAgent == agora.Everyone):
			p.send("nikos", `{"id": %q, "action": "OFFER", "replyTo": %[1]q,
				"offers": [{"items": [%s], "total": 1, "final": true}]}`,
				m.ID, ware)
		case e.Order != nil && e.Order.Seller == "nikos" && e.Order.Status == agora.OrderPaid:
			p.send("nikos", `{"id": %q, "action": "DELIVER", "orderId": %[1]q, "items": [{"item": "box"}]}`, e.Order.ID)
		}
		return e.Summary != nil && e.Summary.Status == engine.Finished
	}).Summary
}

func TestTheBuiltinBuyerAmongSwindlers(t *testing.T) {
	for _, c := range []struct{ name, goal, ware, outcome, orders, reason string }{
		{
			"it does not go back", "lamp", `{"item": "lamp"}`,
			"success finished 10.00", "nikos refunded, Cheap completed", "",
		},
		{
			"the only seller gets one more chance", "rug", `{"item": "rug"}`,
			"failure finished 0.00", "nikos refunded, nikos refunded", "nikos did not deliver what was paid for",
		},
		{"an alias", "lamp", `{"item": "box", "aliases": ["lamp"]}`, "success finished 10.00", "Cheap completed", ""},
		{"a SKU", "lamp", `{"item": "box", "sku": "lamp"}`, "success finished 10.00", "Cheap completed", ""},
		{"an alias alone", "rug", `{"item": "box", "aliases": ["rug"]}`, "failure finished 0.00", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := openPost(t, lampMarket(t).Set(xenosFile, fmt.Sprintf(`{"goals": [%q]}`, c.goal)))
			expect(t, swindle(p, c.ware), c.outcome, c.reason)
			equal(t, "orders", p.orders(), c.orders)
			p.booksAddUp("")
		})
	}
}

func TestAModelIsNotAskedWhileItWaitsAndCannotGoBackToASwindler(t *testing.T) {
	var last llmtest.Request
	script := llmtest.Script(
		plan("QUERY|nikos|lamp"), plan("BUY|nikos|lamp", "LEAVE||done"),
		plan("QUERY|*|lamp", `{"action": "ORDER"}`), plan("BUY|nikos|lamp"), plan("BUY|Dear|lamp", "LEAVE||done"),
	)
	server := llmtest.OpenAI(t, func(r llmtest.Request) llmtest.Reply {
		last = r
		return script(r)
	})
	p := openPost(t, lampMarket(t).With(modelsFile(server, "")).Set(xenosFile, `{"model": "m"}`))
	done := swindle(p, `{"item": "lamp"}`)
	expect(t, done, "success finished 15.00")
	equal(t, "calls", done.Calls, 5)
	equal(t, "refusals", p.refusals(), "unknown_action outside_mandate")
	contains(t, last.Prompt, `You got 1.00 back for 1 × "lamp" from nikos`, "its seller has failed you",
		"Money left: 15.00")
}

func TestAFlowReactsToOrdersAndItsTimeoutsWaitForThem(t *testing.T) {
	m := open(t, lampMarket(t).With(worktest.Files{"heraklion/states.JSON": `{
		"initial": "shopping",
		"states": [{"name": "shopping", "on_enter": "evaluate", "timeout": "1h", "on_timeout": "ended"},
			{"name": "success", "final": true}, {"name": "failure", "final": true}],
		"transitions": [
			{"trigger": "order_refunded", "source": "*", "dest": null,
				"after": {"set": {"lost": "$orderSeller", "back": "$refunded"}}},
			{"trigger": "order_delivered", "source": "*", "dest": null, "after": {"set": {"came": "$order"}}},
			{"trigger": "order_completed", "source": "*", "dest": null, "after": {"set": {"open": "$openOrders"}}},
			{"trigger": "replied", "source": "*", "dest": "success", "conditions": "$goalsMet == $goalsTotal"},
			{"trigger": "replied", "source": "*", "dest": null, "after": "evaluate"},
			{"trigger": "ended", "source": "*", "dest": "failure"}
		]}`}))
	m.callUntilReceipts(1)
	check(t, m.DeleteAgent(m.ctx, "Cheap", "heraklion"))
	done := m.run()
	expect(t, done, "success finished 15.00")
	equal(t, "variables", fmt.Sprint(done.Variables), "map[back:10 came:r2 lost:Cheap open:0]")
}

func TestHeraklionPlaysAlikeUnderEscrow(t *testing.T) {
	instant := open(t, worktest.Heraklion(t)).run()
	escrow := open(t, worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"settlement": "escrow"}`)).run()
	expect(t, escrow, "success finished 19.50")
	equal(t, "steps", escrow.Steps, instant.Steps)
	equal(t, "an instant summary's orders and refunds", fmt.Sprint(instant.Orders, instant.Refunded), "[] <nil>")
}

func TestAPartialRefundFreesAPartOfTheMaxPriceAndALaterOneShowsInTheFile(t *testing.T) {
	p := openPost(t, lampMarket(t).Set(xenosFile, `{"remote": true, "budget": 99,
		"goals": [{"item": "rug", "quantity": 2, "maxPrice": 20}]}`))
	p.send("nikos", `{"id": "r", "action": "REGISTER", "catalog": [{"item": "rug"}]}`)
	for i, refusals := range []string{"", "over_ceiling"} {
		p.send("xenos", `{"id": "q%d", "action": "QUERY", "targetAgent": "nikos", "topic": "rug"}`, i)
		entries := p.file("Xenos").Conversation
		question := entries[len(entries)-1-(1-i)].Message // the first plan also moves the flow on
		p.send("nikos", `{"id": "o%d", "action": "OFFER", "replyTo": %q,
			"offers": [{"items": [{"item": "rug"}], "total": 12}]}`,
			i, question.ID)
		p.send("xenos", `{"id": "b%d", "action": "BUY", "offerId": "o%d"}`, i, i+1)
		equal(t, "refusals", p.refusals(), refusals)
	}
	p.send("nikos", `{"id": "1", "action": "REFUND", "orderId": "r1", "total": 4}`)
	p.send("xenos", `{"id": "b", "action": "BUY", "offerId": "o2"}`)
	for _, id := range []string{"r1", "r2"} {
		p.send("nikos", `{"id": %q, "action": "DELIVER", "orderId": %[1]q}`, id)
		p.send("xenos", `{"id": %q, "action": "ACCEPT", "orderId": %[1]q}`, id)
	}
	expect(t, p.file("Xenos").Summary, "success finished 20.00")

	p.send("nikos", `{"id": "2", "action": "REFUND", "orderId": "r2"}`)
	p.booksAddUp("")
	file := p.onDisk()
	expect(t, file.Summary, "success finished 8.00")
	equal(t, "refunded and met", fmt.Sprint(file.Refunded, file.GoalsMet), "16.00 0")
	equal(t, "the last entry", file.Conversation[len(file.Conversation)-1].Message.Order.Status, agora.OrderRefunded)
}

func TestAFileIsImportedOnlyOnceItsOrdersHaveEnded(t *testing.T) {
	m, elsewhere := open(t, lampMarket(t)), open(t, lampMarket(t))
	m.callUntilReceipts(1)
	_, err := elsewhere.Import(m.ctx, m.file("Xenos"))
	equal(t, "the refusal", agora.CodeOf(err), agora.CodeConflict)
	check(t, m.DeleteAgent(m.ctx, "Cheap", "heraklion"))
	m.run()
	expect(t, m.must(elsewhere.Import(m.ctx, m.file("Xenos"))), "success finished 15.00")
	elsewhere.booksAddUp("")
}

func TestAnOrderThatCannotBeReadIsRefundedAndHoldsNobodyUp(t *testing.T) {
	w := lampMarket(t).With(worktest.Files{"heraklion/agents/Ann.JSON": `{"budget": 15, "goals": ["lamp"]}`})
	m := open(t, w)
	m.callUntilReceipts(1)
	file := m.file("Xenos")
	m.closeAndChange(func(tx *store.Tx) { tx.Exec(`UPDATE processes SET body = 'x'`) })

	m = open(t, w)
	expect(t, m.must(m.Run(m.ctx, "Ann", "heraklion")), "success finished 15.00")
	expect(t, m.must(m.Import(m.ctx, file)), "waiting-for-offers idle 0.00")
	seller, err := m.Agent(m.ctx, "Cheap", "heraklion")
	check(t, err)
	equal(t, "balance and escrow", fmt.Sprint(seller.Balance, seller.Escrow), "0.00 0.00")
	events, err := m.Events(m.ctx, "heraklion", 0)
	check(t, err)
	var refunds []string
	for _, event := range events {
		if o := event.Order; o != nil && o.Status == agora.OrderRefunded {
			refunds = append(refunds, fmt.Sprint(o.ID, " ", o.Buyer, " ", o.Refunded.Equal(o.Total)))
		}
	}
	equal(t, "refunds in the feed", fmt.Sprint(refunds), "[r1 Xenos true]")
}
