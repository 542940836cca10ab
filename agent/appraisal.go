package agent

import "github.com/agora/agora/agora"

// objection is why the mandate would refuse an offer, in the words of a prompt.
type objection string

const (
	useless     objection = "serves no open goal"
	excessive   objection = "holds more than your open goals need"
	overCeiling objection = "more than its goal may cost"
	tooLate     objection = "too late for its goal"
)

// appraisal is a view with what the market would say to each open offer, worked out once for a whole prompt.
type appraisal struct {
	View
	tally      *agora.Tally
	objections map[string]objection // by offer
	task       string
	words      vocabulary
}

// appraise finds no objection if the goals are hidden, since each would tell of a goal.
func (v View) appraise(task string) *appraisal {
	a := &appraisal{View: v, objections: map[string]objection{}, task: task, words: v.vocabulary(task)}
	if v.Mandate.ScoreOnly {
		return a
	}
	a.tally = agora.NewTally(v.Mandate.Goals, v.Receipts)
	for _, offer := range v.Offers {
		offer.Delivery = offer.Receipt(v.Now).Delivery
		switch {
		case a.tally.CheckDelivery(offer) != nil:
			a.objections[offer.ID] = tooLate
		case !a.tally.Serves(offer):
			a.objections[offer.ID] = useless
		case v.Mandate.Strict && a.tally.CheckNeeded(offer, v.Lots[offer.ID]) != nil:
			a.objections[offer.ID] = excessive
		case a.tally.CheckCeilings(offer) != nil:
			a.objections[offer.ID] = overCeiling
		}
	}
	return a
}

func (a *appraisal) mayBuy(offer agora.Offer) bool {
	return a.affords(offer) && a.objections[offer.ID] == ""
}
