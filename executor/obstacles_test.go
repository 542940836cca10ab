package executor_test

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestTheBuiltinBuyerNamesWhatKeepsAGoalOpen(t *testing.T) {
	const restock = `"price": 10, "stock": 0, "restock": {"at": "2024-05-%d", "stock": 1}`
	only := func(actions ...agora.Action) cycle { return cycle{append(actions, agora.ActionLeave)} }
	for want, c := range map[string]struct {
		xenos, ware string
		flow        cycle
	}{
		"1 × ouzo: no seller lists it":          {xenos: `{"goals": ["ouzo"]}`},
		"no seller lists it and has those tags": {xenos: `{"goals": [{"item": "raki", "sellerTags": ["organic"]}]}`},
		"no seller lists all of it":             {xenos: `{"goals": [{"allOf": ["raki", "red bull"]}]}`},
		"1 × raki: it is sold out":              {ware: `"price": 10, "stock": 0`},
		"3 × raki: too little is in stock":      {xenos: `{"goals": [{"item": "raki", "quantity": 3}]}`},

		"the restock comes on Wednesday 2024-05-29, after the deadline":     {ware: fmt.Sprintf(restock, 29)},
		"the cheapest price, 7.30, is over the budget, which has 5.00 left": {xenos: `{"budget": 5}`},
		"1 × raki: the cheapest price, 7.30, is over the budget, which has 6.00 left; 1 × ouzo: no seller lists it": {
			xenos: `{"budget": 8, "goals": ["raki", "ouzo", {"item": "black olives", "quantity": 4}]}`,
		},
		"2024-05-22, and the state does not allow WAIT": {
			ware: fmt.Sprintf(restock, 22), flow: only(agora.ActionQuery, agora.ActionBuy),
		},
		"1 × raki: the state does not allow BUY":   {flow: only(agora.ActionQuery)},
		"1 × raki: the state does not allow QUERY": {flow: only(agora.ActionBuy)},
	} {
		w := withRaki(worktest.Heraklion(t))
		if c.xenos != "" {
			w.Set(xenosFile, c.xenos)
		}
		if c.ware != "" {
			w.With(worktest.Files{annFile: `{"catalog": [{"item": "raki", ` + c.ware + `}]}`})
		}
		if c.flow != nil {
			w.With(worktest.Files{"heraklion/states.JSON": c.flow.file()})
		}
		m := open(t, w)
		contains(t, m.run().Reason, "Xenos left the market; ", "goals met, missing: ", want+")")
		contains(t, m.leavingWords(), want)
	}
}

func (m market) leavingWords() (topic string) {
	for _, entry := range m.file("Xenos").Conversation {
		if entry.Message != nil && entry.Message.Action == agora.ActionLeave && !entry.Deferred {
			topic = entry.Message.Topic
		}
	}
	return topic
}

func TestTheReasonSaysThatStepsRanOut(t *testing.T) {
	w := withRaki(worktest.Heraklion(t)).Set(xenosFile, `{"limits": {"steps": 2}}`)
	expect(t, open(t, w).run(), "failure finished 0.00", "the limit of 2 steps", "(1 × raki: the steps ran out)")
}

func TestTheReasonNamesAnApprovalThatWasNotGiven(t *testing.T) {
	w := withRaki(worktest.Heraklion(t)).Set(xenosFile, `{"approval": true}`)
	m := open(t, w)
	m.untilHeld()
	m.decide(false)
	expect(t, m.eventuallyFinished(), "failure finished 0.00",
		"(1 × raki: approval was refused for the purchase from Ann)")

	w = withRaki(worktest.Heraklion(t)).Set(xenosFile, `{"approval": true}`).
		Set("heraklion/agora.JSON", `{"approvalTimeout": "50ms"}`)
	m = open(t, w)
	m.untilHeld()
	expect(t, m.eventuallyFinished(), "failure finished 0.00", "(1 × raki: approval expired for the purchase from Ann)")
}

func TestTheReasonNamesASellerThatIsSilent(t *testing.T) {
	w := withRaki(worktest.Heraklion(t)).Set(annFile, `{"remote": true}`).
		Set("heraklion/agora.JSON", `{"replyTimeout": "50ms"}`)
	p := openPost(t, w)
	p.send("ann", `{"id": "r", "action": "REGISTER", "catalog": [{"item": "raki", "price": "0.035"}]}`)
	p.next("ann", "ANSWER r")
	expect(t, p.run(), "failure finished 0.00", "(1 × raki: Ann is offline or did not answer)")
}
