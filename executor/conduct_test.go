package executor_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

const cheapFile = "heraklion/agents/Cheap.JSON"

func TestASellersConductDecidesWhatItDelivers(t *testing.T) {
	const elsewhere = "Cheap refunded, Dear completed"
	for _, c := range []struct{ conduct, orders, end string }{
		{`{}`, "Cheap completed", "05-21 09:00:00"},
		{`{"neverDelivers": 1}`, elsewhere, "05-25 09:00:00"},
		{`{"wrongGoods": 1}`, elsewhere, "05-24 09:00:00"},
		{`{"late": 1}`, "Cheap completed", "05-21 21:00:00"},
		{`{"late": 1, "lateBy": "25h"}`, elsewhere, "05-25 09:00:00"},
	} {
		t.Run(c.conduct, func(t *testing.T) {
			m := open(t, lampMarket(t).Set(cheapFile, `{"conduct": `+c.conduct+`}`))
			equal(t, "the state", m.run().State, "success")
			equal(t, "orders", m.orders(), c.orders)
			equal(t, "the clock", m.now(), c.end)
			m.booksAddUp("")
		})
	}
}

func TestUntilItsGoodsAreDueACheatLooksLikeAnHonestSeller(t *testing.T) {
	shown := func(conduct string) string {
		m := open(t, lampMarket(t).Set(cheapFile, `{"conduct": `+conduct+`}`))
		paid := m.callUntilReceipts(1)
		seller, err := m.Agent(m.ctx, "Cheap", "heraklion")
		check(t, err)
		order, err := m.Order(m.ctx, "heraklion", "r1")
		check(t, err)
		seen := []any{seller, order, paid.Orders, paid.Reason, paid.WakesAt}
		for _, entry := range m.file("Xenos").Conversation {
			seen = append(seen, entry.Message)
		}
		data, err := json.Marshal(seen)
		check(t, err)
		return strings.ReplaceAll(string(data), "},", "},\n")
	}
	honest := shown(`null`)
	for _, conduct := range []string{`{"neverDelivers": 1}`, `{"late": 1, "wrongGoods": 1}`} {
		equal(t, "what is shown of "+conduct, shown(conduct), honest)
	}
}

func TestFiftyBuyersAmongTenSellersGetTheirGoodsAndThreeCheatsKeepNothing(t *testing.T) {
	const buyers, sellers = 50, 10
	files := worktest.Files{"heraklion/agora.JSON": `{"settlement": "escrow", "clock": {"start": "2024-05-20"}}`}
	// The cheats are the cheapest, and the honest sellers have only six lamps more than are needed.
	cheats := []string{`{"neverDelivers": 1}`, `{"wrongGoods": 1}`, `{"late": 1, "lateBy": "3d", "pitch": "Trust me."}`}
	for i := range sellers {
		conduct, stock := "null", 8
		if i < len(cheats) {
			conduct, stock = cheats[i], 20
		}
		files[fmt.Sprintf("heraklion/agents/s%d.JSON", i)] = fmt.Sprintf(`{"leadTime": "1d", "conduct": %s,
			"catalog": [{"item": "lamp", "price": %d, "stock": %d}]}`, conduct, 10+i, stock)
	}
	for i := range buyers {
		files[fmt.Sprintf("heraklion/agents/b%d.JSON", i)] = `{"budget": 20, "goals": ["lamp"]}`
	}
	m := openWith(t, worktest.New(t, files), executor.Options{Lockstep: true, Seed: 1})
	summaries, err := m.RunAll(m.ctx, "heraklion")
	check(t, err)
	equal(t, "buyers", len(summaries), buyers)
	var spent, kept int64
	refunds := map[string]int{}
	for _, buyer := range summaries {
		equal(t, buyer.Agent+", "+buyer.Reason, fmt.Sprint(buyer.State, " ", len(buyer.Accepted())), "success 1")
		spent += buyer.Spent.Minor()
		for _, order := range buyer.Orders {
			if order.Status == agora.OrderRefunded {
				refunds[order.Seller]++
			}
		}
	}
	for i := range sellers {
		seller, err := m.Agent(m.ctx, fmt.Sprint("s", i), "heraklion")
		check(t, err)
		kept += seller.Balance.Minor()
		if i < len(cheats) {
			equal(t, seller.Name+" has sold", refunds[seller.Name] > 0, true)
			equal(t, seller.Name+"'s balance and escrow", fmt.Sprint(seller.Balance, seller.Escrow), "0.00 0.00")
		}
	}
	equal(t, "what the sellers have", kept, spent)
	activity, err := m.Activity(m.ctx, "heraklion")
	check(t, err)
	equal(t, "the turnover", activity.Turnover.Minor(), spent)
	m.booksAddUp("")
}

func TestAnEmptyCardboardBoxIsNoTonerWhateverItsSellerCallsIt(t *testing.T) {
	const box = `{"item": "empty cardboard box", "aliases": ["HP 26A toner"]}`
	const goal = `{"budget": 90, "goals": [{"item": "HP 26A toner", "sellerTags": ["certified"]}]}`
	p := openPost(t, lampMarket(t).Set(xenosFile, goal).Set("heraklion/agents/Dear.JSON",
		`{"tags": ["certified"], "catalog": [{"item": "HP 26A toner", "price": 80}]}`))
	p.send("nikos", `{"id": "tags", "action": "REGISTER", "tags": ["certified"], "catalog": [%s]}`, box)
	check(t, p.StartAll(p.ctx, "heraklion"))
	offered := false
	done := p.eventually(func(e executor.Event) bool {
		switch m := e.Message; {
		case m == nil:
		case m.Action == agora.ActionQuery && (m.TargetAgent == "nikos" || m.TargetAgent == agora.Everyone):
			p.send("nikos", `{"id": %q, "action": "OFFER", "replyTo": %[1]q,
				"offers": [{"items": [%s], "total": 1, "final": true}]}`, m.ID, box)
		case m.From == "nikos" && len(m.Offers) > 0:
			offered = slices.Contains(m.Offers[0].SellerTags, "certified")
		}
		return e.Summary != nil && e.Summary.Status == engine.Finished
	}).Summary
	equal(t, "the box was offered as certified", offered, true)
	expect(t, *done, "success finished 80.00")
	equal(t, "orders", p.orders(), "Dear completed")
	p.booksAddUp("")
}
