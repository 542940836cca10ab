package join

import (
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/worktest"
)

func withBench(t *testing.T, o Options) Options {
	codetest.Need(t, "python3")
	workshop := must(think.NewWorkshop(t.TempDir(), t.TempDir(), think.Options{}))
	t.Cleanup(workshop.Close)
	o.Bench = workshop.Bench(heraklion, o.Agent.Name)
	return o
}

func TestAJoinedBuyerBuysFromACell(t *testing.T) {
	m := serve(t, workspace(t, "Xenos").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	o, _ := m.withModel(withBench(t, m.options("Xenos")),
		`{"action": "eval", "code": "tool.submit_plan([{'action': 'BUY', 'offerId': tool.query('raki')[0]['offerId']}])"}`)
	o.Agent.Tools = []agent.Tool{agent.Eval}
	equal(t, "outcome", verdict(m.buy(o).Summary), "success 10.00")
}

func TestAJoinedSellerPricesByItsScript(t *testing.T) {
	w := workspace(t, "Xenos", "Moe").With(worktest.Files{heraklion + "/half.py": `result = input_1["price"] / 2`}).
		Set(file("Xenos"), rakiBuyer)
	m := serve(t,
		w.Set(file("Moe"), `{"catalog": [{"item": "raki", "price": 10}], "pricing": {"instruction": "half", `+
			`"values": "%{script_location}(half.py)"}}`).
			Set(heraklion+"/agora.JSON", `{"replyTimeout": "1m"}`))
	m.open(withBench(t, m.options("Moe")))
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 5.00")
}
