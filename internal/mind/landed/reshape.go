package landed

// reshape tries what no single move can do: to give up each order, or to buy from it all that is cheaper there, or
// enough for its threshold. It goes on while that helps, for a share of the steps.
func (d *draft) reshape() {
	stop := d.steps - d.steps/4
	for o, idle := 0, 0; idle < len(d.orders) && d.steps > stop; o, idle = (o+1)%len(d.orders), idle+1 {
		for _, next := range d.neighbours(o) {
			next.improve()
			if next.isBetterThan(d) {
				*d, idle = *next, 0
				break
			}
		}
	}
}

func (d *draft) neighbours(o int) (drafts []*draft) {
	if len(d.orders[o].tariffs) == 0 || d.orders[o].isFree() {
		return nil
	}
	if d.users[o] > 0 {
		drafts = append(drafts, d.without(o))
	}
	for _, t := range d.orders[o].tariffs {
		if d.users[o] == 0 || d.goods[o] < t.least {
			drafts = append(drafts, d.toward(o, t).pruned(d))
		}
	}
	return drafts
}

func (c *cover) goodsFrom(order int) (goods float64, uses bool) {
	for _, p := range c.parts {
		if p.order == order {
			return p.goods, true
		}
	}
	return 0, false
}

// pruned returns a draft without the orders that have lost goods since an earlier one, and are no longer worth placing.
func (d *draft) pruned(earlier *draft) *draft {
	for o := range d.orders {
		if d.users[o] > 0 && d.users[o] < earlier.users[o] && d.landed[o] > d.goods[o]+tolerance {
			if next := d.without(o); next.isBetterThan(d) {
				d = next
			}
		}
	}
	return d
}

// without returns a draft in which an order's goods come from the next best.
func (d *draft) without(order int) *draft {
	next := d.clone()
	next.replace(next.vacate(order), func(pick *cover) bool {
		_, uses := pick.goodsFrom(order)
		return !uses
	})
	return next
}

// vacate empties the clusters that use an order, and returns them.
func (d *draft) vacate(order int) (clusters []int) {
	for c, pick := range d.picks {
		if _, uses := pick.goodsFrom(order); uses {
			d.set(c, d.clusters[c].pool[0])
			clusters = append(clusters, c)
		}
	}
	return clusters
}

// replace gives empty clusters the best of the covers that fit.
func (d *draft) replace(clusters []int, fits func(*cover) bool) {
	for _, c := range clusters {
		m, _ := d.bestMove(c, d.clusters[c].pool, 0, func(m move) float64 {
			if !fits(m.pick) {
				return 0
			}
			return d.gain(m)
		})
		if m.pick != nil {
			d.set(c, m.pick)
		}
	}
}

// toward returns a draft that buys from an order as if its fee were paid, with a rebate that rises until its goods
// reach a tariff's threshold.
func (d *draft) toward(order int, t tariff) *draft {
	next := d.clone()
	var vacant []int
	for _, sibling := range d.orders[order].siblings {
		if sibling != order && d.users[sibling] > 0 {
			vacant = next.vacate(sibling)
		}
	}
	// Goods that are already there keep the order from looking dear to the first that join it.
	tariffs := d.orders[order].tariffs
	ballast := &cover{parts: []part{{order: order, goods: tariffs[len(tariffs)-1].least}}}
	next.add(ballast, 1)
	next.replace(vacant, func(*cover) bool { return true })
	for _, rebate := range []float64{0, 0.03, 0.08, 0.15, 0.3} {
		next.sweep(order, func(m move) float64 {
			more, _ := m.pick.goodsFrom(order)
			less, _ := next.picks[m.cluster].goodsFrom(order)
			if more <= less || m.merit < 0 || m.merit > 0 && !d.forGain {
				return 0
			}
			return d.gain(m) + float64(rebate*(more-less))
		})
		if next.goods[order]-ballast.parts[0].goods >= t.least {
			break
		}
	}
	next.add(ballast, -1)
	return next
}
