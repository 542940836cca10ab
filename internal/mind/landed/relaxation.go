package landed

import (
	"math"
	"slices"
)

// options is a set of what may become of an order: notPlaced, or placed at one of its tariffs.
type options uint8

const notPlaced options = 1

func atTariff(nth int) options { return 2 << nth }

// multipliers are the prices of what ties the clusters together. Any that are not negative give a lower bound.
type multipliers struct {
	// charge is what each cluster pays toward an order for using it, by cluster and slot in one list.
	charge []float64
	// rebate is the share of the goods' cost that is given back for bringing an order toward its threshold.
	rebate []float64
	// prize is for each goal that is met, and interest is on all that is spent.
	prize, interest float64
}

func (m *multipliers) clone() multipliers {
	return multipliers{slices.Clone(m.charge), slices.Clone(m.rebate), m.prize, m.interest}
}

// relaxation is a branch's problem, with multipliers in place of the ties between clusters.
type relaxation struct {
	*search
	options []options
	multipliers

	// These follow from the multipliers. income is the sum of an order's charges.
	weight, income []float64
	// chosen holds the option that is cheapest for each order.
	chosen []options
	picks  []*cover
	// placed holds how often each order has lately been chosen at each tariff, from 0 to 1.
	placed [][2]float64
}

func (s *search) relax(b *branch) *relaxation {
	n := len(s.orders)
	r := &relaxation{
		search: s, options: b.options, multipliers: b.multipliers.clone(), weight: make([]float64, n),
		income: make([]float64, n), chosen: make([]options, n), picks: make([]*cover, len(s.clusters)),
		placed: make([][2]float64, n),
	}
	for c, cluster := range s.clusters {
		for slot, o := range cluster.orders {
			if !r.mayGoEitherWay(o) {
				r.charge[s.firstSlot[c]+slot] = 0
			}
		}
	}
	return r
}

func (r *relaxation) mayGoEitherWay(o int) bool {
	return r.options[o]&notPlaced != 0 && r.options[o] != notPlaced
}

func (r *relaxation) pricesOf(c int) prices {
	fewest := r.clusters[c].most - (r.mostGoals - r.goals)
	return prices{r.weight, r.charge[r.firstSlot[c]:r.firstSlot[c+1]], r.prize, fewest}
}

// tariffCost returns what placing an order at a tariff adds to the bound.
func (r *relaxation) tariffCost(o, nth int) float64 {
	t := r.orders[o].tariffs[nth]
	return float64((1+r.interest)*t.fee) + float64(r.rebate[o]*t.least) - r.income[o]
}

// sellerCost chooses among a seller's orders.
func (r *relaxation) sellerCost(siblings []int) (cost float64, order int, option options) {
	order, option = siblings[0], notPlaced
	for _, o := range siblings {
		if r.options[o]&notPlaced == 0 {
			cost = math.Inf(1)
		}
	}
	for _, o := range siblings {
		for nth := range r.orders[o].tariffs {
			if next := r.tariffCost(o, nth); r.options[o]&atTariff(nth) != 0 && next < cost {
				cost, order, option = next, o, atTariff(nth)
			}
		}
	}
	return cost, order, option
}

// chooseOrders returns the part of the bound that is not the clusters'.
func (r *relaxation) chooseOrders() float64 {
	for o := range r.orders {
		r.weight[o], r.income[o], r.chosen[o] = 1+r.interest-r.rebate[o], 0, notPlaced
		if r.options[o] == notPlaced {
			r.weight[o] = math.Inf(1)
		}
	}
	for c, cluster := range r.clusters {
		for slot, o := range cluster.orders {
			r.income[o] += r.charge[r.firstSlot[c]+slot]
		}
	}
	bound := float64(r.prize*float64(r.goals)) - float64(r.interest*float64(r.Budget))
	for o := range r.orders {
		if siblings := r.orders[o].siblings; siblings[0] == o {
			cost, order, option := r.sellerCost(siblings)
			bound, r.chosen[order] = bound+cost, option
		}
	}
	r.steps -= 2 * len(r.charge)
	return bound
}

// estimate returns the bound as far as the known covers tell. An unknown one may lower it.
func (r *relaxation) estimate() float64 {
	bound := r.chooseOrders()
	for c, cluster := range r.clusters {
		p := r.pricesOf(c)
		pick, cost := cluster.cheapestKnown(&p)
		r.picks[c], bound = pick, bound+cost
		r.steps -= len(cluster.pool)
	}
	return bound
}

// bound returns a cost that no plan in the branch is below, and whether it found new covers on the way.
func (r *relaxation) bound() (bound float64, grew bool) {
	bound = r.chooseOrders()
	for c, cluster := range r.clusters {
		p := r.pricesOf(c)
		least, added := r.coverer.cheapest(cluster, &p)
		bound, grew = bound+least, grew || added
	}
	return bound, grew
}

