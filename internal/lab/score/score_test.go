package score_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/testing/worktest"
)

// scored runs built-in agents, given as names and files in turn.
func scored(t *testing.T, agents ...string) score.Score {
	t.Helper()
	files := worktest.Files{"a/agora.JSON": `{"clock": {"start": "2025-03-03"}}`}
	for pair := range slices.Chunk(agents, 2) {
		files["a/agents/"+pair[0]+".JSON"] = pair[1]
	}
	dir := worktest.New(t, files).Dir
	e := must(executor.Open(t.Context(), dir, executor.Options{Lockstep: true}))
	defer e.Close()
	var buyers []engine.File
	for _, summary := range must(e.RunAll(t.Context(), "a")) {
		buyers = append(buyers, must(e.File(t.Context(), summary.Agent, "a")))
	}
	return score.Of(must(config.Load(dir, "")).Agoras[0], buyers)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestScores(t *testing.T) {
	figs := func(keys string) string {
		return `{"catalog": [{"item": "fig", ` + keys + `}, {"item": "date", "price": 3}]}`
	}
	shipped := func(keys string) string { return `{"shipping": {"fee": 2, "freeOver": 9}, ` + figs(keys)[1:] }
	wants := func(goals string) string { return `{"budget": 50, "deadline": "2025-03-10", "goals": [` + goals + `]}` }
	const fig = `{"item": "fig", "value": 10}`
	slowAndFast := []string{
		"S", `{"catalog": [{"item": "fig", "price": 1}, {"item": "date", "price": 1, "leadTime": "5d"}]}`,
		"T", `{"catalog": [{"item": "date", "price": 4}]}`,
		"B", wants(`{"item": "fig", "deliverBy": "2025-03-04", "value": 10}, {"item": "date", "value": 10},
			{"item": "plum", "value": 10}`),
	}
	for name, c := range map[string]struct {
		agents []string
		want   string
	}{
		"list prices":                {[]string{"S", figs(`"price": 4`), "B", wants(fig), "C", wants(fig)}, "12.00 of 12.00"},
		"haggling passes it":         {[]string{"S", figs(`"price": 4, "floor": 3`), "B", wants(fig)}, "7.00 of 6.00"},
		"scarce stock":               {[]string{"S", figs(`"price": 4, "stock": 1`), "B", wants(fig), "C", wants(fig)}, "6.00 of 12.00, a bound"},
		"just enough stock":          {[]string{"S", figs(`"price": 4, "stock": 2`), "B", wants(fig), "C", wants(fig)}, "12.00 of 12.00"},
		"a restock in time":          {[]string{"S", figs(`"price": 4, "stock": 0, "restock": {"at": "2025-03-09", "stock": 1}`), "B", wants(fig)}, "6.00 of 6.00"},
		"a restock too late":         {[]string{"S", figs(`"price": 4, "stock": 0, "restock": {"at": "2025-03-11", "stock": 1}`), "B", wants(fig)}, "0.00 of 0.00"},
		"dearer than it is worth":    {[]string{"S", figs(`"price": 12`), "B", wants(fig)}, "-2.00 of 0.00"},
		"no values":                  {[]string{"S", figs(`"price": 4`), "B", wants(`"fig"`)}, "-4.00 of 0.00, none valued"},
		"some values":                {[]string{"S", figs(`"price": 4`), "B", wants(fig + `, "date"`)}, "3.00 of 6.00, some valued"},
		"a discount by the quantity": {[]string{"S", figs(`"price": "4 - 2 * min(max($quantity - 2, 0), 1)"`), "B", wants(`{"item": "fig", "quantity": 2, "value": 10}`)}, "2.00 of 4.00"},
		"alternatives with values":   {[]string{"S", figs(`"price": 4`), "B", wants(`{"anyOf": [` + fig + `, {"item": "date", "value": 5}]}`)}, "2.00 of 6.00"},
		"parts with values":          {[]string{"S", figs(`"price": 4`), "B", wants(`{"allOf": [` + fig + `, {"item": "date", "value": 5}]}`)}, "8.00 of 8.00"},
		"shipping is paid once":      {[]string{"S", shipped(`"price": 4`), "B", wants(fig + `, {"item": "date", "value": 5}`)}, "6.00 of 6.00"},
		"a tier and free shipping":   {[]string{"S", shipped(`"price": 4, "tiers": [{"from": 3, "price": 3}]`), "B", wants(`{"item": "fig", "quantity": 2, "value": 12}`)}, "3.00 of 3.00"},
		"one order for each seller":  {slowAndFast, "15.00 of 15.00"},
		"an amount":                  {[]string{"S", shipped(`"price": 1, "size": "400 g"`), "B", wants(`{"item": "fig", "amount": "1 kg", "value": 10}`)}, "5.00 of 5.00"},
		"a delivery too late":        {[]string{"S", shipped(`"price": 4, "leadTime": "3d"`), "B", wants(`{"item": "fig", "deliverBy": "2025-03-04", "value": 10}`)}, "0.00 of 0.00"},
		"a formula and shipping":     {[]string{"S", shipped(`"price": "4 - 2 * min(max($quantity - 2, 0), 1)"`), "B", wants(`{"item": "fig", "quantity": 2, "value": 10}`)}, "0.00 of 2.00"},
		"too many rivals to search":  {[]string{"S", figs(`"price": 1`), "B", wants(strings.Repeat(fig+",", 30))}, "270.00 of 270.00, a bound"},
	} {
		t.Run(name, func(t *testing.T) {
			s := scored(t, c.agents...)
			got := fmt.Sprint(s.Welfare, " of ", s.Optimum)
			if s.Bound {
				got += ", a bound"
			}
			if s.Valued != score.AllValued {
				got += ", " + string(s.Valued) + " valued"
			}
			if got != c.want || (s.Share == nil) != (s.Optimum.Minor() == 0) {
				t.Errorf("got %s with the share %v, want %s", got, s.Share, c.want)
			}
		})
	}
}

func TestAnUnprovenOptimumIsABound(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var agents, goals []string
	for seller := range 6 {
		var lines []string
		for item := range 25 {
			lines = append(lines, fmt.Sprintf(`{"item": "good-%d", "price": %.2f}`, item, 3+r.Float64()/5))
		}
		terms := `{"shipping": {"fee": 30, "freeOver": 700}, "catalog": [`
		agents = append(agents, fmt.Sprint("S", seller), terms+strings.Join(lines, ",")+`]}`)
	}
	for item := range 25 {
		goals = append(goals, fmt.Sprintf(`{"item": "good-%d", "quantity": %d, "value": 500}`, item, 40+r.IntN(40)))
	}
	s := scored(t, append(agents, "B", `{"budget": 9000, "goals": [`+strings.Join(goals, ",")+`]}`)...)
	if !s.Bound || s.Welfare.Compare(s.Optimum) > 0 || *s.Share < 0.99 {
		t.Errorf("got %s of %s, and a bound: %v", s.Welfare, s.Optimum, s.Bound)
	}
}

var dollars = agora.DefaultRules("").Currency

func TestTheOptimumIsThatOfBruteForce(t *testing.T) {
	gainful := 0
	for seed := range uint64(300) {
		a, buyer := randomMarket(rand.New(rand.NewPCG(seed, 0)))
		want := bruteForce(a.Agents, buyer, nil)
		if got := score.Of(a, []engine.File{{Summary: buyer}}); got.Optimum.Minor() != want || got.Bound {
			t.Fatalf("seed %d: got %+v, want %d", seed, got, want)
		}
		gainful += int(min(want, 1))
	}
	if gainful < 150 {
		t.Errorf("only %d markets had anything to gain", gainful)
	}
}

func randomMarket(r *rand.Rand) (*config.Agora, engine.Summary) {
	items, a := []string{"fig", "date"}, &config.Agora{Rules: agora.DefaultRules("a")}
	for _, name := range []string{"S", "T"} {
		shop := agent.Shop{Listing: agora.Listing{Seller: name, Tags: []string{name}}}
		for _, item := range items {
			shop.Catalog = append(shop.Catalog, agora.Ware{Item: agora.Item{Item: item, Quantity: 1 + r.Int64N(2)}, Stock: new(r.Int64N(5))})
			shop.Prices = append(shop.Prices, agent.Pricing{Price: agent.Fixed(dollars.FromMinor(1 + r.Int64N(9)))})
		}
		a.Agents = append(a.Agents, &agent.Definition{Name: name, Role: agent.Seller, Shop: shop})
	}
	item := func() agora.Goal { return agora.Goal{Item: items[r.IntN(2)], Quantity: 1 + r.Int64N(2)} }
	buyer := engine.Summary{Budget: agora.Budget{Limit: dollars.FromMinor(r.Int64N(30))}}
	for range 1 + r.IntN(3) {
		goal := []agora.Goal{item(), item(), {AnyOf: []agora.Goal{item(), item()}}, {AllOf: []agora.Goal{item(), item()}}}[r.IntN(4)]
		goal.SellerTags, goal.Value = []string{"S"}[:r.IntN(4)/3], new(dollars.FromMinor(r.Int64N(25)))
		buyer.Goals = append(buyer.Goals, engine.GoalStatus{Goal: goal})
	}
	return a, buyer
}

// bruteForce tries every receipt from each seller in turn.
func bruteForce(sellers []*agent.Definition, buyer engine.Summary, receipts []agora.Receipt) (best int64) {
	if len(sellers) == 0 {
		return gainFrom(buyer, receipts)
	}
	seller := sellers[0]
	buy := func(nth int, lots int64) (agora.Item, agora.Money) {
		ware := seller.Shop.Catalog[nth]
		price, _, _ := seller.LotPrice(agora.Rules{}, nth, ware, 0, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC))
		return agora.Item{Item: ware.Item.Item, Quantity: lots * ware.Quantity}, must(price.Times(lots))
	}
	lots := func(nth int) int64 { return *seller.Shop.Catalog[nth].Stock / seller.Shop.Catalog[nth].Quantity }
	for i := range lots(0) + 1 {
		for j := range lots(1) + 1 {
			figs, figsCost := buy(0, i)
			dates, datesCost := buy(1, j)
			receipt := agora.Receipt{Items: []agora.Item{figs, dates}, Total: figsCost.Add(datesCost), SellerTags: seller.Shop.Tags}
			best = max(best, bruteForce(sellers[1:], buyer, append(slices.Clip(receipts), receipt)))
		}
	}
	return best
}

// gainFrom tries every set of goals that the receipts might meet together.
func gainFrom(buyer engine.Summary, receipts []agora.Receipt) (best int64) {
	cost := receipts[0].Total.Add(receipts[1].Total).Minor()
	for set := 0; set < 1<<len(buyer.Goals) && cost <= buyer.Budget.Limit.Minor(); set++ {
		goals, gain := []agora.Goal{}, -cost
		for i, goal := range buyer.Goals {
			if set>>i&1 == 1 {
				goals, gain = append(goals, goal.Goal), gain+goal.Value.Minor()
			}
		}
		if gain > best && agora.CountMet(agora.Progress(goals, receipts)) == len(goals) {
			best = gain
		}
	}
	return best
}
