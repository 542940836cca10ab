package ilp

import (
	"math"
	"math/rand/v2"
	"testing"
)

// costOf returns what whole values cost, or the largest number if they break a constraint.
func costOf(p *Program, values []int64) (cost int64) {
	for _, c := range p.constraints {
		var sum float64
		for _, term := range c.terms {
			sum += term.Factor * float64(values[term.Var])
		}
		if sum > c.limit {
			return math.MaxInt64
		}
	}
	for v, value := range values {
		cost += value * int64(p.variables[v].cost)
	}
	return cost
}

func leastByBruteForce(p *Program, values []int64, cost func([]int64) int64) int64 {
	if len(values) == len(p.variables) {
		return cost(values)
	}
	least := int64(math.MaxInt64)
	for value := range int64(p.variables[len(values)].most) + 1 {
		least = min(least, leastByBruteForce(p, append(values, value), cost))
	}
	return least
}

func randomProgram(r *rand.Rand) *Program {
	p := new(Program)
	for range 1 + r.IntN(5) {
		p.Whole(r.Int64N(4), float64(r.IntN(21)-10))
	}
	for range r.IntN(5) {
		var terms []Term
		for v := range p.variables {
			terms = append(terms, Term{v, float64(r.IntN(13) - 6)})
		}
		p.AtMost(r.Int64N(16)-5, terms...)
	}
	return p
}

func TestMinimizeAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(3000) {
		p := randomProgram(rand.New(rand.NewPCG(seed, 0)))
		// Every other judge knows of a rule that the program lacks.
		cost := func(values []int64) int64 {
			if seed%2 == 1 && values[0]%2 == 0 {
				return math.MaxInt64
			}
			return costOf(p, values)
		}
		best := int64(math.MaxInt64)
		proved := p.Minimize(best, new(1_000_000), func(values []int64) int64 {
			best = min(best, cost(values))
			return best
		})
		if want := leastByBruteForce(p, nil, cost); best != want || !proved {
			t.Fatalf("seed %d: %d (proved: %v), want %d", seed, best, proved, want)
		}
	}
}

func TestASearchThatIsCutShortProvesNothing(t *testing.T) {
	// No sum of twos is 41, and the relaxation cannot see that.
	p := new(Program)
	var sum, negated []Term
	for range 41 {
		v := p.Whole(1, 1)
		sum, negated = append(sum, Term{v, 2}), append(negated, Term{v, -2})
	}
	p.AtMost(41, sum...)
	p.AtMost(-41, negated...)
	if p.Minimize(100, new(100_000), func([]int64) int64 { return 100 }) {
		t.Error("the search claims a proof")
	}
}
