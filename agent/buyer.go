package agent

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// stepsToSettle are kept from waiting on the flow, to ask for and buy what is there instead.
const stepsToSettle = 8

// buyer is the built-in buyer during one plan.
type buyer struct {
	View
	*knowledge
	// open holds the ids of the offers that the market has not closed.
	open map[string]bool
	// contested holds the needs of each open goal for which a race was lost, while the buyer isRacing.
	contested [][]agora.Need
	// ownerLimit is nil unless that has lowered the view's budget.
	ownerLimit *ownerLimit
}

// BuiltinPlan returns the built-in buyer's next plan. It surveys the sellers,
// works out the cheapest basket that meets the most goals in time, gets firm
// offers for it, haggles, buys what can be had now and waits for the rest.
func BuiltinPlan(v View) Plan { return planWithAuctions(v) }

// newBuyer returns a buyer that passes over the sellers that have failed it so many times.
func newBuyer(v View, failures int) *buyer {
	v, limit := v.withinOwnerLimit()
	b := &buyer{View: v, knowledge: learn(v), open: make(map[string]bool, len(v.Offers)), ownerLimit: limit}
	b.avoidFailing(v.Failures, failures)
	b.avoidLowReputations()
	if b.landed && !v.arrivalLimit().IsZero() {
		b.Mandate.Goals = v.goalsInTime()
	}
	for _, offer := range v.Offers {
		b.open[offer.ID] = true
	}
	if b.isRacing() {
		b.trustRefusals()
		b.contested = b.contestedGoals()
	}
	return b
}

func (b *buyer) decide() Plan {
	if agora.CountMet(b.Met) == len(b.Met) {
		return b.plan(agora.Message{Action: agora.ActionLeave, Topic: "all goals are met"})
	}
	if b.StepsLeft <= 1 {
		t := b.planFrom(b.openOffers(), b.Now)
		plan := b.plan(t.purchases()...)
		plan.Obstacles = b.obstacles(t)
		return plan
	}
	survey := b.survey()
	if b.allows(agora.ActionQuery) {
		if queries := append(survey, b.stockChecks()...); len(queries) > 0 {
			return b.plan(queries...)
		}
	}
	t := b.choosePlan()
	switch {
	case len(survey) > 0:
		return b.withoutQueries(purchasePlan{goalsMet: len(b.Met)})
	case len(t.queries) > 0 && !b.allows(agora.ActionQuery):
		return b.withoutQueries(t)
	case len(t.queries) > 0 && b.offersLapse(b.Now):
		// By the time the missing offers are there, the open ones may have expired.
		return b.plan(append(t.purchases(), t.queries...)...)
	case len(t.queries) > 0:
		return b.plan(append(t.queries, b.comparisons(t.queries)...)...)
	}
	if bids := b.bids(t); len(bids) > 0 {
		return b.plan(bids...)
	}
	return b.carryOut(t)
}

// plan numbers the actions that the state allows.
func (b *buyer) plan(actions ...agora.Message) (plan Plan) {
	for _, action := range actions {
		if b.allows(action.Action) && len(plan.Actions) < maxActions {
			action.OrderNo = len(plan.Actions) + 1
			plan.Actions = append(plan.Actions, Proposal{Message: action})
		}
	}
	return plan
}

// choosePlan takes what is there now where it cannot WAIT, unless more goals can be met once the flow lets time pass.
func (b *buyer) choosePlan() purchasePlan {
	best := b.bestPlan(b.Mandate.Deadline)
	if best.later == 0 || b.canWait() && b.allows(agora.ActionWait) {
		return best
	}
	now := b.bestPlan(b.Now)
	if b.canWait() && best.goalsMet > now.goalsMet {
		return best
	}
	return now
}

// canWait reports whether the buyer can get to a restock, and ask for an offer then.
func (b *buyer) canWait() bool {
	waits := b.allows(agora.ActionWait) || b.expects(agora.ActionWait) && b.StepsLeft > stepsToSettle
	return waits && b.expects(agora.ActionQuery)
}

