package basket

import (
	"math/big"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/allot"
	"github.com/agora/agora/internal/measure"
)

// These keep sums of portions, and their products with a stock, within an int64.
const wholePortionBits, dividedPortionBits = 52, 31

// wants is a landed problem's needs, numbered as agora.Tally numbers them, and the goods that can fill them.
type wants struct {
	needs  []agora.Need
	goalOf []int
	// amounts holds each need's units or, for an amount such as 2.5 kg, its portions.
	amounts []int64
	// goods is by source.
	goods [][]good
	// rough says that sizes were rounded, or that a pack was kept whole where goals could divide it.
	rough bool
}

// good is an item of a source's lot.
type good struct {
	source, item int
	takers       []int
	// portions is the content of a unit, if an amount can take it. divisible says that needs may share a unit.
	portions  int64
	divisible bool
}

func (p *Problem) wants(index *agora.Tally) *wants {
	w := &wants{goods: make([][]good, len(p.Sources))}
	for g, goal := range p.Goals {
		for _, way := range goal.Ways() {
			for _, need := range way.Needs {
				w.needs, w.goalOf = append(w.needs, need), append(w.goalOf, g)
				w.amounts = append(w.amounts, need.Quantity)
			}
		}
	}
	fromFor := make([][]*good, len(w.needs))
	for s, source := range p.Sources {
		for i, item := range source.Lot {
			if takers := index.Takers(item, source.Tags); len(takers) > 0 {
				w.goods[s] = append(w.goods[s], good{source: s, item: i, takers: takers})
			}
		}
		for i := range w.goods[s] {
			for _, need := range w.goods[s][i].takers {
				if w.isAmount(need) {
					fromFor[need] = append(fromFor[need], &w.goods[s][i])
				}
			}
		}
	}
	for _, needs := range allot.Groups(len(w.needs), func(need int) []*good { return fromFor[need] }) {
		var goods []*good
		for _, need := range needs {
			goods = append(goods, fromFor[need]...)
		}
		if len(goods) > 0 {
			w.measureOut(p, needs, goods)
		}
	}
	return w
}

func (w *wants) isAmount(need int) bool { return w.needs[need].Amount != "" }

// measureOut counts some amounts, and the sizes of the goods that they share, in the largest portion that divides all.
// Where that gives too many, sizes are rounded down and amounts up.
func (w *wants) measureOut(p *Problem, needs []int, goods []*good) {
	var measures []measure.Measure
	for _, need := range needs {
		measures = append(measures, measure.Of(w.needs[need].Amount))
	}
	for _, g := range goods {
		measures = append(measures, measure.Of(p.Sources[g.source].Lot[g.item].Size))
	}
	multiples := measure.Multiples(measures)
	bits := slices.MaxFunc(multiples, (*big.Int).Cmp).BitLen()
	coarser := uint(max(bits-wholePortionBits, 0))
	w.rough = w.rough || coarser > 0
	for i, need := range needs {
		below := new(big.Int).Sub(multiples[i], big.NewInt(1))
		w.amounts[need] = below.Rsh(below, coarser).Int64() + 1
	}
	for i, g := range goods {
		g.portions = new(big.Int).Rsh(multiples[len(needs)+i], coarser).Int64()
		counted := len(slices.DeleteFunc(slices.Clone(g.takers), w.isAmount))
		shared := len(g.takers)-counted > 1
		g.divisible = shared && counted == 0 && g.portions > 0 && g.portions < 1<<dividedPortionBits
		w.rough = w.rough || shared && !g.divisible
	}
}

// pieces returns the parts of a unit that can go to different needs.
func (g good) pieces() int64 {
	if g.divisible {
		return g.portions
	}
	return 1
}

// yield returns how much of a need one piece of a good is.
func (w *wants) yield(g good, need int) int64 {
	if w.isAmount(need) && !g.divisible {
		return g.portions
	}
	return 1
}
