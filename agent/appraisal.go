package agent

import "github.com/agora/agora/agora"

// objection is why the mandate would refuse an offer, in the words of a prompt.
type objection string

const (
	useless     objection = "serves no open goal"
	excessive   objection = "holds more than your open goals need"
	overCeiling objection = "more than its goal may cost"
	tooLate     objection = "too late for its goal"
	// These are known only under escrow.
	afterDeadline objection = "arrives after your deadline"
	failedBefore  objection = "its seller has failed you"
	lowReputation objection = "its seller's reputation is below your minimum"
)

// appraisal is a view with what the market would say to each open offer, worked out once for a whole prompt.
type appraisal struct {
	View
	tally      *agora.Tally
	objections map[string]objection // by offer
	// ownerLimit is nil unless that has lowered the view's budget.
	ownerLimit *ownerLimit
	task       string
	words      vocabulary
}

// appraise finds no objection from the goals if those are hidden, since each would tell of one.
func (v View) appraise(task string) *appraisal {
	v, limit := v.withinOwnerLimit()
	a := &appraisal{View: v, ownerLimit: limit, objections: make(map[string]objection, len(v.Offers))}
	a.task, a.words = task, v.vocabulary(task)
	if !v.Mandate.ScoreOnly {
		a.objectByGoals()
	}
	a.objectToReputations()
	a.objectToOrders()
	return a
}

func (a *appraisal) objectByGoals() {
	a.tally = agora.NewTally(a.Mandate.Goals, a.Receipts)
	for _, offer := range a.Offers {
		offer.Delivery = offer.Receipt(a.Now).Delivery
		switch {
		case a.tally.CheckDelivery(offer) != nil:
			a.objections[offer.ID] = tooLate
		case !a.tally.Serves(offer):
			a.objections[offer.ID] = useless
		case a.Mandate.Strict && a.tally.Exceeds(offer, a.Lots[offer.ID]):
			a.objections[offer.ID] = excessive
		case a.tally.CheckCeilings(offer) != nil:
			a.objections[offer.ID] = overCeiling
		}
	}
}

func (a *appraisal) mayBuy(offer agora.Offer) bool {
	return a.affords(offer) && a.objections[offer.ID] == ""
}
