package landed

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/agora/agora/internal/allot"
)

// market is a Problem made ready for the search.
type market struct {
	Problem
	lines    []line
	orders   []order
	clusters []*cluster
	// steps is the work that is left.
	steps int
}

// cluster is goals that could use the same lines.
type cluster struct {
	goals [][]way
	// lines and orders are those that it could use. A slot is a position in orders.
	lines, orders []int
	// pool holds the covers that have been found so far. The first one buys nothing.
	pool  []*cover
	known map[string]bool
	// using holds the pool's covers by the orders that they use.
	using map[int][]*cover
	// most is a number of goals that no cover exceeds.
	most int
	// finest is the grain that finds every cover.
	finest grain
}

// way is a Way whose needs, if they must come together, draw on one order.
type way struct {
	needs   []need
	ceiling float64
	value   int64
	// floor is the least that its needs can cost at the present prices.
	floor float64
}

type need struct {
	amount int64
	// from is in the order of the present prices.
	from  []supply
	floor float64
}

type supply struct {
	*line
	index, slot int
	yield       int64
	// last says that no later need of the cluster draws on the line.
	last bool
	// unit is the least that one of the need's amount costs at the present prices.
	unit float64
}

// cover is one way to buy for a cluster.
type cover struct {
	lots  []lineLots
	parts []part
	goals int
	value int64
	// headroom is the factor by which shipping may raise the cost of its goods before a ceiling is passed.
	headroom float64
}

// lineLots is the lots that needs take of a line. More may have to be bought.
type lineLots struct {
	line int
	lots int64
}

// part is what a cover spends on the goods of one order.
type part struct {
	order, slot int
	goods       float64
}

func newMarket(p Problem) *market {
	m := &market{Problem: p, lines: make([]line, len(p.Lines)), orders: make([]order, len(p.Orders))}
	for _, siblings := range allot.Groups(len(p.Orders), func(o int) []int { return []int{p.Orders[o].Seller} }) {
		for _, o := range siblings {
			m.orders[o] = order{Order: p.Orders[o], siblings: siblings}
		}
	}
	for i, given := range p.Lines {
		given.MinLots = max(given.MinLots, 1)
		m.lines[i] = line{Line: given, costs: map[int64]Total{}}
	}
	linesOf := m.measureLines()
	for o := range m.orders {
		m.measureOrder(&m.orders[o])
	}
	for _, goals := range allot.Groups(len(p.Goals), func(goal int) []int { return linesOf[goal] }) {
		m.clusters = append(m.clusters, m.newCluster(goals))
	}
	return m
}

// measureLines finds how much of each line is of use, and returns the lines that each goal could use.
func (m *market) measureLines() (linesOf [][]int) {
	linesOf = make([][]int, len(m.Goals))
	pieces := make([]int64, len(m.lines))
	for g, goal := range m.Goals {
		for _, w := range goal {
			for _, n := range w.Needs {
				for _, s := range n.From {
					l := &m.lines[s.Line]
					if l.MaxLots >= l.MinLots {
						pieces[s.Line] = min(pieces[s.Line]+divideUp(n.Amount, s.Yield), l.MaxLots*l.Pieces)
						linesOf[g] = append(linesOf[g], s.Line)
						l.takers, l.capped = l.takers+1, l.capped || w.Ceiling < Unaffordable
					}
				}
			}
		}
	}
	for i := range m.lines {
		if l := &m.lines[i]; pieces[i] > 0 {
			l.useful = divideUp(pieces[i], l.Pieces)
			l.rate = l.lowestRate()
			m.orders[l.Order].lines = append(m.orders[l.Order].lines, i)
		}
	}
	return linesOf
}

func (m *market) measureOrder(o *order) {
	var dearest int64
	threshold := max(o.MinTotal, o.FreeOver)
	for _, i := range o.lines {
		o.topsUp = o.topsUp || !m.lines[i].NoSpares
		if dearest < threshold {
			dearest += m.lines[i].dearest()
		}
	}
	if len(o.lines) > 0 {
		o.findTariffs(dearest)
	}
}

func (m *market) newCluster(goals []int) *cluster {
	c := &cluster{pool: []*cover{{headroom: math.Inf(1)}}, known: map[string]bool{}, using: map[int][]*cover{}}
	for _, g := range goals {
		var ways []way
		for _, given := range m.Goals[g] {
			for _, only := range m.ordersFor(given) {
				ways = append(ways, m.newWay(c, given, only))
			}
		}
		c.goals = append(c.goals, ways)
	}
	c.markLastUses()
	c.finest = c.finestGrain()
	return c
}

