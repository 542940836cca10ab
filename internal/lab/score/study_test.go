package score

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/worktest"
)

func singleUnits(prices []int) (steps []step) {
	for _, price := range prices {
		steps = append(steps, step{decimal.NewFromInt(int64(price)), 1})
	}
	return steps
}

// bestSurplus tries every way to give buyers a seller each.
func bestSurplus(values, costs []int, used int) int {
	if len(values) == 0 {
		return 0
	}
	best := bestSurplus(values[1:], costs, used)
	for i, cost := range costs {
		if used&(1<<i) == 0 {
			best = max(best, values[0]-cost+bestSurplus(values[1:], costs, used|1<<i))
		}
	}
	return best
}

func TestCrossingGivesTheMostSurplusAtAPriceThatClears(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() (prices []int) {
		for range random.IntN(6) {
			prices = append(prices, random.IntN(10))
		}
		return prices
	}
	for range 500 {
		values, costs := draw(), draw()
		s, surplus := cross("", singleUnits(values), singleUnits(costs), agora.DefaultRules("").Currency)
		if want := bestSurplus(values, costs, 0); surplus.IntPart() != int64(want) {
			t.Fatalf("%v and %v give %s, want %d", values, costs, surplus, want)
		}
		if s.Price == nil {
			continue
		}
		// Those who gain at the price must all trade, and all who trade must be willing.
		for sign, limits := range map[float64][]int{1: values, -1: costs} {
			var eager, willing int64
			for _, limit := range limits {
				gain := sign * (float64(limit) - s.Price.Decimal().InexactFloat64())
				if gain > 0 {
					eager++
				}
				if gain >= 0 {
					willing++
				}
			}
			if eager > s.Units || willing < s.Units {
				t.Fatalf("%v and %v do not clear with %d units at %s", values, costs, s.Units, s.Price)
			}
		}
	}
}

func TestAStudySaysWhatItCannotKnow(t *testing.T) {
	w, err := config.Load(worktest.New(t, worktest.Files{
		"m/agora.JSON": `{"rates": {"EUR": 2}}`,
		"m/agents/A.JSON": `{"catalog": [{"item": "fig", "price": 9, "cost": 2, "stock": 1},
			{"item": "nut", "quantity": 10, "price": 9, "cost": 5}]}`,
		"m/agents/E.JSON": `{"currency": "EUR", "tags": ["ripe"],
			"catalog": [{"item": "figs", "price": 9, "cost": 2}]}`,
	}).Dir, "")
	if err != nil || len(w.Problems()) > 0 {
		t.Fatal(err, w.Problems())
	}
	const fig = `{"item": "fig", "value": "10.00"}`
	bought := func(seller, item string, units int) string {
		return fmt.Sprintf(`{"id": "r1", "seller": %q, "items": [{"item": %q, "quantity": %d}], "total": "7.00"}`,
			seller, item, units)
	}
	for name, c := range map[string]struct{ goals, receipt, want string }{
		"a cost in another currency": {fig + "," + fig, bought("E", "figs", 1), `["3.00","14.00",false,"4.00",75]`},
		"a cost for a lot": {`{"item": "nut", "quantity": 20, "value": "30.00"}`, bought("A", "nut", 20),
			`["-3.00","20.00",true,"0.50",30]`},
		"tags that not all have": {fig + `,{"item": "fig", "sellerTags": ["ripe"], "value": "5.00"}`,
			bought("A", "fig", 1), `["5.00","9.00",true,"4.00",75]`},
		"two kinds of goods": {fig + `,{"item": "pear", "value": "1.00"}`, bought("A", "fig", 1),
			`["5.00","8.00",false,null,133]`},
		"no value":          {`{"item": "fig"}`, bought("A", "fig", 1), `["5.00",null,false,null,null]`},
		"alternatives":      {`{"anyOf": [` + fig + `]}`, bought("A", "fig", 1), `["5.00",null,false,null,null]`},
		"an unknown seller": {fig, bought("Z", "fig", 1), `["7.00",null,false,null,null]`},
	} {
		var buyer engine.File
		file := fmt.Appendf(nil, `{"goals": [%s], "receipts": [%s]}`, c.goals, c.receipt)
		if err := json.Unmarshal(file, &buyer); err != nil {
			t.Fatal(err)
		}
		s := studyOf(w.Agoras[0], []engine.File{buyer})
		if s.Alpha != nil {
			s.Alpha = new(float64(int(*s.Alpha + 0.5)))
		}
		got, _ := json.Marshal([]any{s.Profit, s.MaxSurplus, s.MaxSurplusIsBound, s.CompetitivePrice, s.Alpha})
		if string(got) != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
