// Package ilp solves small integer linear programs by branch and bound.
//
// The relaxations are solved in floating point, and nothing rests on that being accurate. The caller checks each
// solution in whole numbers, and a branch is given up only on a bound that is worked out again from the program itself.
// Effort is counted in steps, never in time, so the same program always has the same result.
package ilp

import "math"

const (
	// maxCells bounds the tableau, and so the memory, at 32 MB.
	maxCells = 4 << 20
	// nearlyWhole is how far from a whole number a value may be and still be taken for it.
	nearlyWhole = 1e-6
)

// Term is a variable times a factor.
type Term struct {
	Var    int
	Factor float64
}

type variable struct {
	most, cost float64
	whole      bool
	surcharge  func(value int64) float64
}

type constraint struct {
	terms []Term
	limit float64
}

// Program asks for the values of least cost that keep its constraints.
type Program struct {
	variables   []variable
	constraints []constraint
}

// Whole adds a variable for a whole number from 0 to most, with a cost for each unit.
func (p *Program) Whole(most int64, cost float64) int {
	p.variables = append(p.variables, variable{most: float64(most), cost: cost, whole: true})
	return len(p.variables) - 1
}

// Surcharge says what each value of a whole variable costs beyond its cost for each unit. The search can count on a
// surcharge only once it has fixed that variable, so the smaller it is, the sooner the search ends.
func (p *Program) Surcharge(v int, of func(value int64) float64) { p.variables[v].surcharge = of }

// Real adds a variable for any number from 0 to most, which costs nothing.
func (p *Program) Real(most int64) int {
	p.variables = append(p.variables, variable{most: float64(most)})
	return len(p.variables) - 1
}

// AtMost adds the constraint that the sum of the terms does not exceed a limit.
func (p *Program) AtMost(limit int64, terms ...Term) {
	p.constraints = append(p.constraints, constraint{terms, float64(limit)})
}

// Judge checks a solution, and keeps it if it is the best so far. It returns the cost that further solutions must stay
// below. A solution's true cost must be a whole number that is not below its cost in the program.
type Judge func(values []int64) (below int64)

// Minimize shows the judge ever better solutions that cost less than below, and takes its steps off work. It reports
// whether it has proved that no better one exists.
func (p *Program) Minimize(below int64, work *int, judge Judge) (proved bool) {
	cells := len(p.constraints) * (len(p.variables) + len(p.constraints))
	if cells > maxCells || *work <= 0 {
		return false
	}
	*work -= cells
	s := search{tableau: newTableau(p, work), below: below, judge: judge}
	return s.explore()
}

type search struct {
	*tableau
	below int64
	judge Judge
}

// explore searches within the variables' present bounds, and reports whether it got through.
func (s *search) explore() bool {
	bound, solved := s.relax()
	for v, declared := range s.variables {
		if declared.surcharge != nil && s.lower[v] == s.upper[v] {
			bound += declared.surcharge(int64(s.lower[v]))
		}
	}
	if s.rulesOut(bound) {
		return true
	}
	if !solved {
		return false
	}
	if v, found := s.fractional(); found {
		return s.split(v, math.Floor(s.valueOf(v)))
	}
	values := make([]int64, len(s.variables))
	for v := range values {
		values[v] = int64(math.Round(s.valueOf(v)))
	}
	s.below = s.judge(values)
	if s.rulesOut(bound) {
		return true
	}
	// The solution cost more than its bound, or the judge refused it, so the other solutions here must be seen too.
	v, found := s.unfixed(values)
	return !found || s.split(v, max(float64(values[v]-1), s.lower[v]))
}

// unfixed returns a whole variable that can still vary: the one with the largest surcharge, or else the first.
func (s *search) unfixed(values []int64) (chosen int, found bool) {
	var largest float64
	for v, declared := range s.variables {
		if !declared.whole || s.lower[v] == s.upper[v] {
			continue
		}
		var surcharge float64
		if declared.surcharge != nil {
			surcharge = declared.surcharge(values[v])
		}
		if !found || surcharge > largest {
			chosen, largest, found = v, surcharge, true
		}
	}
	return chosen, found
}

// rulesOut allows for rounding: true costs are whole numbers, and bounds are not.
func (s *search) rulesOut(bound float64) bool { return bound > float64(s.below-1)+nearlyWhole }

// fractional returns the whole variable that lacks the least to its next whole number.
func (s *search) fractional() (chosen int, found bool) {
	largest := nearlyWhole
	for v, declared := range s.variables {
		value := min(max(s.valueOf(v), s.lower[v]), s.upper[v])
		part := value - math.Floor(value)
		if declared.whole && part > largest && part < 1-nearlyWhole {
			chosen, largest, found = v, part, true
		}
	}
	return chosen, found
}

// split explores a variable's values above a point, and then the rest.
func (s *search) split(v int, at float64) bool {
	lower, upper := s.lower[v], s.upper[v]
	s.confine(v, at+1, upper)
	above := s.explore()
	s.confine(v, lower, at)
	rest := *s.work > 0 && s.explore()
	s.confine(v, lower, upper)
	return above && rest
}
