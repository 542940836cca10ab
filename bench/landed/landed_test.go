//go:build linux

package landed

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/cost"
	"github.com/agora/agora/internal/mind/basket"
	"github.com/agora/agora/internal/testing/worktest"
)

var (
	highsPython  = flag.String("highs", "", "a Python that has highspy, to check landed costs against")
	highsSeconds = flag.Int("highs-seconds", 600, "how long HiGHS may take for one market")
	landedSeeds  = flag.Uint64("seeds", 3, "how many markets of each kind")
)

var purchaseStart = time.Date(2025, 3, 3, 9, 0, 0, 0, time.UTC)

func eachSupplyMarket(b *testing.B, goals, sellers int, run func(*testing.B, supplyMarket)) {
	for _, kind := range marketKinds {
		for seed := range *landedSeeds {
			b.Run(fmt.Sprintf("%dx%d/%s/%d", goals, sellers, kind.name, seed), func(b *testing.B) {
				run(b, newSupplyMarket(kind, goals, sellers, seed))
			})
		}
	}
}

// BenchmarkLandedPurchase runs a whole mission, with its messages and its database. With -highs, HiGHS solves the small
// markets outright, and for the large ones must prove that nothing is over 1% cheaper.
func BenchmarkLandedPurchase(b *testing.B) {
	for _, size := range []struct {
		goals, sellers int
		outright       bool
	}{{15, 4, true}, {80, 10, false}} {
		eachSupplyMarket(b, size.goals, size.sellers, func(b *testing.B, m supplyMarket) {
			var got executor.Summary
			var spent time.Duration
			for b.Loop() {
				e, err := executor.Open(b.Context(), worktest.New(b, m.files()).Dir, executor.Options{})
				must(b, err)
				before := ownCPU()
				got, err = e.Run(b.Context(), "buyer", "supplies")
				spent += ownCPU() - before
				must(b, err)
				must(b, e.Close())
			}
			if got.GoalsMet != len(m.Goals) || len(got.Receipts) > len(m.Sellers) {
				b.Fatalf("%d goals are met with %d receipts: %s", got.GoalsMet, len(got.Receipts), got.Reason)
			}
			b.ReportMetric(spent.Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(float64(got.Steps), "steps")
			b.ReportMetric(float64(got.Spent.Minor()), "cents")
			if *highsPython != "" {
				checkWithHiGHS(b, m, float64(got.Spent.Minor()), size.outright)
			}
		})
	}
}

func checkWithHiGHS(b *testing.B, m supplyMarket, paid float64, outright bool) {
	const margin = 0.01
	input, err := json.Marshal(m)
	must(b, err)
	command := exec.CommandContext(b.Context(), *highsPython, "optimum.py", fmt.Sprint(*highsSeconds))
	if !outright {
		command.Args = append(command.Args, fmt.Sprintf("%.0f", math.Ceil(paid/(1+margin))))
	}
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	must(b, err)
	var highs struct{ Cost, Bound float64 }
	must(b, json.Unmarshal(output, &highs))
	b.ReportMetric(100*(paid/highs.Bound-1), "%-over-highs-bound")
	b.ReportMetric(command.ProcessState.UserTime().Seconds(), "highs-cpu-s")
	least := float64(basket.Solve(m.problem(b)).LeastCost)
	if highs.Cost > 0 && (paid > highs.Cost*(1+margin) || least > highs.Cost) || paid < highs.Bound {
		b.Errorf("the buyer paid %.0f with a bound of %.0f, and HiGHS says %+v", paid, least, highs)
	}
}

// BenchmarkLandedSearch measures one search, also at ten times the lines and ten times the suppliers.
func BenchmarkLandedSearch(b *testing.B) {
	for _, size := range [][2]int{{80, 10}, {800, 10}, {80, 100}} {
		eachSupplyMarket(b, size[0], size[1], func(b *testing.B, m supplyMarket) {
			var best basket.Basket
			before := ownCPU()
			for b.Loop() {
				best = basket.Solve(m.problem(b))
			}
			if best.GoalsMet != len(m.Goals) {
				b.Fatalf("%d goals are met", best.GoalsMet)
			}
			b.ReportMetric((ownCPU()-before).Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(100*(float64(best.Cost)/float64(best.LeastCost)-1), "%-over-own-bound")
		})
	}
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

var supplyRules = agora.DefaultRules("supplies")

func cents(amount int64) agora.Money { return supplyRules.Currency.FromMinor(amount) }

func goodsName(goal int) string { return fmt.Sprint("good-", goal) }

func (m supplyMarket) goals() (goals []agora.Goal) {
	for g, goal := range m.Goals {
		by := purchaseStart.AddDate(0, 0, goal.Days)
		goals = append(goals, agora.Goal{Item: goodsName(g), Amount: fmt.Sprint(goal.Grams, " g"), DeliverBy: by})
	}
	return goals
}

func (s supplier) terms() agora.Terms {
	terms := agora.Terms{MinTotal: new(cents(s.MinTotal)), Shipping: &agora.Shipping{Fee: cents(s.Fee)}}
	if s.FreeOver > 0 {
		terms.Shipping.FreeOver = new(cents(s.FreeOver))
	}
	return terms
}

func (l supplyLine) quote() agora.Quote {
	quote := agora.Quote{Price: cents(l.Price), Ware: agora.Ware{
		Item:  agora.Item{Item: goodsName(l.Goal), Quantity: 1, Size: fmt.Sprint(l.Grams, " g")},
		Stock: new(l.Stock), MinOrder: l.MinOrder,
		LeadTime: new(agora.LeadTime(time.Duration(l.Days) * 24 * time.Hour)),
	}}
	for _, tier := range l.Tiers {
		quote.Tiers = append(quote.Tiers, agora.Tier{From: tier.From, Price: cents(tier.Price)})
	}
	return quote
}

func (m supplyMarket) files() worktest.Files {
	type object = map[string]any
	files := worktest.Files{}
	write := func(name string, content object) {
		data, _ := json.Marshal(content)
		files["supplies/"+name+".JSON"] = string(data)
	}
	write("agora", object{"clock": object{"start": purchaseStart}})
	write("agents/buyer", object{"budget": "unlimited", "goals": m.goals()})
	for s, seller := range m.Sellers {
		var catalog []agora.Quote
		for _, line := range seller.Lines {
			catalog = append(catalog, line.quote())
		}
		terms := seller.terms()
		file := object{"catalog": catalog, "minTotal": terms.MinTotal, "shipping": terms.Shipping}
		write(fmt.Sprint("agents/s", s), file)
	}
	return files
}

func (m supplyMarket) problem(b *testing.B) basket.Problem {
	p := basket.Problem{Goals: m.goals(), Budget: math.MaxInt64, Now: purchaseStart, Landed: true}
	for s, seller := range m.Sellers {
		tariff, err := cost.NewTariff(supplyRules, seller.terms())
		must(b, err)
		for _, line := range seller.Lines {
			quote := line.quote()
			source := basket.Listed(fmt.Sprint(s), tariff, quote.Ware, func(lots int64) (cost.Amount, bool) {
				amount, err := tariff.Line(quote.PriceFor(lots).Decimal(), lots)
				return amount, err == nil
			})
			source.Lots = func(time.Time) int64 { return line.Stock }
			p.Sources = append(p.Sources, source)
		}
	}
	return p
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
