package executor_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/worktest"
)

// cycle is a flow that moves on to the next of its states after each plan. Each state allows some actions.
type cycle [][]agora.Action

func actionSet(bits int) []agora.Action {
	actions := []agora.Action{}
	for i, action := range agora.BuyerActions() {
		if bits>>i&1 == 1 {
			actions = append(actions, action)
		}
	}
	return actions
}

func (c cycle) allows(action agora.Action) bool { return slices.Contains(slices.Concat(c...), action) }

func (c cycle) file() string {
	const allMet = "$goalsMet == $goalsTotal"
	states := []any{map[string]any{"name": "success", "final": true}, map[string]any{"name": "failure", "final": true}}
	transitions := [][]string{
		{"replied", "*", "success", allMet}, {"ended", "*", "success", allMet}, {"ended", "*", "failure"},
	}
	for i, actions := range c {
		states = append(states, map[string]any{"name": fmt.Sprint("s", i), "on_enter": "evaluate", "actions": actions})
		transitions = append(transitions, []string{"replied", fmt.Sprint("s", i), fmt.Sprint("s", (i+1)%len(c))})
	}
	data, _ := json.Marshal(map[string]any{"initial": "s0", "states": states, "transitions": transitions})
	return string(data)
}

// cycle gives each set of actions its turn as the first state, and adds up to two random states.
func (d dice) cycle(seed int) cycle {
	const sets = 31
	c := cycle{actionSet(1 + seed%sets)}
	for range seed / sets % 3 {
		c = append(c, actionSet(1+d.IntN(sets)))
	}
	return c
}

var withCause = regexp.MustCompile(`missing: .* \(\d+ × .*: .*\)`)

func TestTheBuiltinBuyerMatchesBruteForceInRestrictedFlows(t *testing.T) {
	const batch = 100
	for first := 0; first < *markets; first += batch {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			files, cases, flows := worktest.Files{}, map[string]randomMarket{}, map[string]cycle{}
			for seed := first; seed < first+batch; seed++ {
				name, d := fmt.Sprint("seed", seed), dice{rand.New(rand.NewPCG(uint64(seed), 2))}
				cases[name], flows[name] = d.market(), d.cycle(seed)
				cases[name].addFiles(files, name)
				files[name+"/states.JSON"] = flows[name].file()
			}
			e := open(t, worktest.New(t, files))
			for name, market := range cases {
				flow, got := flows[name], e.must(e.Run(e.ctx, "buyer", name))
				if !flow.allows(agora.ActionWait) {
					market = market.withoutRestocks()
				}
				goals, cost := market.bruteForce()
				if !flow.allows(agora.ActionQuery) || !flow.allows(agora.ActionBuy) {
					goals, cost = 0, 0
				}
				// Between states, it takes what is there rather than count on a later one for a lower price.
				dearer := len(flow) == 1 && got.Spent.Minor() != int64(100*cost)
				unexplained := got.State != "success" &&
					(!withCause.MatchString(got.Reason) || strings.Contains(got.Reason, "no way"))
				if got.Status != "finished" || got.GoalsMet != goals || dearer || unexplained {
					t.Errorf("%s in %v: %d goals for %s (%s), but the best is %d for %d",
						name, flow, got.GoalsMet, got.Spent, got.Reason, goals, cost)
				}
			}
		})
	}
}

// reviewed is a flow in which time passes between asking and buying. The two placeholders are
// what the review has besides its timeout, and the actions of the state after it.
const reviewed = `{"initial": "asking", "states": [
	{"name": "asking", "on_enter": "evaluate", "actions": ["QUERY"]},
	{"name": "review", "timeout": "2h", "on_timeout": "done" %s},
	{"name": "buying", "on_enter": "evaluate", "actions": [%s]},
	{"name": "success", "final": true}, {"name": "failure", "final": true}
], "transitions": [
	["replied", "*", "success", "$goalsMet == $goalsTotal"], ["replied", "asking", "review", "$offers > 0"],
	["replied", "*", null, [], [], [], "evaluate"], ["done", "review", "buying"], ["ended", "*", "failure"]
]}`

func TestOffersThatExpireInAReview(t *testing.T) {
	const idleReview = `, "on_enter": "evaluate", "actions": ["QUERY"]`
	for _, c := range []struct{ review, actions, want, reason string }{
		{"", `"QUERY", "BUY"`, "success finished 10.00", ""},
		{"", `"QUERY", "NEGOTIATE", "BUY"`, "success finished 10.00", ""},
		{idleReview, `"QUERY", "BUY"`, "success finished 10.00", ""},
		{"", `"BUY", "WAIT", "LEAVE"`, "failure finished 0.00", "its offers expired, and the state does not allow QUERY"},
	} {
		flow := worktest.Files{"heraklion/states.JSON": fmt.Sprintf(reviewed, c.review, c.actions)}
		got := open(t, withRaki(worktest.Heraklion(t)).With(flow)).run()
		expect(t, got, c.want, c.reason)
		if got.Steps > 7 {
			t.Errorf("%+v took %d plans", c, got.Steps)
		}
	}
}

func TestTwoOffersFromOneStockAreNotBothCountedOn(t *testing.T) {
	e := open(t, worktest.New(t, worktest.Files{
		"m/states.JSON":       cycle{{agora.ActionQuery}, {agora.ActionBuy}}.file(),
		"m/agents/buyer.JSON": `{"budget": 36, "goals": ["plum", {"allOf": ["date", "plum"]}]}`,
		"m/agents/Ann.JSON":   `{"catalog": [{"item": "date", "price": 11}, {"item": "plum", "price": 2, "stock": 1}]}`,
		"m/agents/Bo.JSON":    `{"catalog": [{"item": "plum", "quantity": 2, "price": 8, "stock": 2}]}`,
	}))
	expect(t, e.must(e.Run(e.ctx, "buyer", "m")), "success finished 21.00")
}

func TestPassingIsNoStallWhileTheFlowMoves(t *testing.T) {
	w := withRaki(worktest.Heraklion(t)).Set(xenosFile, `{"state": {"principal": "Ralph", "turn": 0}}`).
		With(worktest.Files{"heraklion/states.JSON": `{
		"initial": "asking", "states": [
			{"name": "asking", "on_enter": [{"set": {"turn": "$turn + 1"}}, "evaluate"], "actions": ["QUERY", "LEAVE"]},
			{"name": "buying", "on_enter": "evaluate"}, {"name": "success", "final": true}, {"name": "failure", "final": true}
		], "transitions": [
			["replied", "*", "success", "$goalsMet == $goalsTotal"], ["replied", "asking", "buying", "$turn >= 12"],
			["replied", "*", "="], ["ended", "*", "failure"]
		]}`})
	expect(t, open(t, w).run(), "success finished 7.30")
}
