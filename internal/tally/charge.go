package tally

import (
	"math"
	"math/bits"
	"slices"

	"github.com/agora/agora/internal/allot"
)

// OverCeiling returns the ways whose ceilings an offer would pass, or nil.
func (t *Tally) OverCeiling(offer Purchase) []WayAt {
	if len(t.goals.Ceilings) == 0 {
		return nil
	}
	h := t.holdings(&t.work, offer)
	return h.share(h.linkedTo()).passed
}

// Payment is money that went to one way, or to several that one total does not tell apart.
type Payment struct {
	Ways  []WayAt
	Total int64
}

// Payments returns what was paid toward the goals. The total of a single line is divided by the units that each uses.
func (t *Tally) Payments() (payments []Payment) {
	h := t.holdings(new(countWork))
	for _, group := range h.linked() {
		met := slices.DeleteFunc(h.share(group).claims, func(c claim) bool { return !c.whole })
		_, uses := h.giveOut(group, met)
		for _, lines := range h.purchasesOf(group) {
			payments = append(payments, h.payments(lines, uses)...)
		}
	}
	return payments
}

func (h *holdings) payments(lines []int, uses [][]use) (payments []Payment) {
	purchase := h.purchases[h.purchase[lines[0]]]
	var ways []WayAt
	var used int64
	for _, line := range lines {
		for _, u := range uses[line] {
			ways, used = appendNew(ways, u.WayAt), used+u.units
		}
	}
	switch {
	case used == 0:
		return []Payment{{[]WayAt{h.Needs[h.fills[lines[0]][0]].WayAt}, purchase.Total}}
	case len(purchase.Lines) > 1:
		return []Payment{{ways, purchase.Total}}
	}
	for _, u := range uses[lines[0]] {
		payments = append(payments, Payment{[]WayAt{u.WayAt}, part(purchase.Total, u.units, used)})
	}
	return payments
}

// purchasesOf returns the lines that a group could use, purchase by purchase.
func (h *holdings) purchasesOf(group []int) (purchases [][]int) {
	var lines []int
	for _, goal := range group {
		lines = append(lines, h.linesOf(goal)...)
	}
	slices.Sort(lines)
	last := -1
	for _, line := range slices.Compact(lines) {
		if h.purchase[line] != last {
			purchases, last = append(purchases, nil), h.purchase[line]
		}
		purchases[len(purchases)-1] = append(purchases[len(purchases)-1], line)
	}
	return purchases
}

// part returns total × units ÷ all, rounded down. The product may not fit 64 bits.
func part(total, units, all int64) int64 {
	high, low := bits.Mul64(uint64(total), uint64(units))
	quotient, _ := bits.Div64(high, low, uint64(all))
	return int64(quotient)
}

func appendNew(ways []WayAt, at WayAt) []WayAt {
	if slices.Contains(ways, at) {
		return ways
	}
	return append(ways, at)
}

// accounts holds what is left under each ceiling.
type accounts struct {
	*Goals
	left []int64
}

func (a accounts) room(at WayAt) int64 {
	room := int64(math.MaxInt64)
	for _, c := range a.way(at).Ceilings {
		room = min(room, a.left[c])
	}
	return room
}

// debit reports whether the amount fits.
func (a accounts) debit(at WayAt, amount int64) bool {
	for _, c := range a.way(at).Ceilings {
		a.left[c] -= amount
	}
	return a.room(at) >= 0
}

func (g *Goals) unlimited(at WayAt) bool { return len(g.way(at).Ceilings) == 0 }

// charge puts the total of each purchase on the ways that its goods go to, and returns those that it does not fit.
//
// The units of a line with a known total all cost the same, so each way bears its own. Surplus units fall on any of
// them. Where nobody can say what one line among several costs, their total falls wholly on the ways with a ceiling.
func (h *holdings) charge(group []int, uses [][]use) []WayAt {
	a := accounts{h.Goals, slices.Clone(h.Ceilings)}
	var shared []Payment
	for _, bill := range h.billsOf(group, uses) {
		rest := Payment{Total: bill.total}
		for _, line := range bill.lines {
			for _, at := range h.bearers(line, uses[line]) {
				rest.Ways = appendNew(rest.Ways, at)
			}
		}
		if bill.single {
			for _, u := range uses[bill.lines[0]] {
				own := part(bill.total, u.units, h.units[bill.lines[0]])
				if !a.debit(u.WayAt, own) {
					return []WayAt{u.WayAt}
				}
				rest.Total -= own
			}
			if slices.ContainsFunc(rest.Ways, h.unlimited) {
				continue
			}
		}
		rest.Ways = slices.DeleteFunc(rest.Ways, h.unlimited)
		if len(rest.Ways) > 0 && rest.Total > 0 {
			shared = append(shared, rest)
		}
	}
	return a.spread(shared)
}

// bill is a total that is paid for some lines. It is single if it is known to be that of one line.
type bill struct {
	lines  []int
	total  int64
	single bool
}

// billsOf returns a bill for each purchase, or for each line of an itemized one. Shipping, and the lines that no goal
// bears, are then shared among the others by their totals.
func (h *holdings) billsOf(group []int, uses [][]use) (bills []bill) {
	for _, lines := range h.purchasesOf(group) {
		purchase := h.purchases[h.purchase[lines[0]]]
		if !purchase.Itemized {
			bills = append(bills, bill{lines, purchase.Total, len(purchase.Lines) == 1})
			continue
		}
		lines = slices.DeleteFunc(lines, func(line int) bool { return len(h.bearers(line, uses[line])) == 0 })
		weights := make([]int64, len(lines))
		for i, line := range lines {
			weights[i] = h.totals[line]
		}
		for i, total := range allot.Share(purchase.Total, weights) {
			bills = append(bills, bill{lines[i : i+1], total, true})
		}
	}
	return bills
}

// bearers returns the ways that use a line. One that nobody uses was still bought toward the ways that could, unless
// one of those has no ceiling.
func (h *holdings) bearers(line int, uses []use) (ways []WayAt) {
	for _, u := range uses {
		ways = append(ways, u.WayAt)
	}
	if len(ways) > 0 {
		return ways
	}
	for _, need := range h.fills[line] {
		ways = append(ways, h.Needs[need].WayAt)
	}
	if slices.ContainsFunc(ways, h.unlimited) {
		return nil
	}
	return ways
}

// spread divides each payment among its ways, as a flow of money into the room under their ceilings.
func (a accounts) spread(payments []Payment) (passed []WayAt) {
	position := map[WayAt]int{}
	var rooms []int64
	targets := make([][]int, len(payments))
	for i, payment := range payments {
		for _, at := range payment.Ways {
			if _, known := position[at]; !known {
				position[at] = len(rooms)
				rooms = append(rooms, a.room(at))
			}
			targets[i] = append(targets[i], position[at])
		}
	}
	plan := allot.New(rooms)
	for i, payment := range payments {
		if plan.Add(payment.Total, targets[i]) < payment.Total {
			return payment.Ways
		}
	}
	// Ways of one goal may have filled the same room twice.
	for i, payment := range payments {
		for slot, amount := range plan.Given(i) {
			if at := payment.Ways[slot]; !a.debit(at, amount) {
				return []WayAt{at}
			}
		}
	}
	return nil
}
