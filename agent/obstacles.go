package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/basket"
	"github.com/agora/agora/internal/wording"
)

// obstacles says why each goal is still open once a purchase plan's offers are bought.
// Goals with the same cause share it.
func (b *buyer) obstacles(t purchasePlan) string {
	if !b.allows(agora.ActionBuy) {
		t = purchasePlan{}
	}
	met := agora.Progress(b.Mandate.Goals, b.receiptsAfter(t.offers))
	d := b.diagnosisAfter(t.offers, met)
	d.unsure = t.unsure
	var causes []string
	goals := map[string][]string{}
	for i, goal := range b.Mandate.Goals {
		if met[i] {
			continue
		}
		cause := d.cause(i)
		if b.isDueAtDeadline(goal) {
			goal.DeliverBy = time.Time{} // the buyer has added that itself
		}
		if goals[cause] == nil {
			causes = append(causes, cause)
		}
		goals[cause] = append(goals[cause], goal.String())
	}
	for i, cause := range causes {
		causes[i] = strings.Join(goals[cause], ", ") + ": " + cause
	}
	return wording.Shorten(strings.Join(causes, "; "), agora.MaxText-1)
}

// diagnosis finds what keeps a goal open, by lifting one limit at a time until the goal can be met.
type diagnosis struct {
	*buyer
	// known is all that sellers have listed or offered, less what the buyer is about to take.
	known supplies
	left  agora.Money
	// bought holds the receipts that no met goal has a use for.
	bought []agora.Receipt
	// unsure says that the search for the best basket was cut short.
	unsure bool
}

func (b *buyer) diagnosisAfter(offers []agora.Offer, met []bool) diagnosis {
	d := diagnosis{buyer: b, left: b.remaining()}
	b.trustRefusals()
	receipts, varying := b.receiptsAfter(offers), b.varyingPrices()
	for _, receipt := range receipts[len(b.Receipts):] {
		d.left = d.left.Sub(receipt.Total)
		b.seller(receipt.Seller).sold(receipt)
	}
	for _, seller := range b.sellers {
		d.known.addSeller(seller, b, varying)
	}
	var served []agora.Need
	for i, goal := range b.Mandate.Goals {
		if met[i] {
			served = append(served, needsOf(goal)...)
		}
	}
	d.bought = slices.DeleteFunc(slices.Clone(receipts), func(r agora.Receipt) bool { return wantsAny(served, r.Items) })
	d.known.addOwned(d.bought)
	return d
}

// way is the cheapest way to meet one goal by itself.
type way struct {
	found bool
	cost  agora.Money
	at    time.Time
	from  []origin
}

func (d diagnosis) cheapest(goal agora.Goal, until time.Time, usable func(origin) bool) way {
	s := d.known.without(func(i int) bool { return d.known.origins[i].seller != nil && !usable(d.known.origins[i]) })
	return d.cheapestFrom(s, goal, until)
}

func (d diagnosis) cheapestFrom(s supplies, goal agora.Goal, until time.Time) way {
	unlimited := agora.Budget{Unlimited: true}.Remaining(agora.Money{}).Minor()
	best := basket.Solve(basket.Problem{
		Goals: []agora.Goal{goal}, Sources: s.sources, Budget: unlimited, Now: d.Now, Deadline: until, Receipts: d.bought,
		Landed: d.landed, Strict: d.landed && d.Mandate.Strict,
	})
	w := way{found: len(best.Batches) > 0, cost: d.Rules.Currency.FromMinor(best.Cost)}
	for _, batch := range best.Batches {
		if batch.At.After(w.at) {
			w.at = batch.At
		}
		for _, purchase := range batch.Purchases() {
			w.from = append(w.from, s.origins[purchase.Source])
		}
	}
	return w
}

func (d diagnosis) affords(w way) bool { return w.found && w.cost.Compare(d.left) <= 0 }

