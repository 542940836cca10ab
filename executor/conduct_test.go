package executor_test

import (
	"encoding/json"
	"strings"
	"testing"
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
