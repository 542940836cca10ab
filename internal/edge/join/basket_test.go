package join

import (
	"fmt"
	"testing"
)

func TestABuyerCountsEveryReceiptOfABasket(t *testing.T) {
	for _, held := range []bool{false, true} {
		t.Run(fmt.Sprint("held ", held), func(t *testing.T) {
			w := workspace(t, "Xenos").Set(file("Moe"),
				`{"catalog": [{"item": "raki", "price": 10}, {"item": "ouzo", "price": 2}]}`)
			m := serve(t, w.Set(file("Xenos"), fmt.Sprintf(`{"goals": ["raki", "ouzo"], "approval": "%v"}`, held)))
			o, model := m.withModel(m.options("Xenos"), ask("Moe", "raki")+","+ask("Moe", "ouzo"),
				`{"action": "BUY", "offerIds": ["o1", "o2"]}`)
			finish := m.startBuying(o)
			if held {
				m.awaitLog("waiting for a person", 1)
				must(m.executor.Decide(m.ctx, heraklion, "a1", true))
			}
			outcome := finish()
			equal(t, "outcome", verdict(outcome.Summary), "success 12.00")
			equal(t, "receipts and plans", fmt.Sprint(len(outcome.Receipts), len(model.Requests())), "2 2")
		})
	}
}