func (d diagnosis) cause(nth int) string {
	goal, deadline := d.Mandate.Goals[nth], d.Mandate.Deadline
	answers := func(o origin) bool { return !o.seller.silent }
	usable := func(o origin) bool { return answers(o) && !o.vetoed }
	best := d.cheapest(goal, deadline, usable)
	if d.affords(best) {
		return d.otherCause(best, d.affords(d.cheapest(goal, d.Now, usable)))
	}
	if len(d.unasked(func(i int) bool { return i == nth })) > 0 {
		return cmp.Or(d.forbidden(agora.ActionQuery), outOfSteps)
	}
	var causes []string
	if w := d.cheapest(goal, deadline, answers); d.affords(w) {
		causes = append(causes, vetoOf(w))
	} else if w := d.cheapest(goal, deadline, func(o origin) bool { return !o.vetoed }); d.affords(w) {
		causes = append(causes, d.silenceOf(w))
	} else if silent := d.unanswering(nth); len(silent) > 0 {
		causes = append(causes, silent)
	}
	if byTerms := d.termCauses(goal, best, usable); len(byTerms) > 0 {
		causes = append(causes, byTerms...)
	} else if best.found {
		causes = append(causes, d.tooDear(best))
	} else if w := d.cheapest(withoutMaxPrice(goal), deadline, usable); w.found {
		causes = append(causes, fmt.Sprintf("the cheapest price, %s, is more than its maxPrice allows", w.cost))
	}
	if late := d.cheapest(goal, time.Time{}, usable); d.affords(late) || late.found && !best.found {
		causes = append(causes, d.restockAt(late.at))
	}
	if len(causes) == 0 {
		return d.shortage(nth)
	}
	return strings.Join(causes, ", and ")
}

func withoutMaxPrice(goal agora.Goal) agora.Goal {
	goal.MaxPrice, goal.AnyOf, goal.AllOf = nil, slices.Clone(goal.AnyOf), slices.Clone(goal.AllOf)
	for _, parts := range [][]agora.Goal{goal.AnyOf, goal.AllOf} {
		for i := range parts {
			parts[i] = withoutMaxPrice(parts[i])
		}
	}
	return goal
}

const outOfSteps = "the steps ran out"

// otherCause is for a goal that sellers and money allow.
func (d diagnosis) otherCause(best way, inStock bool) string {
	offered := !slices.ContainsFunc(best.from, func(o origin) bool {
		return !slices.ContainsFunc(o.seller.offers, d.isOpen)
	})
	switch {
	case !d.expects(agora.ActionBuy):
		return d.forbidden(agora.ActionBuy)
	case !inStock:
		return d.restockAt(best.at)
	case !offered && d.offersLapse(d.Now) && !d.allows(agora.ActionQuery):
		return "its offers expired, and " + d.forbidden(agora.ActionQuery)
	case !d.expects(agora.ActionQuery):
		return "no open offer fits, and " + d.forbidden(agora.ActionQuery)
	case d.StepsLeft <= 1:
		return outOfSteps
	case d.unsure && d.allows(agora.ActionBuy) && d.landed:
		return "the search for the best orders was cut short, so there may be a way to meet it too"
	case d.unsure && d.allows(agora.ActionBuy):
		return "too many goals compete for the same goods to try every way, so there may be one that meets it too"
	}
	return cmp.Or(d.forbidden(agora.ActionBuy), d.forbidden(agora.ActionQuery),
		"no way was found to meet it as well as the other goals")
}

// forbidden returns "" for an action that the state allows.
func (d diagnosis) forbidden(action agora.Action) string {
	if d.allows(action) {
		return ""
	}
	return fmt.Sprintf("the state does not allow %s", action)
}

func (d diagnosis) restockAt(at time.Time) string {
	text := "the restock comes on " + Day(at.In(d.Rules.Zone))
	switch {
	case !d.Mandate.Deadline.IsZero() && at.After(d.Mandate.Deadline):
		return text + ", after the deadline"
	case d.StepsLeft <= 1:
		return text + ", and " + outOfSteps
	}
	return text + ", and " + cmp.Or(d.forbidden(agora.ActionWait), d.forbidden(agora.ActionQuery), "it was not waited for")
}

