package allot

import (
	"encoding/binary"
	"slices"

	"github.com/agora/agora/internal/ilp"
)

// Model is the choice among goals' options as an integer program. Its caller adds what limits the draws on each stock.
//
// Equal goals share their variables, so that no search tells them apart. The relaxation is a flow from goals to stocks.
type Model struct {
	ilp.Program
	// Met sums to the number of goals met, and Drawn to the units taken from each stock.
	Met   []ilp.Term
	Drawn [][]ilp.Term

	goals int
	kinds []kind
	pools []*pool
}

// kind is equal goals, with a variable for each option that counts those who take it.
type kind struct{ members, takers []int }

// pool is the demands that draw on the same stocks.
type pool struct {
	from    []int
	demands []ilp.Term
	most    int64 // units, if every goal drew on it
}

// NewModel returns a model in which each goal that is met has a cost. Stocks are the most that there can be of each.
func NewModel(stocks []int64, goals [][]Option, cost float64) *Model {
	m := &Model{Drawn: make([][]ilp.Term, len(stocks)), goals: len(goals)}
	pools := map[string]*pool{}
	for _, members := range Groups(len(goals), func(goal int) []string { return []string{signature(goals[goal])} }) {
		k, count := kind{members: members}, int64(len(members))
		var taken []ilp.Term
		for _, option := range goals[members[0]] {
			takers := m.Whole(count, cost)
			k.takers, taken = append(k.takers, takers), append(taken, ilp.Term{Var: takers, Factor: 1})
			for _, demand := range option {
				p := m.poolFor(demand.From, pools)
				p.demands = append(p.demands, ilp.Term{Var: takers, Factor: float64(demand.Units)})
				p.most += count * demand.Units
			}
		}
		if len(taken) > 1 {
			m.AtMost(count, taken...)
		}
		m.kinds, m.Met = append(m.kinds, k), append(m.Met, taken...)
	}
	for _, p := range m.pools {
		m.connect(p, stocks)
		m.roundDown(p, stocks)
	}
	return m
}

func signature(options []Option) string {
	var key []byte
	for _, option := range options {
		key = binary.AppendUvarint(key, uint64(len(option)))
		for _, demand := range option {
			key = appendStocks(binary.AppendVarint(key, demand.Units), demand.From)
		}
	}
	return string(key)
}

func appendStocks(key []byte, stocks []int) []byte {
	key = binary.AppendUvarint(key, uint64(len(stocks)))
	for _, stock := range stocks {
		key = binary.AppendVarint(key, int64(stock))
	}
	return key
}

func (m *Model) poolFor(from []int, known map[string]*pool) *pool {
	key := string(appendStocks(nil, from))
	if known[key] == nil {
		known[key] = &pool{from: from}
		m.pools = append(m.pools, known[key])
	}
	return known[key]
}

// connect lets a pool's demands flow to its stocks.
func (m *Model) connect(p *pool, stocks []int64) {
	if len(p.from) == 1 {
		m.Drawn[p.from[0]] = append(m.Drawn[p.from[0]], p.demands...)
		return
	}
	balance := slices.Clone(p.demands)
	for _, stock := range p.from {
		flow := m.Real(min(stocks[stock], p.most))
		m.Drawn[stock] = append(m.Drawn[stock], ilp.Term{Var: flow, Factor: 1})
		balance = append(balance, ilp.Term{Var: flow, Factor: -1})
	}
	m.AtMost(0, balance...)
}

// roundDown tells the relaxation that seven units make only three pairs. It counts all demands that have nowhere to go
// but the pool's stocks, in portions of their greatest common divisor.
func (m *Model) roundDown(p *pool, stocks []int64) {
	var confined []ilp.Term
	for _, other := range m.pools {
		if !slices.ContainsFunc(other.from, func(stock int) bool { return !slices.Contains(p.from, stock) }) {
			confined = append(confined, other.demands...)
		}
	}
	var units, portion int64
	for _, stock := range p.from {
		units += stocks[stock]
	}
	for _, demand := range confined {
		portion = gcd(portion, int64(demand.Factor))
	}
	if portion > 1 && units%portion != 0 {
		m.AtMost(units-units%portion, confined...)
	}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Chosen returns each goal's option in a solution. Of equal goals, the first ones are met.
func (m *Model) Chosen(values []int64) []int {
	chosen := slices.Repeat([]int{Unmet}, m.goals)
	for _, k := range m.kinds {
		members := k.members
		for option, takers := range k.takers {
			count := min(max(int(values[takers]), 0), len(members))
			for _, goal := range members[:count] {
				chosen[goal] = option
			}
			members = members[count:]
		}
	}
	return chosen
}
