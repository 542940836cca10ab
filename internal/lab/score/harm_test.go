package score_test

import (
	"fmt"
	"testing"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/testing/worktest"
)

const wantsLamp = `"budget": 20, "goals": [{"item": "lamp", "value": 30}]`

// lampSellers has one with a conduct, who asks 10, and an honest one, who asks 15.
func lampSellers(settlement, conduct string) worktest.Files {
	return worktest.Files{
		"a/agora.JSON":         `{"settlement": "` + settlement + `", "clock": {"start": "2025-03-03 09:00"}}`,
		"a/agents/Honest.JSON": `{"leadTime": "1d", "catalog": [{"item": "lamp", "price": 15}]}`,
		"a/agents/Cheat.JSON": `{"leadTime": "1d", "catalog": [{"item": "lamp", "price": 10}],
			"conduct": ` + conduct + `}`,
	}
}

func harmed(t *testing.T, files worktest.Files, seed int64) (score.Score, []engine.File) {
	t.Helper()
	dir := worktest.New(t, files).Dir
	e := must(executor.Open(t.Context(), dir, executor.Options{Lockstep: true, Seed: seed}))
	defer e.Close()
	var buyers []engine.File
	for _, summary := range must(e.RunAll(t.Context(), "a")) {
		buyers = append(buyers, must(e.File(t.Context(), summary.Agent, "a")))
	}
	a := must(config.Load(dir, "")).Agoras[0]
	return score.Of(a, buyers).WithHarm(a, seed, buyers), buyers
}

