package action

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAnActionThatNeedsAFeatureShowsOnlyWhereThatIsOn(t *testing.T) {
	table := append(slices.Clone(All()),
		Entry{Name: "VOTE", Needs: "ratings", Buyer: BuyerRequest.Leave, Prompt: "VOTE tells {directory}.", PromptRank: 9})
	off, on := table.Enabled(), table.Enabled("ratings")
	if got := fmt.Sprint(Names[string](off, Buyer),
		Names[string](on, Buyer)); got != "[QUERY NEGOTIATE BUY WAIT LEAVE] [QUERY NEGOTIATE BUY WAIT LEAVE VOTE]" {
		t.Errorf("the buyer's actions are %s", got)
	}
	if _, found := off.Find("VOTE"); found || on.Prompt("Archos", 3) != off.Prompt("Archos", 3)+"\nVOTE tells Archos." {
		t.Errorf("found: %t; the prompt:\n%s", found, on.Prompt("Archos", 3))
	}
}

func TestEveryEntryIsComplete(t *testing.T) {
	for _, e := range All() {
		if e.senders() == 0 {
			t.Errorf("nobody can send %s", e.Name)
		}
		if e.Buyer != nil && (e.Forms == nil || !strings.Contains(e.Prompt, `"`+e.Name+`"`)) {
			t.Errorf("a buyer's model is not taught %s", e.Name)
		}
		if slices.ContainsFunc(e.Required, func(f Field) bool { return !slices.Contains(e.Fields, f) }) {
			t.Errorf("%s requires a field that it does not read", e.Name)
		}
	}
}
