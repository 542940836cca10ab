package ilp

import "math"

// Products are wrapped in float64(), which keeps a compiler from fusing them with a sum. Results would otherwise differ
// between processors.

const (
	// tolerance is the least excess, and the least pivot, that is not taken for rounding.
	tolerance = 1e-9
	// noise is what is left of an entry that should have cancelled.
	noise = 1e-13
	// nudge is the most that all costs together are shifted, to break the ties on which the method would circle.
	nudge = 0.02
)

// tableau is the state of the dual simplex method for bounded variables. Its reduced costs stay optimal whatever the
// bounds are, so one tableau serves a whole search. Its columns are the variables, scaled to range from 0 to 1, and
// then a slack for each constraint.
type tableau struct {
	*Program
	work *int
	// lower and upper are the variables' bounds in the branch being explored, without scaling.
	lower, upper []float64

	rows     [][]float64
	rowScale []float64
	basic    []int // by row
	// These are by column.
	isBasic        []bool
	value, reduced []float64

	nonzero []int // the pivot row's columns, kept to save allocations
}

func newTableau(p *Program, work *int) *tableau {
	variables, columns := len(p.variables), len(p.variables)+len(p.constraints)
	t := &tableau{
		Program: p, work: work, lower: make([]float64, variables), upper: make([]float64, variables),
		isBasic: make([]bool, columns), value: make([]float64, columns), reduced: make([]float64, columns),
	}
	for i, c := range p.constraints {
		row, scale := make([]float64, columns), 1.0
		for _, term := range c.terms {
			scale = max(scale, math.Abs(term.Factor)*t.scale(term.Var))
		}
		for _, term := range c.terms {
			row[term.Var] += term.Factor * t.scale(term.Var) / scale
		}
		slack := variables + i
		row[slack], t.isBasic[slack], t.value[slack] = 1, true, c.limit/scale
		t.rows, t.rowScale, t.basic = append(t.rows, row), append(t.rowScale, scale), append(t.basic, slack)
	}
	for v, declared := range p.variables {
		_, scatter := math.Modf(float64(float64(v) * math.Phi))
		t.reduced[v] = float64(declared.cost*t.scale(v)) + nudge*(1+scatter)/float64(2*variables)
		t.confine(v, 0, declared.most)
	}
	return t
}

func (t *tableau) scale(v int) float64 { return max(t.variables[v].most, 1) }

func (t *tableau) valueOf(v int) float64 { return float64(t.value[v] * t.scale(v)) }

func (t *tableau) bounds(column int) (lower, upper float64) {
	if column >= len(t.variables) {
		return 0, math.Inf(1)
	}
	return t.lower[column] / t.scale(column), t.upper[column] / t.scale(column)
}

// confine sets a variable's bounds. One that is not basic goes to the bound that its reduced cost favours.
func (t *tableau) confine(v int, lower, upper float64) {
	t.lower[v], t.upper[v] = lower, upper
	if t.isBasic[v] {
		return
	}
	target, top := t.bounds(v)
	if t.reduced[v] < 0 {
		target = top
	}
	t.shift(v, target-t.value[v])
	t.value[v] = target
}

// shift moves a column that is not basic, and the basic ones with it.
func (t *tableau) shift(column int, by float64) {
	if by == 0 {
		return
	}
	t.value[column] += by
	for i, row := range t.rows {
		t.value[t.basic[i]] -= float64(row[column] * by)
	}
}

// relax solves the program without asking for whole numbers. It returns a cost that no solution is below, which is
// infinite if there is none.
func (t *tableau) relax() (bound float64, solved bool) {
	slacks := len(t.variables)
	for *t.work > 0 {
		i, target, found := t.furthestOut()
		if !found {
			return t.certify(t.reduced[slacks:], 1, 1), true
		}
		direction := math.Copysign(1, target-t.value[t.basic[i]])
		column, found := t.entering(t.rows[i], direction)
		if found {
			t.pivot(i, column, target)
			continue
		}
		if t.certify(t.rows[i][slacks:], direction, 0) > 0 {
			return math.Inf(1), true
		}
		break
	}
	return t.certify(t.reduced[slacks:], 1, 1), false
}

// furthestOut returns the row whose basic column is furthest outside its bounds, and the bound that it has crossed.
func (t *tableau) furthestOut() (row int, target float64, found bool) {
	furthest := tolerance
	for i, column := range t.basic {
		lower, upper := t.bounds(column)
		nearest := min(max(t.value[column], lower), upper)
		if distance := math.Abs(nearest - t.value[column]); distance > furthest {
			row, target, furthest, found = i, nearest, distance, true
		}
	}
	return row, target, found
}

// entering returns the column that moves a row's basic column in a direction at the least cost.
func (t *tableau) entering(row []float64, direction float64) (chosen int, found bool) {
	least := math.Inf(1)
	for column, entry := range row {
		if math.Abs(entry) <= tolerance || t.isBasic[column] {
			continue
		}
		lower, upper := t.bounds(column)
		rises := entry*direction < 0
		if rises && t.value[column] >= upper || !rises && t.value[column] <= lower {
			continue
		}
		if ratio := math.Abs(t.reduced[column] / entry); ratio < least {
			chosen, least, found = column, ratio, true
		}
	}
	return chosen, found
}

// pivot makes a column the basic one of a row. The one that it replaces stays at the target.
func (t *tableau) pivot(i, column int, target float64) {
	row, leaving := t.rows[i], t.basic[i]
	entry := row[column]
	t.shift(column, (t.value[leaving]-target)/entry)
	t.value[leaving], t.isBasic[leaving] = target, false
	t.basic[i], t.isBasic[column] = column, true

	t.nonzero = t.nonzero[:0]
	for c := range row {
		if math.Abs(row[c]) > noise {
			row[c] /= entry
			t.nonzero = append(t.nonzero, c)
		} else {
			row[c] = 0
		}
	}
	for _, other := range t.rows[:i] {
		t.eliminate(other, row, column)
	}
	for _, other := range t.rows[i+1:] {
		t.eliminate(other, row, column)
	}
	t.eliminate(t.reduced, row, column)
	*t.work -= 2*len(row) + 8*len(t.rows)
}

func (t *tableau) eliminate(other, row []float64, column int) {
	factor := other[column]
	if math.Abs(factor) > noise {
		for _, c := range t.nonzero {
			other[c] -= float64(factor * row[c])
		}
		*t.work -= len(t.nonzero)
	}
	other[column] = 0
}

// certify adds multiples of the constraints to the cost, and returns the least that this sum can be within the bounds.
// For any multiples that are not negative, no solution costs less. If the cost has no weight, a result above zero
// proves that there is no solution.
func (t *tableau) certify(multiples []float64, sign, costWeight float64) (bound float64) {
	var magnitude float64
	costs := make([]float64, len(t.variables))
	for v, declared := range t.variables {
		costs[v] = float64(declared.cost * costWeight)
	}
	for i, c := range t.constraints {
		multiple := sign * multiples[i] / t.rowScale[i]
		if multiple <= 0 {
			continue
		}
		bound -= float64(multiple * c.limit)
		magnitude += math.Abs(multiple * c.limit)
		for _, term := range c.terms {
			costs[term.Var] += float64(multiple * term.Factor)
			magnitude += math.Abs(multiple * term.Factor * t.upper[term.Var])
		}
		*t.work -= 4 * len(c.terms)
	}
	for v, cost := range costs {
		bound += min(float64(cost*t.lower[v]), float64(cost*t.upper[v]))
	}
	*t.work -= 16 * len(t.value)
	return bound - float64(magnitude*noise)
}
