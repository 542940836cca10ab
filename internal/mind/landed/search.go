package landed

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

const (
	// These make up the default for Problem.Steps. Goals count only up to a few.
	stepsPerGoal, goalsCounted = 5_000_000, 6
	stepsPerLine               = 40_000
	// rootRounds and branchRounds bound one ascent of the multipliers.
	rootRounds, branchRounds = 300, 60
)

// search is branch and bound over what becomes of each order.
type search struct {
	*market
	coverer *coverer
	// forGain says that a plan is judged by its value less its cost, and not by its goals and then its cost.
	forGain bool
	best    Plan
	// goals is the number that the present run must meet, and mostGoals one that no plan exceeds.
	goals, mostGoals int
	// firstSlot holds where each cluster's charges begin, and then their number.
	firstSlot []int
	// scale is roughly what all goals cost, and goalCost what one does.
	scale, goalCost float64
	// allowed is the steps that there were at first, and localSteps those that local search has taken.
	allowed, localSteps int
	// unsettled is the lowest bound of the plans that the present run has had to pass over.
	unsettled float64
}

// branch is the plans in which each order keeps to some options.
type branch struct {
	options     []options
	multipliers *multipliers
	bound       float64
}

func newSearch(p Problem, forGain bool) *search {
	p.Budget = min(p.Budget, Unaffordable-1)
	if len(p.Goals) == 1 && len(p.Goals[0]) > 0 {
		// A goal on its own bears all that is paid.
		roomiest := slices.MaxFunc(p.Goals[0], func(a, b Way) int { return cmp.Compare(a.Ceiling, b.Ceiling) })
		p.Budget = min(p.Budget, roomiest.Ceiling)
	}
	s := &search{market: newMarket(p), forGain: forGain, firstSlot: []int{0}}
	s.coverer, s.best = newCoverer(s.market), Plan{Lots: make([]int64, len(p.Lines))}
	for _, c := range s.clusters {
		if !forGain {
			c.forgetValues()
		}
		s.seed(c)
		s.mostGoals += c.most
		s.firstSlot = append(s.firstSlot, s.firstSlot[len(s.firstSlot)-1]+len(c.orders))
	}
	s.goalCost = max(s.scale/float64(max(s.mostGoals, 1)), 1)
	s.allowed = cmp.Or(p.Steps, stepsPerGoal*min(len(p.Goals), goalsCounted)+stepsPerLine*len(p.Lines))
	s.steps = s.allowed
	d := s.newDraft()
	d.improve()
	d.reshape()
	return s
}

func (c *cluster) forgetValues() {
	for _, ways := range c.goals {
		for i := range ways {
			ways[i].value = 0
		}
	}
}

// seed finds how many of a cluster's goals can be met, and fills its pool with the cheapest covers: from all orders,
// without each of those that it then uses, and with as much as possible from each one.
func (s *search) seed(c *cluster) {
	p := prices{weight: slices.Repeat([]float64{1}, len(s.orders)), charge: make([]float64, len(c.orders))}
	for p.fewest = len(c.goals); p.fewest > 0; p.fewest-- {
		bound, added := s.coverer.cheapest(c, &p)
		if !math.IsInf(bound, 1) {
			c.most = max(c.most, p.fewest)
		}
		if added {
			break
		}
	}
	cheapest := c.pool[len(c.pool)-1]
	for _, part := range cheapest.parts {
		s.scale += part.goods
		p.weight[part.order] = math.Inf(1)
		s.coverer.cheapest(c, &p)
		p.weight[part.order] = 1
	}
	const favoured = 0.01
	for _, o := range c.orders {
		p.weight[o] = favoured
		s.coverer.cheapest(c, &p)
		p.weight[o] = 1
	}
	for p.fewest--; p.fewest > 0; p.fewest-- {
		s.coverer.cheapest(c, &p)
	}
}

// cutoff returns what a plan must stay below to be of use in the present run.
func (s *search) cutoff() int64 {
	switch {
	case s.forGain:
		return s.best.Cost - s.best.Value
	case s.best.GoalsMet < s.goals:
		return s.Budget + 1
	}
	return s.best.Cost
}

// rulesOut allows for rounding: costs are whole numbers, and bounds are not.
func (s *search) rulesOut(bound float64) bool { return wholeBound(bound) >= s.cutoff() }

func wholeBound(bound float64) int64 {
	const noise = 0.05
	return int64(math.Ceil(max(min(bound, Unaffordable), -Unaffordable) - noise))
}