// withoutQueries is for a state in which the offers that a purchase plan lacks cannot be asked for.
func (b *buyer) withoutQueries(wanted purchasePlan) Plan {
	t := b.planFrom(b.openOffers(), b.Now)
	if (t.goalsMet < wanted.goalsMet || b.overdraws(t.offers)) && b.expects(agora.ActionQuery) {
		return b.passOr(b.plan(wanted.purchasesOf(wanted.whole)...))
	}
	if bids := b.bids(t); len(bids) > 0 && !b.expects(agora.ActionQuery) {
		return b.plan(bids...)
	}
	if len(t.offers) > 0 && b.expects(agora.ActionQuery) && b.allows(agora.ActionBuy) {
		return b.plan(t.purchases()...)
	}
	if b.expects(agora.ActionQuery) && b.expects(agora.ActionBuy) {
		return b.passOr(Plan{})
	}
	return b.carryOut(t)
}

// overdraws reports whether some offers together need more of a ware than its seller has listed, since an offer
// reserves nothing.
func (b *buyer) overdraws(offers []agora.Offer) bool {
	needed := map[*listedWare]int64{}
	for _, offer := range offers {
		for _, item := range offer.Items {
			line := b.seller(offer.Seller).line(item)
			needed[line] += item.Quantity
			if line != nil && needed[line] > line.lotsAt(b.Now)*line.Quantity {
				return true
			}
		}
	}
	return false
}

// carryOut buys, and then waits if something is still to come, or leaves if the other goals are out of reach.
func (b *buyer) carryOut(t purchasePlan) Plan {
	if len(t.offers) > 0 && !b.allows(agora.ActionBuy) {
		if b.expects(agora.ActionBuy) {
			return b.passOr(Plan{})
		}
		return b.leaveAfter(purchasePlan{})
	}
	if plan, limited := b.carryOutWithinLimit(t); limited {
		return plan
	}
	until := b.nextChance(t)
	switch {
	case !until.IsZero():
		wait := agora.Message{Action: agora.ActionWait, Topic: "a restock", Until: until}
		return b.passOr(b.plan(append(t.purchases(), wait)...))
	case t.goalsMet == len(b.Met) && len(t.offers) > 0 || len(t.offers) >= maxActions:
		return b.plan(t.purchases()...)
	}
	return b.leaveAfter(t)
}

// nextChance returns when more can be bought, or the zero time.
func (b *buyer) nextChance(t purchasePlan) time.Time {
	until := t.resumeAt
	if t.goalsMet < len(b.Met) && b.canWait() {
		for _, lead := range b.leads() {
			until = agora.Earliest(until, lead.at)
		}
	}
	return until
}

// passOr returns a plan that has actions as it is, and otherwise lets the flow move on.
func (b *buyer) passOr(plan Plan) Plan {
	if len(plan.Actions) > 0 {
		return plan
	}
	return Plan{Passes: true, Obstacles: b.obstacles(purchasePlan{})}
}

func (b *buyer) leaveAfter(t purchasePlan) Plan {
	obstacles := b.obstacles(t)
	plan := b.plan(append(t.purchases(), agora.Message{Action: agora.ActionLeave, Topic: obstacles})...)
	plan.Obstacles, plan.Passes = obstacles, len(plan.Actions) == 0 && b.expects(agora.ActionLeave)
	return plan
}

// isOpen reports whether an offer can be bought, as far as the buyer knows.
func (b *buyer) isOpen(offer agora.Offer) bool {
	return b.open[offer.ID] && !b.refused[offer.ID] && !b.isSoldOut(offer) && !b.isAvoided(offer.Seller)
}

// needsOf returns what any way to meet a goal takes.
func needsOf(goal agora.Goal) (needs []agora.Need) {
	for _, way := range goal.Ways() {
		needs = append(needs, way.Needs...)
	}
	return needs
}

// wantsAny reports whether one of the items is the thing of a need, whoever sells it.
func wantsAny(needs []agora.Need, items []agora.Item) bool {
	return slices.ContainsFunc(needs, func(need agora.Need) bool {
		return slices.ContainsFunc(items, func(item agora.Item) bool { return item.Is(need.Item) })
	})
}
