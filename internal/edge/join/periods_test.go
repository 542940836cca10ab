package join

import (
	"fmt"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAJoinedSellerGetsItsStockBackAndUndercuts(t *testing.T) {
	for name, c := range map[string]struct{ auctions, want string }{
		"posted":  {`null`, "[Bo 8.00 Cy 6.25 Cy 6.56]"},
		"auction": {`[{"id": "a", "kind": "reverse", "buyer": "Ann", "item": "fig"}]`, "[Cy 1.00 Cy 1.00 Cy 1.00]"},
	} {
		t.Run(name, func(t *testing.T) {
			m := serve(t, worktest.New(t, worktest.Files{
				heraklion + "/agora.JSON": `{"periods": {"count": 3}, "clock": {"start": "2024-05-20"},
					"replyTimeout": "1m", "auctions": ` + c.auctions + `}`,
				file("Ann"): `{"budget": 20, "goals": [{"item": "fig", "value": 20}]}`,
				file("Bo"):  `{"catalog": [{"item": "fig", "price": 8}]}`,
				file("Cy"): `{"remote": true, "strategy": "undercut",
					"catalog": [{"item": "fig", "price": 9, "cost": 1, "stock": 1}]}`,
			}))
			m.open(m.options("Cy"))
			must(m.executor.RunAll(m.ctx, heraklion))
			var sales []string
			for _, r := range must(m.executor.Receipts(m.ctx, heraklion, executor.Page{})).Items {
				sales = append(sales, r.Seller+" "+r.Total.String())
			}
			equal(t, "sales", fmt.Sprint(sales), c.want)
		})
	}
}
