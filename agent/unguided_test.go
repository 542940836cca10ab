package agent_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/llm"
)

func TestABuyerWithoutGoalsIsToldWhatItHasBought(t *testing.T) {
	e := newShopping()
	e.Mandate.ScoreOnly = true
	e.asks("*", e.offer("o2", "Cy", 3, 600))
	e.Receipts = []agora.Receipt{e.offer("o1", "Bo", 3, 500).Offers[0].Receipt(e.Now)}
	memory, _ := e.shown()
	for _, want := range []string{
		"You have bought:\n- 3 × \"figs\" from Bo for 5.00", "6.00 (you have bought this already)", "LEAVE",
	} {
		if !strings.Contains(memory, want) {
			t.Errorf("%q is missing from:\n%s", want, memory)
		}
	}
}

func TestOnlyNamesThatStandWholeInTheTaskAreListed(t *testing.T) {
	e := newShopping()
	e.Mandate.ScoreOnly, e.Items = true, []string{"Butter", "Peanut Butter", "Crème Fraîche", "64 GB card", "pea", "?"}
	memory := e.request(llm.ReplySchema, "Two jars of peanut butter, creme fraiche and a 128 GB card?").Prompt.Memory
	if first, _, _ := strings.Cut(memory, "\n"); !strings.HasSuffix(first, `: "Crème Fraîche", "Peanut Butter".`) {
		t.Errorf("the names are %s", first)
	}
}

func TestSellersCannotBeAskedRightAfterAPlanThatBroughtNothingNew(t *testing.T) {
	again := func(e *shopping, later time.Duration, seller string, minor int64) {
		answer := e.offer("o2", seller, 3, minor)
		answer.Now = e.Now.Add(later)
		e.asks("*", answer)
	}
	for name, test := range map[string]struct {
		happen func(*shopping)
		mayAsk bool
	}{
		"asked once":      {func(*shopping) {}, true},
		"the same offer":  {func(e *shopping) { again(e, 0, "Bo", 500) }, false},
		"another price":   {func(e *shopping) { again(e, 0, "Bo", 400) }, true},
		"another seller":  {func(e *shopping) { again(e, 0, "Cy", 500) }, true},
		"after it lapsed": {func(e *shopping) { again(e, 2*time.Hour, "Bo", 500) }, true},
		"a plan later":    {func(e *shopping) { again(e, 0, "Bo", 500); e.asks("Archos") }, true},
	} {
		e := newShopping()
		e.Mandate.ScoreOnly = true
		e.asks("*", e.offer("o1", "Bo", 3, 500))
		test.happen(e)
		if _, schema := e.shown(); strings.Contains(schema, `"*"`) != test.mayAsk || !strings.Contains(schema, `"Archos"`) {
			t.Errorf("%s: asking sellers should be possible: %t, in %s", name, test.mayAsk, schema)
		}
	}
}
