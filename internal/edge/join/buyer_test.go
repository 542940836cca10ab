package join

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAJoinedBuyerDoesAsWellAsAHostedOne(t *testing.T) {
	m := serve(t, workspace(t, "Xenos"))
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 19.50")
	if again := m.buy(m.options("Xenos")); !strings.Contains(again.Closed, "finished in the state success") {
		t.Errorf("a second run ended with %+v", again)
	}
}

func TestJoinedAgentsHaggleWithEachOther(t *testing.T) {
	m := serve(t, workspace(t, "Xenos", "Moe").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	m.open(m.options("Moe"))
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 7.06")
}

func TestABuyerAsksACrowdAllAtOnce(t *testing.T) {
	w := workspace(t, "Xenos").Set(file("Xenos"), rakiBuyer)
	for price := 3; price < 15; price++ {
		w.With(worktest.Files{file(fmt.Sprint("Stall ", price)): fmt.Sprintf(`{"catalog": [{"item": "raki", "price": %d}]}`, price)})
	}
	m := serve(t, w)
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 3.00")
	equal(t, "messages", must(m.executor.File(m.ctx, "Xenos", heraklion)).Steps, 3)
}

func TestABuyerWhoseGoalIsOutOfReachLeaves(t *testing.T) {
	m := serve(t, workspace(t, "Xenos").Set(file("Xenos"), `{"deadline": "2024-05-21"}`))
	outcome := m.buy(m.options("Xenos"))
	equal(t, "outcome", verdict(outcome.Summary)+outcome.Closed, "failure 12.00")
}

func TestAModelBuyersPlanIsDeferredAsAHostedOnes(t *testing.T) {
	m := serve(t, workspace(t, "Xenos").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	const buy = `{"action": "BUY", "targetAgent": "Moe", "topic": "raki"}`
	o, model := m.withModel(m.options("Xenos"), `{"action": "QUERY", "targetAgent": "*", "topic": "raki"},`+buy, `{"action": "STEAL"},`+buy, buy)
	outcome := m.buy(o)
	equal(t, "outcome", verdict(outcome.Summary), "success 10.00")
	equal(t, "plans", outcome.Steps, 3)
	for _, want := range []string{"you act for Ralph", "from Moe for 10.00", "STEAL"} {
		if prompt := model.Requests()[2].Prompt; !strings.Contains(prompt, want) {
			t.Errorf("the last prompt lacks %q:\n%s", want, prompt)
		}
	}
}

func TestAModelBuyerLeavesAtItsTokenLimit(t *testing.T) {
	m := serve(t, workspace(t, "Xenos"))
	o, model := m.withModel(m.options("Xenos"), `{"action": "QUERY", "targetAgent": "Archos", "topic": "olives"}`)
	outcome := m.buy(limited(o, agent.Limits{Tokens: 150}))
	equal(t, "calls", len(model.Requests()), 2)
	if !strings.Contains(outcome.Reason, "150 tokens") {
		t.Errorf("the reason is %q", outcome.Reason)
	}
}

func TestABuyerSitsOutAnApprovalAndAPause(t *testing.T) {
	m := serve(t, workspace(t, "Xenos").Set(file("Xenos"), `{"approval": "$total > 9"}`))
	finish := m.startBuying(m.options("Xenos"))
	m.awaitLog("waiting for a person", 1)
	must(m.executor.Pause(m.ctx, "Xenos", heraklion))
	must(m.executor.Decide(m.ctx, heraklion, must(m.executor.Approvals(m.ctx, heraklion, executor.Page{})).Items[0].ID, true))
	m.awaitLog("waiting to be run again", 1)
	must(m.executor.Start(m.ctx, "Xenos", heraklion))
	equal(t, "outcome", verdict(finish().Summary), "success 19.50")
}

func TestABuyerThatTheServerDoesNotExpectSaysWhy(t *testing.T) {
	m := serve(t, workspace(t))
	_, err := Buy(m.ctx, m.options("Xenos"))
	expectRefusal(t, err, agora.CodeBadConfig, `"remote": true`)

	own := worktest.Heraklion(t).With(worktest.Files{file("Eleni"): `{"budget": 5, "goals": [{"item": "raki"}]}`})
	_, err = Buy(m.ctx, m.optionsFrom(own.Dir, "Eleni"))
	expectRefusal(t, err, agora.CodeNotAllowed, `"remote": true`)
}

// interrupted is a market on which Xenos wants four bottles, and whose process ended after buying Moe's three.
func interrupted(t *testing.T) *market {
	m := serve(t, workspace(t, "Xenos").Set(file("Xenos"), `{"budget": 50, "goals": [{"item": "raki", "quantity": 4}]}`).
		Set(file("Moe"), `{"catalog": [{"item": "raki", "price": 1, "stock": 3}]}`).Set(file("Joe"), `{"catalog": [{"item": "raki", "price": 10}]}`))
	o, _ := m.withModel(m.options("Xenos"), `{"action": "QUERY", "targetAgent": "Moe", "topic": "raki", "quantity": 3}`, `{"action": "BUY", "topic": "raki"}`, `{`)
	if outcome, err := Buy(m.ctx, o); err == nil || len(outcome.Receipts) != 1 {
		t.Fatalf("the first run ended with %+v, %v", outcome, err)
	}
	return m
}

func TestARestartedBuyerBuysOnlyWhatItLacks(t *testing.T) {
	m := interrupted(t)
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 13.00")
	equal(t, "spent", must(m.executor.File(m.ctx, "Xenos", heraklion)).Spent.String(), "13.00")
}

func TestARestartedBuyerGetsTheReceiptThatItDiedBefore(t *testing.T) {
	m := interrupted(t)
	if err := os.WriteFile(m.options("Xenos").SalesFile, []byte("[]"), 0o600); err != nil {
		t.Fatal(err)
	}
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 13.00")
}

func TestABuyerDoesNotCountThePurchasesOfAClearedMission(t *testing.T) {
	m := interrupted(t)
	if err := m.executor.ClearConversation(m.ctx, "Xenos", heraklion); err != nil {
		t.Fatal(err)
	}
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 40.00")
	if _, err := os.Stat(m.options("Xenos").SalesFile); err == nil {
		t.Error("the receipts of a finished mission are still kept")
	}
}
