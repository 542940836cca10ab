package landed

import (
	"math"
	"slices"
)

// lookForPlan rounds the relaxation to a draft and improves that. Local search finds good plans sooner than branching
// does, so it gets about half of the steps.
func (r *relaxation) lookForPlan() {
	before, start := r.best, r.steps
	d := r.round()
	if r.best.Cost != before.Cost || r.best.Value != before.Value || 2*r.localSteps < r.allowed-r.steps {
		d.reshape()
		d.rebalance(&r.multipliers)
	}
	r.localSteps += start - r.steps
}

// round makes a draft from the orders that the relaxation has mostly chosen.
func (r *relaxation) round() *draft {
	const often = 0.4
	weight := slices.Repeat([]float64{math.Inf(1)}, len(r.orders))
	share := func(o int) float64 { return r.placed[o][0] + r.placed[o][1] }
	for o := range r.orders {
		likeliest, all := r.orders[o].siblings[0], 0.0
		for _, sibling := range r.orders[o].siblings {
			all += share(sibling)
			if share(sibling) > share(likeliest) {
				likeliest = sibling
			}
		}
		if likeliest == o && all >= often {
			weight[o] = r.weight[o]
		}
	}
	d, noCharges := r.newDraft(), make([]float64, len(r.orders))
	for c, cluster := range r.clusters {
		p := r.pricesOf(c)
		p.weight, p.charge = weight, noCharges
		if pick, _ := cluster.cheapestKnown(&p); pick != nil {
			d.set(c, pick)
		}
	}
	d.improve()
	return d
}

// rebalance keeps a draft's orders and tariffs, and shares out the goods among them anew. Single moves cannot do that
// where orders sit at their thresholds.
func (d *draft) rebalance(from *multipliers) {
	b := &branch{options: slices.Repeat([]options{notPlaced}, len(d.orders)), multipliers: from}
	for o, users := range d.users {
		for nth, t := range d.orders[o].tariffs {
			applies := math.Abs(d.landed[o]-t.fee-max(d.goods[o], t.least)) <= tolerance
			if users > 0 && (nth == 0 || applies) {
				b.options[o] = atTariff(nth)
			}
		}
	}
	r := d.relax(b)
	if bound := r.tighten(branchRounds); !r.rulesOut(bound) {
		r.round()
	}
}
