package agent_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/llm"
)

// shopping is a buyer's view under construction. It wants 3 figs and has 10.00.
type shopping struct{ agent.View }

func newShopping() *shopping {
	rules := agora.DefaultRules("Fair")
	return &shopping{agent.View{
		Name: "Ann", Rules: rules, Now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC), Spent: rules.Currency.FromMinor(0),
		Mandate: agent.Mandate{
			Budget: &agora.Budget{Limit: rules.Currency.FromMinor(1000)}, Goals: []agora.Goal{{Item: "figs", Quantity: 3}},
		},
		Met: []bool{false}, Actions: agora.BuyerActions(), Sellers: []string{"Bo", "Cy"},
	}}
}

func (e *shopping) asks(target string, answers ...agora.Message) {
	id := "m" + strings.Repeat("1", len(e.Talk)+1)
	e.Talk = append(e.Talk, agent.Line{
		Message: agora.Message{ID: id, From: e.Name, Action: agora.ActionQuery, TargetAgent: target, Topic: "3 figs"},
	})
	for _, answer := range answers {
		answer.ReplyTo = id
		e.Talk, e.Offers = append(e.Talk, agent.Line{Message: answer}), append(e.Offers, answer.Offers...)
	}
}

func (e *shopping) offer(id, seller string, figs, minor int64) agora.Message {
	return agora.Message{From: seller, Action: agora.ActionOffer, Offers: []agora.Offer{{
		ID: id, Seller: seller, Items: []agora.Item{{Item: "figs", Quantity: figs}},
		Total: e.Rules.Currency.FromMinor(minor), Expires: e.Now.Add(time.Hour),
	}}}
}

func (e *shopping) soldOut() {
	e.asks("*",
		agora.Message{From: "Bo", Action: agora.ActionAnswer, AvailableAt: time.Date(2030, 1, 3, 0, 0, 0, 0, time.UTC)})
}

func (e *shopping) shown() (memory, schema string) {
	request := e.Request(llm.Prompt{}, llm.Config{ContextTokens: 8192, ReplyMode: llm.ReplySchema})
	return request.Prompt.Memory, string(request.Reply.Parameters)
}

func TestWhatIsKnownStandsBesideEachGoal(t *testing.T) {
	for name, test := range map[string]struct {
		happen    func(*shopping)
		note      string
		askSeller bool
	}{
		"nothing asked": {func(*shopping) {}, `No offer yet for "3 figs".`, true},
		"a seller not asked": {func(e *shopping) {
			e.asks("Archos", agora.Message{From: "Archos", Action: agora.ActionAnswer, Agents: []string{"Bo", "Cy"}})
			e.asks("Bo", e.offer("o1", "Bo", 3, 500))
		}, "Not asked yet: Cy.", true},
		"no seller": {
			func(e *shopping) { e.asks("*", agora.Message{From: "Archos", Action: agora.ActionAnswer}) },
			`Nobody sells "3 figs".`, true,
		},
		"declined": {
			func(e *shopping) { e.asks("*", agora.Message{From: "Bo", Action: agora.ActionAnswer}) },
			"The sellers made no offer", true,
		},
		"offers": {func(e *shopping) {
			e.asks("*", e.offer("o1", "Bo", 3, 500), e.offer("o2", "Cy", 3, 400), e.offer("o3", "Di", 1, 100))
		}, `The cheapest offer is "o2".`, false},
		"a part": {func(e *shopping) { e.asks("*", e.offer("o1", "Bo", 1, 100)) }, `Only a part of "3 figs"`, true},
		"expired": {func(e *shopping) {
			e.asks("*", e.offer("o1", "Bo", 3, 500))
			e.Now, e.Offers = e.Now.Add(2*time.Hour), nil
		}, "No offer yet", true},
		"partly bought": {func(e *shopping) {
			e.Receipts = []agora.Receipt{{Items: []agora.Item{{Item: "figs", Quantity: 1}}}}
		}, `No offer yet for "2 figs".`, true},
		"sold out": {(*shopping).soldOut, "Bo is sold out until Thursday 2030-01-03.", false},
		"too late": {
			func(e *shopping) { e.soldOut(); e.Mandate.Deadline = e.Now.Add(time.Hour) }, "until after your deadline", false,
		},
		"restocked": {
			func(e *shopping) { e.soldOut(); e.Now = e.Now.AddDate(0, 0, 2) }, "Bo has restocked since you asked.", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := newShopping()
			test.happen(e)
			memory, schema := e.shown()
			if !strings.Contains(memory, test.note) {
				t.Errorf("%q is missing from:\n%s", test.note, memory)
			}
			if !json.Valid([]byte(schema)) || !strings.Contains(schema, `"Archos"`) ||
				strings.Contains(schema, `"3 figs"`) != test.askSeller {
				t.Errorf("asking a seller should be possible: %v, in %s", test.askSeller, schema)
			}
		})
	}
}

func TestHiddenGoalsLeaveNoTraceInMemoryOrSchema(t *testing.T) {
	var shown []string
	for _, goals := range [][]agora.Goal{
		{{Item: "figs", Quantity: 3}}, {{Item: "nuts"}, {AllOf: []agora.Goal{{Item: "tea"}, {Item: "jam"}}}},
	} {
		e := newShopping()
		e.Mandate.ScoreOnly, e.Mandate.Goals, e.Met = true, goals, make([]bool, len(goals))
		e.asks("*", e.offer("o1", "Bo", 3, 500))
		memory, schema := e.shown()
		shown = append(shown, memory+schema)
	}
	if shown[0] != shown[1] {
		t.Errorf("the goals show:\n%s\n\n%s", shown[0], shown[1])
	}
}

func TestABidHasTheCurrencysDecimals(t *testing.T) {
	for code, pattern := range map[string]string{"JPY": `{1,12}$`, "USD": `{1,2})?$`, "KWD": `{1,3})?$`} {
		e := newShopping()
		e.Rules.Currency, _ = agora.ParseCurrency(code)
		e.asks("*", e.offer("o1", "Bo", 3, 500))
		if _, schema := e.shown(); !strings.Contains(schema, pattern) {
			t.Errorf("%s: %s is missing from %s", code, pattern, schema)
		}
	}
}