const anyOrder = -1

// ordersFor returns the orders to which a way may be tied.
func (m *market) ordersFor(w Way) (orders []int) {
	if !w.Together {
		return []int{anyOrder}
	}
	for _, s := range w.Needs[0].From {
		orders = append(orders, m.lines[s.Line].Order)
	}
	slices.Sort(orders)
	return slices.Compact(orders)
}

func (m *market) newWay(c *cluster, given Way, only int) way {
	w := way{ceiling: float64(given.Ceiling), value: given.Value}
	for _, n := range given.Needs {
		next := need{amount: n.Amount}
		for _, s := range n.From {
			l := &m.lines[s.Line]
			if l.useful == 0 || len(m.orders[l.Order].tariffs) == 0 || only != anyOrder && l.Order != only {
				continue
			}
			if !slices.Contains(c.orders, l.Order) {
				c.orders = append(c.orders, l.Order)
			}
			slot := slices.Index(c.orders, l.Order)
			next.from = append(next.from, supply{line: l, index: s.Line, slot: slot, yield: s.Yield})
		}
		w.needs = append(w.needs, next)
	}
	return w
}

// markLastUses goes through the needs backwards. The ways of one goal do not follow each other.
func (c *cluster) markLastUses() {
	inLaterGoal := map[int]bool{}
	for _, ways := range slices.Backward(c.goals) {
		var used []int
		for _, w := range ways {
			inLaterNeed := map[int]bool{}
			for _, n := range slices.Backward(w.needs) {
				for i := range n.from {
					s := &n.from[i]
					s.last = !inLaterGoal[s.index] && !inLaterNeed[s.index]
					inLaterNeed[s.index], used = true, append(used, s.index)
				}
			}
		}
		for _, index := range used {
			if !inLaterGoal[index] {
				inLaterGoal[index], c.lines = true, append(c.lines, index)
			}
		}
	}
}

// finestGrain is byLots if no need has a reason to leave pieces to a later one. That is so if they share no lines, or
// if all draw on the same ones alike.
func (c *cluster) finestGrain() grain {
	shared, alike := false, true
	for _, w := range slices.Concat(c.goals...) {
		for _, n := range w.needs {
			shared = shared || slices.ContainsFunc(n.from, func(s supply) bool { return !s.last })
			piecewise := !slices.ContainsFunc(n.from, func(s supply) bool { return s.yield != 1 })
			alike = alike && piecewise && len(n.from) == len(c.lines) && w.ceiling >= Unaffordable
		}
	}
	if shared && !alike {
		return byPieces
	}
	return byLots
}

func (c *cover) key() string {
	key := binary.AppendVarint(binary.AppendVarint(nil, int64(c.goals)), c.value)
	for _, l := range c.lots {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(l.line)), l.lots)
	}
	return string(key)
}

// keep adds a cover to the pool, and reports whether it is new.
func (c *cluster) keep(found *cover) bool {
	key := found.key()
	if c.known[key] || found.goals == 0 {
		return false
	}
	c.known[key], c.pool = true, append(c.pool, found)
	for _, p := range found.parts {
		c.using[p.order] = append(c.using[p.order], found)
	}
	return true
}

// prices say what a cover of one cluster costs in a relaxation.
type prices struct {
	// weight multiplies the cost of goods, by order. It is infinite for an order that is not placed.
	weight []float64
	// charge is for using an order at all, by slot.
	charge []float64
	// prize is for each goal that is met, beside its value.
	prize float64
	// fewest is the number of goals that a cover must meet.
	fewest int
}

func (p *prices) of(c *cover) float64 {
	if c.goals < p.fewest {
		return math.Inf(1)
	}
	cost := -float64(c.value) - float64(p.prize*float64(c.goals))
	for _, part := range c.parts {
		if math.IsInf(p.weight[part.order], 1) {
			return math.Inf(1)
		}
		cost += float64(p.weight[part.order]*part.goods) + p.charge[part.slot]
	}
	return cost
}

// cheapestKnown returns the cheapest cover in the pool, or nil.
func (c *cluster) cheapestKnown(p *prices) (best *cover, cost float64) {
	cost = math.Inf(1)
	for _, candidate := range c.pool {
		if next := p.of(candidate); next < cost {
			best, cost = candidate, next
		}
	}
	return best, cost
}