// ascend raises the estimate by the volume algorithm: it steps from the best multipliers so far along an average of
// the latest subgradients. It leaves the best multipliers in place, and returns their estimate.
func (r *relaxation) ascend(rounds int) float64 {
	const memory, shrink, grow, smallest = 0.85, 0.6, 1.15, 1e-3
	best, from := r.estimate(), r.clone()
	if math.IsInf(best, 1) {
		return best
	}
	direction := multipliers{charge: make([]float64, len(r.charge)), rebate: make([]float64, len(r.rebate))}
	r.blend(&direction, 0)
	pace, failures := 0.5, 0
	for ; rounds > 0 && pace > smallest && !r.rulesOut(best); rounds-- {
		if !r.step(&from, &direction, pace*(r.target(best)-best)) {
			break
		}
		next := r.estimate()
		r.blend(&direction, memory)
		failures++
		if next > best {
			best, pace, failures = next, min(pace*grow, 2), 0
			copy(from.charge, r.charge)
			copy(from.rebate, r.rebate)
			from.prize, from.interest = r.prize, r.interest
		} else if failures%6 == 0 {
			pace *= shrink
		}
	}
	r.multipliers = from
	return best
}

// target is a little more than would rule the branch out, unless that is far away.
func (r *relaxation) target(bound float64) float64 {
	return min(float64(r.cutoff())+float64(r.scale*0.002), bound+float64(r.scale*0.2)) + 1
}

// blend mixes the present subgradient into a direction. Rebates and interest are measured by the amounts that they
// apply to, so that all parts of a direction are of a like size.
func (r *relaxation) blend(direction *multipliers, memory float64) {
	fresh := 1 - memory
	goods := make([]float64, len(r.orders))
	var met int
	for c, pick := range r.picks {
		charges := direction.charge[r.firstSlot[c]:]
		for slot, o := range r.clusters[c].orders {
			charges[slot] = float64(charges[slot] * memory)
			if r.chosen[o] != notPlaced {
				charges[slot] -= fresh
			}
		}
		for _, p := range pick.parts {
			charges[p.slot] += fresh
			goods[p.order] += p.goods
		}
		met += pick.goals
	}
	var spent float64
	for o := range r.orders {
		short := -goods[o]
		spent += goods[o]
		for nth, t := range r.orders[o].tariffs {
			r.placed[o][nth] = float64(r.placed[o][nth] * memory)
			if r.chosen[o] == atTariff(nth) {
				short, spent = short+t.least, spent+t.fee
				r.placed[o][nth] += fresh
			}
		}
		direction.rebate[o] = float64(direction.rebate[o]*memory) + float64(fresh*short)/r.rebateUnit(o)
	}
	direction.prize = float64(direction.prize*memory) + float64(fresh*float64(r.goals-met))
	direction.interest = float64(direction.interest*memory) + float64(fresh*(spent-float64(r.Budget)))/r.goalCost
}

func (r *relaxation) rebateUnit(o int) float64 {
	tariffs := r.orders[o].tariffs
	if len(tariffs) == 0 {
		return 1
	}
	return max(min(tariffs[len(tariffs)-1].least, r.goalCost), 1)
}

// step moves the multipliers so far along a direction as would gain some amount, and reports whether any can move.
func (r *relaxation) step(from, direction *multipliers, gain float64) bool {
	var norm float64
	count := func(value, slope float64) {
		if slope > 0 || value > 0 {
			norm += float64(slope * slope)
		}
	}
	for c, cluster := range r.clusters {
		for slot, o := range cluster.orders {
			i := r.firstSlot[c] + slot
			if !r.mayGoEitherWay(o) {
				direction.charge[i] = 0
			}
			count(from.charge[i], direction.charge[i])
		}
	}
	for o, slope := range direction.rebate {
		if slope < 0 || from.rebate[o] < 1+from.interest {
			count(from.rebate[o], slope)
		}
	}
	if !r.forGain {
		direction.interest = 0
	}
	count(from.prize, direction.prize)
	count(from.interest, direction.interest)
	if norm < tolerance {
		return false
	}
	length := gain / norm
	for i, slope := range direction.charge {
		r.charge[i] = max(from.charge[i]+float64(length*slope), 0)
	}
	r.prize = max(from.prize+float64(length*direction.prize), 0)
	r.interest = max(from.interest+float64(length*direction.interest)/r.goalCost, 0)
	for o, slope := range direction.rebate {
		r.rebate[o] = min(max(from.rebate[o]+float64(length*slope)/r.rebateUnit(o), 0), 1+r.interest)
	}
	r.steps -= 2 * len(r.charge)
	return true
}
