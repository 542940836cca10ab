package generate_test

import (
	"fmt"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/generate"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/mind/trader"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// study writes a market, and runs it as simulate does.
func study(t *testing.T, m generate.Market) *score.Study {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	_, err := config.Examples().AddAgora(dir, "m", config.NewAgora{Files: m.Files()})
	must(t, err)
	e, err := executor.Open(t.Context(), dir, executor.Options{Seed: 1, Lockstep: true})
	must(t, err)
	defer func() { must(t, e.Close()) }()
	_, err = e.RunAll(t.Context(), "m")
	must(t, err)
	result, err := e.Score(t.Context(), "m")
	must(t, err)
	if sum := result.Welfare.Add(result.Profit); !sum.Equal(result.Surplus) {
		t.Errorf("welfare and profit come to %s, and the surplus is %s", sum, result.Surplus)
	}
	return result.Study
}

func between(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s is %.4f, want %v to %v", what, got, low, high)
	}
}

func meanPrice(periods []score.PeriodScore) (mean float64) {
	for _, p := range periods {
		mean += p.MeanPrice.Decimal().InexactFloat64() / float64(len(periods))
	}
	return mean
}

// smith is the first market of Smith (1962).
func smith(strategy trader.Strategy, periods int) generate.Market {
	limits := generate.Range{Low: 75, High: 325}
	return generate.Market{
		Buyers: 11, Sellers: 11, Values: limits, Costs: limits, Even: true, Stock: 1,
		Mechanism: "double", Strategy: strategy, Periods: periods,
	}
}

func flatSupply(strategy trader.Strategy) generate.Market {
	m := smith(strategy, 10)
	m.Costs = generate.Range{Low: 200, High: 200}
	return m
}

func TestRandomTradersGetMostOfSmithsSurplus(t *testing.T) {
	s := study(t, smith(trader.ZIC, 30))
	if got := fmt.Sprint(s.CompetitivePrice, s.Schedules[0].Units, s.Periods[0].MaxSurplus); got != "2.00 6 7.50" {
		t.Errorf("the price, the trades and the surplus of theory are %s", got)
	}
	between(t, "efficiency", *s.Efficiency, 0.94, 0.99)
	between(t, "the mean price", meanPrice(s.Periods), 1.9, 2.1)
	between(t, "alpha", *s.Alpha, 15, 30)
}

func TestLearningTradersFindSmithsPrice(t *testing.T) {
	last := study(t, smith(trader.ZIP, 10)).Periods[9]
	between(t, "efficiency", *last.Efficiency, 0.99, 1)
	between(t, "alpha", *last.Alpha, 0, 6)
}

func TestRandomTradersStayAboveAFlatSupply(t *testing.T) {
	between(t, "the late mean price", meanPrice(study(t, flatSupply(trader.ZIC)).Periods[5:]), 2.1, 2.5)
}

func TestLearningTradersComeDownToAFlatSupply(t *testing.T) {
	periods := study(t, flatSupply(trader.ZIP)).Periods
	between(t, "the first mean price", meanPrice(periods[:1]), 2.03, 2.7)
	between(t, "the late mean price", meanPrice(periods[5:]), 2, 2.02)
}

func TestTwoUndercuttersEndJustBelowTheHigherCost(t *testing.T) {
	s := study(t, generate.Market{
		Buyers: 2, Sellers: 2, Values: generate.Range{Low: 1000, High: 1000},
		Costs: generate.Range{Low: 300, High: 500}, Even: true, Stock: 10, Mechanism: generate.Posted, Periods: 20,
	})
	between(t, "the first price", meanPrice(s.Periods[:1]), 10, 10)
	between(t, "the last price", meanPrice(s.Periods[19:]), 4.99, 4.99)
	for _, trade := range s.Trades {
		if trade.Total.Compare(trade.Cost) < 0 {
			t.Errorf("%+v is a loss", trade)
		}
	}
}

func TestEveryMechanismTradesInEveryPeriod(t *testing.T) {
	for _, mechanism := range []string{"double", "first-price", "second-price", "english", "reverse", generate.Posted} {
		t.Run(mechanism, func(t *testing.T) {
			s := study(t, generate.Market{
				Buyers: 4, Sellers: 3, Values: generate.Range{Low: 600, High: 900},
				Costs: generate.Range{Low: 0, High: 500}, Seed: 7, Stock: 1, Mechanism: mechanism, Periods: 2,
			})
			if s.Periods[0].Trades < 2 || s.Periods[1].Trades != 3 || *s.Efficiency > 1 {
				t.Errorf("got %+v", s.Periods)
			}
		})
	}
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]string{
		"0.75..3.25": "{75 325}", " $1 .. $2.50 ": "{100 250}", "2": "{200 200}", "0,5..1": "{50 100}",
		"": "", "..": "", "1..": "", "2..1": "", "1-2": "", "-1..2": "", "1...2": "", "1..2..3": "", "0.001..1": "",
	} {
		got, err := generate.ParseRange(text)
		if (err != nil) != (want == "") || err == nil && fmt.Sprint(got) != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func FuzzParseRange(f *testing.F) {
	f.Add("0.75..3.25")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := generate.ParseRange(text)
		if err == nil && (got.Low < 0 || got.Low > got.High) {
			t.Errorf("%q gives %v", text, got)
		}
	})
}
