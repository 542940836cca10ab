package join

import (
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestJoinedAgentsTakePartInAuctions(t *testing.T) {
	for name, c := range map[string]struct{ terms, verdict string }{
		"second-price": {`"kind": "second-price", "seller": "Cheap", "reserve": 12`, "success 12.00"},
		"english":      {`"kind": "english", "seller": "Cheap", "reserve": 11`, "success 11.00"},
		"reverse":      {`"kind": "reverse", "buyer": "Xenos"`, "success 8.00"},
		"double":       {`"kind": "double"`, "success 8.00"},
		"too dear":     {`"kind": "double", "priceRange": [15, 20]`, "failure 0.00"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := serve(t, worktest.New(t, worktest.Files{
				heraklion + "/agora.JSON": `{` + simulated + `, "replyTimeout": "1m",
					"auctions": [{"id": "lot", "item": "lamp", ` + c.terms + `}]}`,
				file("Cheap"): `{"remote": true, "catalog": [{"item": "lamp", "price": 10, "cost": 8, "stock": 1}]}`,
				file("Xenos"): `{"remote": true, "budget": 30, "goals": [{"item": "lamp", "value": 14}]}`,
			}))
			m.open(m.options("Cheap"))
			if name == "double" {
				m.await("the ask", func() bool {
					return must(m.executor.Auction(m.ctx, heraklion, "lot")).BestAsk != nil
				})
			}
			outcome := m.buy(m.options("Xenos"))
			equal(t, "the verdict", verdict(outcome.Summary)+outcome.Closed, c.verdict)
		})
	}
}
