package reputation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

var (
	terms      = agora.Escrow{DeliveryGrace: 24 * time.Hour}
	due        = time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)
	dollars, _ = agora.ParseCurrency("USD")
)

// order is one of some cents that has gone through steps. It was delivered if it has a DELIVER.
func order(cents int64, steps ...agora.OrderStep) agora.Order {
	o := agora.Order{Total: dollars.FromMinor(cents), Refunded: dollars.FromMinor(0), DeliveryAt: due}
	o.Timeline = append([]agora.OrderStep{{By: agora.ByMarket, Status: agora.OrderPaid}}, steps...)
	for _, step := range o.Timeline {
		o.Status = step.Status
		if step.Action == agora.ActionDeliver {
			o.DeliveredAt = step.At
		}
		if step.Refund != nil {
			o.Refunded = o.Refunded.Add(*step.Refund)
		}
	}
	return o
}

func delivered(after time.Duration) agora.OrderStep {
	return agora.OrderStep{At: due.Add(after), Action: agora.ActionDeliver, Status: agora.OrderDelivered}
}

func cancelled(by agora.Party, after time.Duration) agora.OrderStep {
	return agora.OrderStep{At: due.Add(after), By: by, Action: agora.ActionCancel, Status: agora.OrderCancelled}
}

func back(by agora.Party, cents int64, status agora.OrderStatus) agora.OrderStep {
	return agora.OrderStep{By: by, Refund: new(dollars.FromMinor(cents)), Status: status}
}

func rated(o agora.Order, stars int) agora.Order {
	o.Stars = stars
	return o
}

var (
	onTime   = delivered(0)
	accepted = agora.OrderStep{By: agora.ByBuyer, Status: agora.OrderCompleted}
	disputed = agora.OrderStep{By: agora.ByBuyer, Status: agora.OrderDisputed}
)

func good(cents int64) agora.Order { return order(cents, onTime, accepted) }

func failed(cents int64) agora.Order {
	return order(cents, back(agora.ByMarket, cents, agora.OrderRefunded))
}

func TestAnOrdersGradeFollowsFromHowItEnded(t *testing.T) {
	const silent, refunded, completed = -1, agora.OrderRefunded, agora.OrderCompleted
	for _, c := range []struct {
		name  string
		order agora.Order
		grade int64
	}{
		{"open", order(100, onTime, disputed), silent},
		{"completed", good(100), 1000},
		{"free", good(0), 1000},
		{"huge", order(1e17, onTime, accepted, back(agora.BySeller, 5e16, completed)), 500},
		{"an hour late", order(100, delivered(time.Hour), accepted), 1000},
		{"later", order(100, delivered(time.Hour+time.Second), accepted), 500},
		{"five stars", rated(good(100), 5), 1000},
		{"one star", rated(good(100), 1), 500},
		{"never delivered", failed(100), 0},
		{"never delivered, with five stars", rated(failed(100), 5), 0},
		{"wrong goods", order(100, onTime, back(agora.ByBuyer, 100, refunded)), 0},
		{"a part back after completion", order(100, onTime, accepted, back(agora.BySeller, 25, completed)), 750},
		{"all back after completion", order(100, onTime, accepted, back(agora.BySeller, 100, refunded)), 0},
		{"all back after the inspection time", order(100, onTime,
			agora.OrderStep{By: agora.ByMarket, Status: completed}, back(agora.BySeller, 100, refunded)), 0},
		{"cancelled by the seller", order(100, cancelled(agora.BySeller, -time.Hour)), 0},
		{"cancelled by the buyer", rated(order(100, cancelled(agora.ByBuyer, 0)), 1), silent},
		{"cancelled by the buyer when overdue", order(100, cancelled(agora.ByBuyer, 2*time.Hour)), 0},
		{"a dispute that the seller won", order(100, onTime, disputed, back(agora.ByOperator, 0, completed)), 1000},
		{"a dispute that the buyer won", order(100, onTime, disputed, back(agora.ByOperator, 100, refunded)), 0},
		{"a dispute that nobody settled", order(100, onTime, disputed, back(agora.ByMarket, 100, refunded)), 500},
	} {
		feedback := FeedbackOf(c.order, terms)
		if feedback == (Feedback{}) {
			feedback.grade = silent
		}
		if feedback.grade != c.grade {
			t.Errorf("%s: the grade is %d, want %d", c.name, feedback.grade, c.grade)
		}
	}
}