// run searches the plans that meet a number of goals, the branch with the lowest bound first, and returns what none of
// them is below. If that is more goals than the best plan meets, it stops at the first.
func (s *search) run(goals, steps int) int64 {
	s.goals, s.unsettled = goals, math.Inf(1)
	wantsMore, stop := goals > s.best.GoalsMet, s.steps-steps
	open := []*branch{s.root()}
	for rounds := rootRounds; len(open) > 0; rounds = branchRounds {
		next := open[len(open)-1]
		if s.rulesOut(next.bound) {
			break
		}
		if rounds != rootRounds && s.steps <= stop || wantsMore && s.best.GoalsMet >= goals {
			s.unsettled = min(s.unsettled, next.bound)
			break
		}
		open = open[:len(open)-1]
		for _, child := range s.explore(next, rounds, (s.steps-stop)/min(len(open)+1, 3)) {
			at, _ := slices.BinarySearchFunc(open, child.bound, func(b *branch, bound float64) int {
				return cmp.Or(cmp.Compare(bound, b.bound), -1)
			})
			open = slices.Insert(open, at, child)
		}
	}
	return min(wholeBound(s.unsettled), s.cutoff())
}

func (s *search) root() *branch {
	b := &branch{options: make([]options, len(s.orders)), bound: math.Inf(-1), multipliers: &multipliers{
		charge: make([]float64, s.firstSlot[len(s.clusters)]), rebate: make([]float64, len(s.orders)),
	}}
	if !s.forGain && s.goals < s.mostGoals {
		b.multipliers.prize = s.goalCost
	}
	for o := range s.orders {
		b.options[o] = atTariff(len(s.orders[o].tariffs)) - 1
		if s.orders[o].isFree() {
			b.options[o] = atTariff(0)
		}
	}
	return b
}

// explore bounds a branch, looks for a plan in it, and returns the branches into which it falls.
func (s *search) explore(b *branch, rounds, steps int) []*branch {
	r := s.relax(b)
	bound := r.tighten(rounds)
	if s.rulesOut(bound) {
		return nil
	}
	r.lookForPlan()
	if s.rulesOut(bound) {
		return nil
	}
	r.options = r.narrowed(bound)
	bound = max(bound, b.bound)
	if o, first, found := r.leastDecided(); found {
		return []*branch{r.child(o, r.options[o]&^first, bound), r.child(o, first, bound)}
	}
	if !slices.Equal(r.options, b.options) {
		return []*branch{{r.options, &r.multipliers, bound}}
	}
	bound = r.combine(bound, steps)
	s.unsettled = min(s.unsettled, bound)
	return nil
}

// tighten takes turns at raising the estimate and looking for covers that lower it, and returns the last bound.
func (r *relaxation) tighten(rounds int) (bound float64) {
	const mostTurns = 4
	if math.IsInf(r.estimate(), 1) {
		bound, _ = r.bound()
		if math.IsInf(r.estimate(), 1) {
			return bound
		}
	}
	for range mostTurns {
		estimate := r.ascend(rounds)
		var grew bool
		bound, grew = r.bound()
		// Where branching is to follow anyway, a small loss is not worth another turn.
		if !grew || r.rulesOut(bound) || estimate-bound < (r.target(bound)-bound)/4 {
			break
		}
	}
	return bound
}

// narrowed returns the options without those that would by themselves raise the bound too far.
func (r *relaxation) narrowed(bound float64) []options {
	narrowed := slices.Clone(r.options)
	for o := range r.orders {
		least, _, _ := r.sellerCost(r.orders[o].siblings)
		for nth := range r.orders[o].tariffs {
			if r.chosen[o] != atTariff(nth) && r.rulesOut(bound-least+r.tariffCost(o, nth)) {
				narrowed[o] &^= atTariff(nth)
			}
		}
		if len(r.orders[o].siblings) == 1 && r.chosen[o] != notPlaced && r.rulesOut(bound-least) {
			narrowed[o] &^= notPlaced
		}
	}
	return narrowed
}

// leastDecided returns the order on which the relaxation wavers the most, and the options to try first.
func (r *relaxation) leastDecided() (order int, first options, found bool) {
	most := -1.0
	for o, left := range r.options {
		if bits.OnesCount8(uint8(left)) < 2 {
			continue
		}
		share, yes := r.placed[o][0], atTariff(0)
		if left&notPlaced != 0 {
			share, yes = share+r.placed[o][1], left&^notPlaced
		}
		const lean = 0.1
		stake := r.orders[o].tariffs[0].fee + float64(r.rebate[o]*r.orders[o].tariffs[0].least) + r.income[o] + 2
		if doubt := (min(share, 1-share) + float64(lean*share)) * stake; doubt > most || !found {
			order, first, most, found = o, yes, doubt, true
			if share < 0.5 {
				first = left &^ yes
			}
		}
	}
	return order, first, found
}

func (r *relaxation) child(order int, left options, bound float64) *branch {
	b := &branch{slices.Clone(r.options), &r.multipliers, bound}
	if left&notPlaced == 0 {
		for _, sibling := range r.orders[order].siblings {
			b.options[sibling] = notPlaced
		}
	}
	b.options[order] = left
	return b
}
