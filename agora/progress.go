package agora

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/internal/tally"
)

// Progress returns which goals the receipts meet. Each unit counts toward one
// goal only, shared out so that the most goals are met.
func Progress(goals []Goal, receipts []Receipt) []bool { return NewTally(goals, receipts).Count().Met }

// CountMet returns the number of goals that Progress found met.
func CountMet(met []bool) (count int) {
	for _, isMet := range met {
		if isMet {
			count++
		}
	}
	return count
}

// Serves reports whether buying an offer would bring an open goal closer.
func Serves(offer Offer, goals []Goal, receipts []Receipt) bool {
	return NewTally(goals, receipts).Serves(offer)
}

// Tally holds receipts against goals, and answers many questions about them for the cost of reading their names once.
// It is not safe for concurrent use.
type Tally struct {
	index  *goalIndex
	counts *tally.Tally
}

// NewTally returns the tally of the receipts.
func NewTally(goals []Goal, receipts []Receipt) *Tally {
	return (&Tally{index: newGoalIndex(goals)}).Of(receipts)
}

// Of returns the tally of other receipts against the same goals.
func (t *Tally) Of(receipts []Receipt) *Tally {
	purchases := make([]tally.Purchase, len(receipts))
	for i, r := range receipts {
		purchases[i] = t.index.purchase(r)
	}
	return &Tally{t.index, tally.New(&t.index.Goals, purchases)}
}

func (t *Tally) offered(o Offer) tally.Purchase {
	return t.index.purchase(o.Receipt(time.Time{}))
}

// Takers returns the needs that an item from a seller with certain tags can fill. Needs are numbered from 0 in the
// order of the goals, of their Ways, and of those ways' Needs. Whether it arrives in time is left to [Need.InTime].
func (t *Tally) Takers(item Item, sellerTags []string) []int { return t.index.takers(item, sellerTags) }

// GoalCount is what receipts have achieved.
type GoalCount struct {
	// Met says for each goal whether the receipts meet it. It never says so wrongly.
	Met []bool
	// Exact is false if the search was too large to prove that no more goals are met.
	Exact bool
	// WithinCeilings says that no goal has cost more than its MaxPrice.
	WithinCeilings bool
}

// Count shares out the goods so that the most goals are met.
func (t *Tally) Count() GoalCount { return GoalCount(t.counts.Count()) }

// Serves reports whether buying an offer would bring an open goal closer, at whatever price.
func (t *Tally) Serves(offer Offer) bool { return t.counts.Serves(t.offered(offer)) }

// CheckNeeded refuses an offer with a line that serves no open goal, or that exceeds the need by a whole lot or more.
// lots holds each line's [Ware.Step]. Without them, each line counts as one lot.
func (t *Tally) CheckNeeded(offer Offer, lots []int64) error {
	purchase, lots := t.offered(offer), lotsOf(offer, lots)
	line, found := t.counts.Excess(purchase, lots)
	if !found {
		return nil
	}
	item, lot := offer.Items[line], lots[line]
	needed := t.counts.Needed(purchase, line)
	enough := item
	enough.Quantity = (needed + lot - 1) / lot * lot
	switch {
	case needed > 0 && enough.Quantity < item.Quantity:
		return Errorf(CodeOutsideMandate, "the offer %s has %s, and the open goals need only %d: ask for %s instead",
			offer.ID, item, needed, ListItems(slices.Replace(slices.Clone(offer.Items), line, line+1, enough)))
	case len(offer.Items) > 1:
		return Errorf(CodeOutsideMandate, "the offer %s has %s, which serves no open goal: ask for %s instead",
			offer.ID, item, ListItems(slices.Delete(slices.Clone(offer.Items), line, line+1)))
	}
	return Errorf(CodeOutsideMandate, "the offer %s (%s) serves no open goal: ask for an item that an open goal names",
		offer.ID, item)
}

// Exceeds reports whether CheckNeeded refuses an offer, without the cost of saying why.
func (t *Tally) Exceeds(offer Offer, lots []int64) bool {
	_, found := t.counts.Excess(t.offered(offer), lotsOf(offer, lots))
	return found
}

func lotsOf(offer Offer, known []int64) (lots []int64) {
	if len(known) == len(offer.Items) {
		return known
	}
	for _, item := range offer.Items {
		lots = append(lots, item.Quantity)
	}
	return lots
}

// CheckDelivery refuses an offer with a line that an open goal asks for, but that arrives too late for every goal.
func (t *Tally) CheckDelivery(offer Offer) error {
	if !slices.ContainsFunc(t.index.needs, func(n Need) bool { return !n.InTime(offer.DeliveryAt) }) {
		return nil
	}
	isMet := func(n int) bool { return t.counts.IsMet(t.index.Needs[n].Goal) }
	for i, item := range offer.Items {
		open := slices.DeleteFunc(t.Takers(item, offer.SellerTags), isMet)
		inTime := func(n int) bool { return t.index.needs[n].InTime(offer.DeliveryAt) }
		if len(open) > 0 && !slices.ContainsFunc(open, inTime) && !t.freesGoods(offer, i) {
			need := t.index.needs[open[0]]
			return Errorf(CodeOutsideMandate,
				"the offer %s arrives on %s, and %s must be delivered by %s: find a faster seller",
				offer.ID, deadlineText(offer.DeliveryAt.In(need.DeliverBy.Location())),
				need, deadlineText(need.DeliverBy))
		}
	}
	return nil
}

// freesGoods reports whether a line of an offer can serve a goal that is met, so that faster goods are left for
// another.
func (t *Tally) freesGoods(offer Offer, line int) bool {
	offer.Items = offer.Items[line : line+1]
	return t.Serves(offer)
}

// CheckCeilings refuses an offer with which a goal would cost more than its MaxPrice. The error names that goal.
func (t *Tally) CheckCeilings(offer Offer) error {
	const mostNamed = 3
	if len(t.index.Ceilings) == 0 {
		return nil
	}
	passed := t.counts.OverCeiling(t.offered(offer))
	if passed == nil {
		return nil
	}
	var goals []string
	for _, at := range passed[:min(len(passed), mostNamed)] {
		goals = append(goals, fmt.Sprintf("%q", t.index.goals[at.Goal].String()))
	}
	advice := "haggle, or find a cheaper offer"
	if len(offer.Items) > 1 && offer.Items[0].Total == nil {
		advice = "its whole total counts, so haggle, or ask for its items one by one"
	}
	return Errorf(CodeOverCeiling, "with the offer %s for %s, more than the maxPrice would be paid toward %s: %s",
		offer.ID, offer.Total, strings.Join(slices.Compact(goals), " and "), advice)
}

// Payment is money that was paid toward one goal, or toward several that one total does not tell apart.
type Payment struct {
	// Goals holds their positions, and Ways the position of the way that each took.
	Goals, Ways []int
	// Minor is the amount in minor units.
	Minor int64
}

// Payments returns what the receipts paid toward the goals.
func (t *Tally) Payments() (payments []Payment) {
	for _, paid := range t.counts.Payments() {
		payment := Payment{Minor: paid.Total}
		for _, at := range paid.Ways {
			payment.Goals, payment.Ways = append(payment.Goals, at.Goal), append(payment.Ways, at.Way)
		}
		payments = append(payments, payment)
	}
	return payments
}