func (d diagnosis) tooDear(best way) string {
	if d.ownerLimit != nil && best.cost.Compare(d.ownerLimit.budgetLeft) <= 0 {
		return d.overLimit(best)
	}
	return fmt.Sprintf("the cheapest price, %s, is over the budget, which has %s left", best.cost, d.left)
}

func vetoOf(w way) string {
	for _, from := range w.from {
		switch {
		case !from.vetoed:
		case from.seller.lowReputation:
			return from.seller.whyReputationIsLow()
		case from.seller.avoided:
			return from.seller.name + " did not deliver what was paid for"
		case from.seller.vetoCode == agora.CodeApprovalRefused:
			return "approval was refused for the purchase from " + from.seller.name
		default:
			return "approval expired for the purchase from " + from.seller.name
		}
	}
	return "approval was not given"
}

func (d diagnosis) silenceOf(w way) string {
	seller := w.from[max(slices.IndexFunc(w.from, func(o origin) bool { return o.seller.silent }), 0)].seller
	switch {
	case seller.unreachable:
		return seller.name + " is offline or did not answer"
	case d.offersLapse(d.Now):
		return "the offers of " + seller.name + " expire before they can be bought"
	}
	return seller.name + " lists it, but made no offer that could be bought"
}

// unanswering names the sellers that were asked for a goal and gave no answer, or returns "".
func (d diagnosis) unanswering(nth int) string {
	const mostNamed = 3
	var names []string
	for _, query := range d.inquiries(func(i int) bool { return i == nth }) {
		if d.named[subject(query)].Code == agora.CodeNoReply {
			return "all who sell it are offline"
		}
		names = append(names, d.unanswered[subject(query)]...)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	switch {
	case len(names) == 0:
		return ""
	case len(names) == 1:
		return names[0] + " is offline or did not answer"
	case len(names) > mostNamed:
		return fmt.Sprintf("%d sellers are offline or did not answer", len(names))
	}
	return strings.Join(names, " and ") + " are offline or did not answer"
}

// shortage is for a goal that cannot be had at any price.
func (d diagnosis) shortage(nth int) string {
	goal := d.Mandate.Goals[nth]
	queries := d.inquiries(func(i int) bool { return i == nth })
	if !slices.ContainsFunc(queries, func(q agora.Message) bool { return len(d.named[subject(q)].Agents) > 0 }) {
		return unlisted(queries)
	}
	if w := d.cheapest(goal, time.Time{}, func(origin) bool { return true }); w.found && !d.affords(w) {
		return d.tooDear(w)
	}
	var promised time.Time
	for _, query := range queries {
		for _, seller := range d.sellers {
			promised = agora.Earliest(promised, d.asked[question{seller.name, subject(query)}].askAgainAt)
		}
	}
	needs := needsOf(goal)
	listed, stocked := wantsAny(needs, slices.Concat(d.lost...)), false
	for _, source := range d.known.sources {
		if !source.Owned && wantsAny(needs, source.Lot) {
			listed, stocked = true, stocked || source.Lots(d.Now) > 0
		}
	}
	switch {
	case !promised.IsZero():
		return d.restockAt(promised)
	case listed && d.landed && !d.anyCounts(needs):
		return "what is listed under its name has no size that adds up to the amount, or no verified code"
	case stocked:
		return "too little is in stock"
	case listed:
		return "it is sold out"
	case d.offersLapse(d.Now):
		return "its offers expired"
	}
	return "its sellers made no offer"
}

func unlisted(queries []agora.Message) string {
	tagged := slices.ContainsFunc(queries, func(q agora.Message) bool { return len(q.Tags) > 0 })
	several := slices.ContainsFunc(queries, func(q agora.Message) bool { return len(q.Items) > 1 })
	text := "no seller lists it"
	if several {
		text = "no seller lists all of it"
	}
	if tagged {
		text += " and has those tags"
	}
	return text
}
