package conduct

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

func TestOutcomesComeAsOftenAsTheirProbabilitiesSay(t *testing.T) {
	const draws = 10_000
	c := agent.Conduct{NeverDelivers: 0.2, Late: 0.5, WrongGoods: 0.25, LateBy: time.Hour}
	counts := map[Outcome]float64{}
	for i := range draws {
		counts[Draw(c, 7, "Ann", fmt.Sprint("r", i))]++
	}
	want := map[Outcome]float64{
		{Never: true}: 0.2, {}: 0.3, {Delay: time.Hour}: 0.3,
		{WrongGoods: true}: 0.1, {Delay: time.Hour, WrongGoods: true}: 0.1,
	}
	for outcome, count := range counts {
		// Four standard errors are less than 0.02.
		if share := count / draws; want[outcome] == 0 || math.Abs(share-want[outcome]) > 0.02 {
			t.Errorf("%+v came in %.3f of the draws, want %.3f", outcome, share, want[outcome])
		}
	}
}

func TestADrawDependsOnTheSeedAndTheSellerButNotOnSpelling(t *testing.T) {
	series := func(seed int64, seller string) (outcomes [64]bool) {
		for i := range outcomes {
			outcomes[i] = Draw(agent.Conduct{NeverDelivers: 0.5}, seed, seller, fmt.Sprint("r", i)).Never
		}
		return outcomes
	}
	first := series(1, "Ann")
	if series(1, "ANN") != first || series(2, "Ann") == first || series(1, "Bo") == first {
		t.Error("the series must be equal for the same seed and seller, and for no other")
	}
}

func TestWrongGoodsAreNeverThoseOrdered(t *testing.T) {
	for _, ordered := range []agora.Item{{Item: "lamp", Quantity: 1}, {Item: "Something Else", Quantity: 1}} {
		order := agora.Order{Items: []agora.Item{ordered}}
		order.Delivered = Outcome{WrongGoods: true}.Items(order)
		if len(order.Delivered) == 0 || order.DeliveredAsOrdered() {
			t.Errorf("%v was delivered for %v", order.Delivered, ordered)
		}
	}
}
