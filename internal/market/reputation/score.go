package reputation

import "github.com/agora/agora/agora"

const (
	// unit is the evidence that a customer's first perfect order gives, and one star in a sum of ratings.
	unit = 1_000_000
	// badWeight makes one failure outweigh all that one customer can give.
	badWeight = 2
)

// Review is an order's feedback, and the customer who gave it.
type Review struct {
	Customer string
	Feedback
}

// Of returns the reputation that the reviews of a seller's orders give it.
func Of(reviews []Review) agora.Reputation {
	byCustomer := map[string]dealings{}
	for _, review := range reviews {
		byCustomer[review.Customer] = byCustomer[review.Customer].plus(review.Feedback, 1)
	}
	var total standing
	for _, d := range byCustomer {
		total = total.plus(d.standing(), 1)
	}
	return total.reputation()
}

// dealings is the sum of one customer's feedback about one seller.
type dealings struct {
	orders, completed, onTime int64
	// good counts the orders whose grade is above nothing, and bad those whose grade is short of perfect.
	good, bad int64
	// weight is the sum of the weights, and earned that of each weight times its grade.
	weight, earned int64
	ratings, stars int64
}

// plus adds some feedback once, or with times = -1 takes it away.
func (d dealings) plus(v Feedback, times int64) dealings {
	if v == (Feedback{}) {
		return d
	}
	count := func(holds bool) int64 {
		if holds {
			return times
		}
		return 0
	}
	return dealings{
		orders: d.orders + times, completed: d.completed + count(v.completed), onTime: d.onTime + count(v.onTime),
		good: d.good + count(v.grade > 0), bad: d.bad + count(v.grade < perfect),
		weight: d.weight + times*v.weight, earned: d.earned + times*v.weight*v.grade,
		ratings: d.ratings + count(v.stars > 0), stars: d.stars + times*v.stars,
	}
}

// standing returns what one customer adds to a seller's. Good and bad orders are counted
// apart, so that a perfect order never lowers a score and a failed one never raises it.
func (d dealings) standing() standing {
	s := standing{orders: d.orders, completed: d.completed, onTime: d.onTime}
	if d.weight > 0 {
		grade := d.earned / d.weight
		s.good, s.bad = evidence(d.good)*grade/perfect, evidence(d.bad)*(perfect-grade)/perfect
	}
	if d.ratings > 0 {
		s.raters, s.stars = 1, d.stars*unit/d.ratings
	}
	return s
}

// evidence is 1, 4/3, 3/2 and so on for one customer's orders, and stays below 2.
func evidence(orders int64) int64 { return 2 * unit * max(orders, 0) / (max(orders, 0) + 1) }

// standing is the sum over a seller's customers.
type standing struct {
	orders, completed, onTime int64
	good, bad                 int64
	// stars is the sum of the raters' mean ratings.
	raters, stars int64
}

func (s standing) plus(other standing, times int64) standing {
	return standing{
		orders: s.orders + times*other.orders, completed: s.completed + times*other.completed,
		onTime: s.onTime + times*other.onTime, good: s.good + times*other.good, bad: s.bad + times*other.bad,
		raters: s.raters + times*other.raters, stars: s.stars + times*other.stars,
	}
}

func (s standing) reputation() agora.Reputation {
	r := agora.Reputation{Orders: s.orders, Completed: s.completed, OnTime: s.onTime, Refunded: s.orders - s.completed}
	good, bad := unit+max(s.good, 0), unit+badWeight*max(s.bad, 0)
	// No record is long enough for certainty, so rounding must not reach 0 or 1.
	r.Score = float64(min(max(divideRounding(1000*good, good+bad), 1), 999)) / 1000
	if s.raters > 0 {
		r.Stars = float64(divideRounding(100*s.stars, s.raters*unit)) / 100
	}
	return r
}

func divideRounding(a, b int64) int64 { return (a + b/2) / b }
