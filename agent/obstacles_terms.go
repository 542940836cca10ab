package agent

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/basket"
)

// term is something in sellers' terms that may stand in the way of a goal.
type term struct {
	lift func(*basket.Source)
	// name words it for a source, and returns "" if that has no such term.
	name func(from origin) string
}

var (
	shippingTerm = term{
		lift: func(s *basket.Source) { s.Fee = 0 },
		name: func(from origin) string {
			if from.seller.tariff.Fee().Minor()+from.seller.unlistedFee == 0 {
				return ""
			}
			return "shipping from " + from.seller.name
		},
	}
	minTotalTerm = term{
		lift: func(s *basket.Source) { s.MinTotal = 0 },
		name: func(from origin) string {
			tariff := from.seller.tariff
			if tariff.MinTotal == nil {
				return ""
			}
			return fmt.Sprintf("the minimum total of %s %s at %s", tariff.MinTotal, tariff.Own, from.seller.name)
		},
	}
	minOrderTerm = term{
		lift: func(s *basket.Source) { s.MinLots = 1 },
		name: func(from origin) string {
			if from.line == nil || from.line.MinOrder <= from.line.Quantity {
				return ""
			}
			return fmt.Sprintf("the minimum order of %d at %s", from.line.MinOrder, from.seller.name)
		},
	}
)

// termCauses names the times of delivery, and the fewest terms, without which a goal could be met. best is the
// cheapest way to meet it as things are.
func (d diagnosis) termCauses(goal agora.Goal, best way, usable func(origin) bool) (causes []string) {
	if !d.landed {
		return nil
	}
	needs := needsOf(goal)
	s := d.known.without(func(i int) bool {
		from := d.known.origins[i]
		return from.seller != nil && !usable(from) || !wantsAny(needs, d.known.sources[i].Lot)
	})
	if terms := d.blockingTerms(s, goal); terms != "" {
		causes = append(causes, d.blockedBy(terms, s, goal, best))
	}
	late := d.cheapestFrom(s, deliveredBy(goal, time.Time{}), d.Mandate.Deadline)
	switch {
	case !late.found || best.found && !d.affords(late):
	case best.found && len(causes) == 0:
		causes = append(causes, d.tooDear(best), "what is cheaper arrives "+d.lateness(goal))
	case best.found:
		causes = append(causes, "what is cheaper arrives "+d.lateness(goal))
	case !d.cheapestFrom(s, withoutMaxPrice(goal), d.Mandate.Deadline).found:
		at := d.earliestDelivery(s, goal).In(d.Rules.Zone)
		causes = append(causes, fmt.Sprintf("the earliest delivery is on %s, %s", Day(at), d.lateness(goal)))
	}
	return causes
}

// blockingTerms lifts one term, then two, and then all three. It returns "" if the goal is still out of reach.
func (d diagnosis) blockingTerms(s supplies, goal agora.Goal) string {
	for _, terms := range [][]term{
		{shippingTerm}, {minTotalTerm}, {minOrderTerm},
		{shippingTerm, minTotalTerm}, {shippingTerm, minOrderTerm}, {minTotalTerm, minOrderTerm},
		{shippingTerm, minTotalTerm, minOrderTerm},
	} {
		lifted := supplies{slices.Clone(s.sources), s.origins}
		for i := range lifted.sources {
			for _, t := range terms {
				t.lift(&lifted.sources[i])
			}
		}
		if w := d.cheapestFrom(lifted, goal, d.Mandate.Deadline); d.affords(w) {
			return nameTerms(terms, w.from)
		}
	}
	return ""
}

func nameTerms(terms []term, origins []origin) string {
	var names []string
	for _, t := range terms {
		for _, from := range origins {
			if name := t.name(from); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return strings.Join(names, " and ")
}

func (d diagnosis) blockedBy(terms string, s supplies, goal agora.Goal, best way) string {
	if best.found {
		return fmt.Sprintf("with %s, the cheapest order, %s, is over the budget, which has %s left",
			terms, best.cost, d.left)
	}
	if w := d.cheapestFrom(s, withoutMaxPrice(goal), d.Mandate.Deadline); w.found {
		return fmt.Sprintf("with %s, the cheapest order, %s, is more than its maxPrice allows", terms, w.cost)
	}
	return "an order for it would be below " + terms
}

// deliveredBy returns a goal with another deliverBy in place of all that it has.
func deliveredBy(goal agora.Goal, by time.Time) agora.Goal {
	goal.DeliverBy, goal.AnyOf, goal.AllOf = by, slices.Clone(goal.AnyOf), slices.Clone(goal.AllOf)
	for _, parts := range [][]agora.Goal{goal.AnyOf, goal.AllOf} {
		for i := range parts {
			parts[i] = deliveredBy(parts[i], by)
		}
	}
	return goal
}

// earliestDelivery returns the first time by which a goal could be met, if it can be at all.
func (d diagnosis) earliestDelivery(s supplies, goal agora.Goal) time.Time {
	times := []time.Time{d.Now}
	for _, source := range s.sources {
		times = append(times, cmp.Or(source.Arrives, d.Now))
		for _, ordered := range append([]time.Time{d.Now}, source.Restocks...) {
			times = append(times, ordered.Add(source.LeadTime))
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	times = slices.CompactFunc(times, time.Time.Equal)
	first := sort.Search(len(times)-1, func(i int) bool {
		return d.cheapestFrom(s, deliveredBy(goal, times[i]), d.Mandate.Deadline).found
	})
	return times[first]
}

// anyCounts reports whether any goods that bear the name of a need also count toward it.
func (d diagnosis) anyCounts(needs []agora.Need) bool {
	items := slices.Concat(d.lost...)
	for _, source := range d.known.sources {
		items = append(items, source.Lot...)
	}
	return slices.ContainsFunc(items, func(item agora.Item) bool {
		return slices.ContainsFunc(needs, func(need agora.Need) bool { return need.Takes(item, need.SellerTags) })
	})
}
