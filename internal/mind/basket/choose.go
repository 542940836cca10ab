package basket

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"
)

const (
	// maxWork bounds the steps spent on trying a group's options one by one.
	maxWork = 300_000
	// fewGoals is the size of group up to which that is tried before an integer program, for a tenth of the steps.
	fewGoals = 12
	// impossible is a cost above every budget that can still be added to.
	impossible = math.MaxInt64 / 4
)

// choice is a way to meet some goals.
type choice struct {
	cost      int64
	purchases []Purchase
}

// option is one way to meet one goal, and its cost if that were the only goal.
type option struct {
	demands        []demand
	alone, ceiling int64
}

// chooser searches which goals of a group to meet, and in which way, with what there is at one time.
type chooser struct {
	coverer
	goals [][]option // those that can be met
	// These are by number of goals met. A settled choice is not searched for again.
	best    []choice
	settled []bool
	// tried says that the options have been tried one by one for the full number of steps.
	tried bool
	// refused says that the cheapest cover of some goals has passed a maximum price, which a dearer one might not.
	refused bool
}

func (g group) chooser(at time.Time) *chooser {
	c := &chooser{coverer: newCoverer(g, at)}
	for _, ways := range g.ways {
		if options := c.options(ways); len(options) > 0 {
			c.goals = append(c.goals, options)
		}
	}
	// With cheap goals first, the first descent is already a good answer.
	slices.SortStableFunc(c.goals, func(a, b []option) int { return cmp.Compare(a[0].alone, b[0].alone) })
	c.best = slices.Repeat([]choice{{cost: impossible}}, len(g.ways)+1)
	c.best[0].cost = 0
	finished := len(c.goals) <= fewGoals && c.tryEach(maxWork/10) && (!c.refused || len(g.ways) == 1)
	for count := range c.best {
		c.settled = append(c.settled, finished || count == 0 || count > len(c.goals))
	}
	return c
}

// most returns the largest number of goals that the budget can meet.
func (c *chooser) most() int {
	all := len(c.goals)
	if c.cheapest(all, programWork).cost < impossible {
		return all
	}
	sort.Search(all, func(count int) bool { return c.cheapest(count, programWork).cost == impossible })
	// Under maximum prices, a lot may be too dear for fewer goals than can share it.
	for c.best[all].cost == impossible {
		all--
	}
	return all
}

// table returns the cheapest choices for meeting 0, 1, 2… goals, up to a number.
func (c *chooser) table(most int) []choice {
	for count := range most {
		c.cheapest(count, programWork/10)
	}
	return c.best[:most+1]
}

// cheapest returns the cheapest choice for a number of goals that it can find in some steps.
func (c *chooser) cheapest(count, work int) choice {
	if c.settled[count] {
		return c.best[count]
	}
	c.settled[count] = true
	if c.program(count, work) {
		return c.best[count]
	}
	c.unsure = true
	if c.best[count].cost == impossible && !c.tried {
		c.tried = true
		c.tryEach(maxWork)
	}
	return c.best[count]
}

// options returns the affordable ways to meet a goal, cheapest first.
func (c *chooser) options(ways []way) (options []option) {
	for _, w := range ways {
		for _, venue := range c.venues(w) {
			demands := w.at(venue)
			alone := c.cover(demands, c.Budget+1)
			if alone.cost <= c.Budget && (alone.cost <= w.ceiling || c.leastFor(demands) <= float64(w.ceiling)) {
				options = append(options, option{demands, alone.cost, w.ceiling})
			}
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.alone, b.alone) })
	return options
}

func (w way) at(venue string) []demand {
	demands := slices.Clone(w.demands)
	for i := range demands {
		demands[i].venue = venue
	}
	return demands
}

func (c *coverer) venues(w way) (venues []string) {
	if !w.together {
		return []string{""}
	}
	for _, s := range c.supplies {
		if fills(c.needs[s.index], w.demands[0].need) && !slices.Contains(venues, s.Venue) {
			venues = append(venues, s.Venue)
		}
	}
	return venues
}

// tryEach tries all combinations of options, and reports whether it got through in a number of steps.
func (c *chooser) tryEach(steps int) bool {
	if len(c.goals) == 1 {
		steps = math.MaxInt / 2 // its options are all that there is to try
	}
	c.work = 0
	c.extend(nil, 0, c.goals, steps)
	return c.work <= steps
}

// extend adds one of the open goals to the count that the demands already meet. Past its steps, it goes on for as many
// again only where it has no answer yet.
func (c *chooser) extend(demands []demand, count int, open [][]option, steps int) {
	for i, options := range open {
		for _, o := range options {
			// More goals never cost less, so nothing at or above this cost can improve an entry.
			below := min(c.best[count+len(open)-i].cost, c.Budget+1)
			if o.alone >= below || c.work > steps && c.best[count+1].cost < impossible {
				break
			}
			more := slices.Concat(demands, o.demands)
			if found := c.cover(more, below); found.cost < below {
				c.consider(found, count+1)
				c.extend(more, count+1, open[i+1:], steps)
			}
			if c.work > 2*steps {
				return
			}
		}
	}
}

// consider keeps a choice if it is the cheapest for its number of goals, and within their maximum prices.
func (c *chooser) consider(found choice, count int) {
	switch {
	case found.cost > c.Budget || found.cost >= c.best[count].cost:
	case c.allows(found.purchases, count):
		c.best[count] = found
	default:
		c.refused = true
	}
}