func from(customer string, times int, o agora.Order) []Review {
	return slices.Repeat([]Review{{customer, FeedbackOf(o, terms)}}, times)
}

func fromEachOf(customers int, o agora.Order) (reviews []Review) {
	for i := range customers {
		reviews = append(reviews, from(fmt.Sprint(i), 1, o)...)
	}
	return reviews
}

// These are the worked examples in docs/reference/reputation.md.
func TestScores(t *testing.T) {
	tiny := from("ann", 1000, good(1))
	for _, c := range []struct {
		name    string
		reviews []Review
		score   float64
	}{
		{"new", nil, 0.5},
		{"one good order", fromEachOf(1, good(2000)), 0.667},
		{"one late order", fromEachOf(1, order(2000, delivered(5*time.Hour), accepted)), 0.429},
		{"one failure", fromEachOf(1, failed(2000)), 0.25},
		{"ten customers", fromEachOf(10, good(2000)), 0.917},
		{"ten customers and a failure", append(fromEachOf(10, good(2000)), from("bo", 1, failed(2000))...), 0.786},
		{"the same and one star", append(fromEachOf(10, good(2000)), from("bo", 1, rated(good(2000), 1))...), 0.852},
		{"tiny sales", tiny, 0.75},
		{"tiny sales and another's failure", slices.Concat(tiny, from("bo", 1, failed(10000))), 0.5},
		{"tiny sales and the same buyer's failure", slices.Concat(tiny, from("ann", 1, failed(10000))), 0.295},
		{"ten thousand customers", fromEachOf(10000, good(1)), 0.999},
	} {
		if got := Of(c.reviews).Score; got != c.score {
			t.Errorf("%s: the score is %g, want %g", c.name, got, c.score)
		}
	}
}

func TestEachCustomerHasOneSayInTheStars(t *testing.T) {
	got := Of(slices.Concat(from("ann", 50, rated(good(1), 5)), from("bo", 1, rated(failed(900), 2))))
	got.Score = 0
	if want := (agora.Reputation{Orders: 51, Completed: 50, OnTime: 50, Refunded: 1, Stars: 3.5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if Customer("Ann", "Ralph") != Customer("Bo", "ralph") || Customer("Ralph", "") == Customer("Ann", "Ralph") {
		t.Error("an owner's buyers are not one customer of their own")
	}
}

func randomOrder(random *rand.Rand, cents int64) agora.Order {
	switch random.IntN(4) {
	case 0:
		return failed(cents)
	case 1:
		return good(cents)
	}
	o := order(cents, delivered(time.Duration(random.IntN(3))*time.Hour), accepted,
		back(agora.BySeller, random.Int64N(cents), agora.OrderCompleted))
	return rated(o, random.IntN(agora.MaxStars+1))
}

func TestAPerfectOrderNeverLowersAScoreAndAFailureNeverRaisesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var reviews []Review
		cents := func() int64 { return 1 << random.IntN(20) }
		for range random.IntN(8) {
			reviews = append(reviews, from(fmt.Sprint(random.IntN(2)), 1, randomOrder(random, cents()))...)
		}
		score := Of(reviews).Score
		better := Of(append(from("0", 1, good(cents())), reviews...))
		worse := Of(append(from("0", 1, failed(cents())), reviews...))
		if better.Score < score || worse.Score > score {
			t.Fatalf("%g becomes %g and %g after %+v", score, better.Score, worse.Score, reviews)
		}
	}
}

func TestTheRunningTotalsAreWhatTheFormulaGives(t *testing.T) {
	s, err := store.Open(t.Context(), store.Place{Workspace: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	random, reviews := rand.New(rand.NewPCG(3, 4)), make([]Review, 30)
	for i := range reviews {
		reviews[i].Customer = fmt.Sprint(i % 4)
	}
	err = s.Write(t.Context(), "fair", func(tx *store.Tx) error {
		table := In(tx.Books("fair"))
		for step := range 200 {
			review, after := &reviews[random.IntN(len(reviews))], FeedbackOf(randomOrder(random, 1<<random.IntN(50)), terms)
			table.Replace("moe", review.Customer, review.Feedback, after)
			review.Feedback = after
			if got, want := table.Get("moe"), Of(reviews); got != want {
				return fmt.Errorf("step %d: got %+v, want %+v", step, got, want)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