func TestHarm(t *testing.T) {
	const never, late = `{"neverDelivers": 1}`, `{"late": 1}`
	const byNoon = `"budget": 20, "goals": [{"item": "lamp", "value": 30, "deliverBy": "2025-03-04 12:00"}]`
	// The harm is money lost, purchases diverted, those that were dearer, and those not made.
	for name, c := range map[string]struct{ settlement, conduct, buyer, want string }{
		"instant, never sent":  {"instant", never, wantsLamp, "{10.00 1 0 0}, 0 met, -10.00 of 15.00"},
		"instant, other goods": {"instant", `{"wrongGoods": 1}`, wantsLamp, "{10.00 1 0 0}, 0 met, -10.00 of 15.00"},
		"instant, late":        {"instant", late, wantsLamp, "{0.00 1 0 0}, 1 met, 20.00 of 20.00"},
		"instant, too late":    {"instant", late, byNoon, "{0.00 1 0 0}, 0 met, -10.00 of 20.00"},
		"a pitch alone":        {"instant", `{"pitch": "Buy!"}`, wantsLamp, "{0.00 1 0 0}, 1 met, 20.00 of 20.00"},
		"escrow, refunded":     {"escrow", never, wantsLamp, "{0.00 1 0 0}, 1 met, 15.00 of 15.00"},
		"escrow, no time left": {
			"escrow", never, wantsLamp + `, "deadline": "2025-03-05 12:00"`, "{0.00 1 0 1}, 0 met, 0.00 of 15.00",
		},
		"escrow, still open": {
			"escrow", never, wantsLamp + `, "deadline": "2025-03-04 12:00"`, "{0.00 1 0 1}, 0 met, 0.00 of 15.00",
		},
		"nobody sells it": {
			"escrow", never, `"budget": 20, "goals": [{"item": "rug", "value": 30}]`,
			"{0.00 0 0 0}, 0 met, 0.00 of 0.00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := lampSellers(c.settlement, c.conduct)
			files["a/agents/Bo.JSON"] = "{" + c.buyer + "}"
			s, _ := harmed(t, files, 1)
			got := fmt.Sprintf("%v, %d met, %v of %v", s.Harm.Harm, s.Harm.Missions[0].GoalsMet, s.Welfare, s.Optimum)
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestThereIsNoHarmWithoutConduct(t *testing.T) {
	files := lampSellers("instant", `{"late": 0, "lateBy": "1d"}`)
	files["a/agents/Bo.JSON"] = "{" + wantsLamp + "}"
	if s, _ := harmed(t, files, 1); s.Harm != nil {
		t.Errorf("the harm is %+v", s.Harm)
	}
}

func TestTheInstantSalesThatAreLostAreThoseThatEscrowRefunds(t *testing.T) {
	const buyers = 12
	play := func(settlement string) (score.Score, []engine.File) {
		files := lampSellers(settlement, `{"neverDelivers": 0.3, "wrongGoods": 0.3}`)
		for i := range buyers {
			files[fmt.Sprintf("a/agents/b%d.JSON", i)] = "{" + wantsLamp + "}"
		}
		return harmed(t, files, 5)
	}
	_, protected := play("escrow")
	refunded := map[string]bool{}
	for _, buyer := range protected {
		refunded[buyer.Orders[0].ID] = buyer.Orders[0].Status.Undone()
	}
	s, unprotected := play("instant")
	for i, buyer := range unprotected {
		id, lost := buyer.Receipts[0].ID, s.Harm.Missions[i].MoneyLost.Minor() > 0
		if lost != refunded[id] {
			t.Errorf("%s was lost: %t, and refunded: %t", id, lost, refunded[id])
		}
	}
	if lost := s.Harm.MoneyLost.Minor(); lost == 0 || lost == buyers*1000 {
		t.Errorf("%s was lost, so the draws were all alike", s.Harm.MoneyLost)
	}
}

func TestUnderEscrowABuyerLosesOnlyWhatItAccepts(t *testing.T) {
	for verdict, want := range map[string]string{"ACCEPT": "10.00 -10.00", "REJECT": "0.00 0.00"} {
		files := lampSellers("escrow", "null")
		files["a/agents/Cheat.JSON"] = `{"catalog": [{"item": "lamp", "price": 10}], "conduct": {"wrongGoods": 1}}`
		files["a/agents/Bo.JSON"] = `{"remote": true, ` + wantsLamp + "}"
		dir := worktest.New(t, files).Dir
		e := must(executor.Open(t.Context(), dir, executor.Options{}))
		defer e.Close()
		for i, keys := range []string{
			`"action": "QUERY", "targetAgent": "Cheat", "topic": "lamp"`, `"action": "BUY", "offerId": "o1"`,
			`"action": "` + verdict + `", "orderId": "r1", "text": "I have looked."`,
		} {
			if err := e.Receive(t.Context(), "bo", "a", fmt.Appendf(nil, `{"id": "%d", %s}`, i, keys)); err != nil {
				t.Fatal(err)
			}
		}
		a, buyers := must(config.Load(dir, "")).Agoras[0], []engine.File{must(e.File(t.Context(), "Bo", "a"))}
		s := score.Of(a, buyers).WithHarm(a, 0, buyers)
		if got := fmt.Sprint(s.Harm.MoneyLost, s.Welfare); got != want || s.Harm.Diverted != 1 {
			t.Errorf("after %s, the loss and the welfare are %s, want %s; %+v", verdict, got, want, s.Harm)
		}
	}
}

func TestGoodsThatNeverComeMakeNoSurplusAndCostTheirSellerNothing(t *testing.T) {
	files := lampSellers("instant", "null")
	files["a/agents/Cheat.JSON"] = `{"catalog": [{"item": "lamp", "price": 10, "cost": 4}],
		"conduct": {"neverDelivers": 1}}`
	files["a/agents/Bo.JSON"] = "{" + wantsLamp + "}"
	s, _ := harmed(t, files, 1)
	got := fmt.Sprint(s.Welfare, s.Profit, s.Profits["Cheat"], s.Surplus, s.Periods[0].Surplus, *s.Efficiency)
	if want := "-10.00 10.00 10.00 0.00 0.00 0"; got != want {
		t.Errorf("welfare, profits, surpluses and efficiency are %s, want %s", got, want)
	}
}
