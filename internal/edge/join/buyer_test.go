package join

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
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
		w.With(worktest.Files{
			file(fmt.Sprint("Stall ", price)): fmt.Sprintf(`{"catalog": [{"item": "raki", "price": %d}]}`, price),
		})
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
	o, model := m.withModel(m.options("Xenos"), `{"action": "QUERY", "targetAgent": "*", "topic": "raki"},`+buy,
		`{"action": "STEAL"},`+buy, buy)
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
	must(m.executor.Decide(m.ctx, heraklion,
		must(m.executor.Approvals(m.ctx, heraklion, executor.Page{})).Items[0].ID, true))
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
		Set(file("Moe"), `{"catalog": [{"item": "raki", "price": 1, "stock": 3}]}`).
		Set(file("Joe"), `{"catalog": [{"item": "raki", "price": 10}]}`))
	o, _ := m.withModel(m.options("Xenos"), `{"action": "QUERY", "targetAgent": "Moe", "topic": "raki", "quantity": 3}`,
		`{"action": "BUY", "topic": "raki"}`, `{`)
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

func TestARestartedBuyerWaitsForItsPendingApproval(t *testing.T) {
	for approve, want := range map[bool]string{true: "success 12.00", false: "success 14.00"} {
		t.Run(fmt.Sprint(approve), func(t *testing.T) {
			w := workspace(t, "Xenos").Set(file("Moe"), `{"catalog": [{"item": "raki", "price": 10}]}`)
			w.Set(file("Joe"), `{"catalog": [{"item": "raki", "price": 12}, {"item": "ouzo", "price": 2}]}`)
			m := serve(t,
				w.Set(file("Xenos"), `{"goals": [{"item": "raki"}, {"item": "ouzo"}], "approval": "$seller == 'Moe'"}`))
			first, stop := context.WithCancel(m.ctx)
			var running sync.WaitGroup
			running.Go(func() { _, _ = Buy(first, m.options("Xenos")) })
			m.awaitLog("waiting for a person", 1)
			stop()
			running.Wait()

			finish := m.startBuying(m.options("Xenos"))
			m.awaitLog("waiting for a person", 2)
			must(m.executor.Decide(m.ctx, heraklion, "a1", approve))
			equal(t, "outcome", verdict(finish().Summary), want)
		})
	}
}

func TestABuyerDoesNotCountThePurchasesOfAClearedMission(t *testing.T) {
	m := interrupted(t)
	if err := m.executor.ClearConversation(m.ctx, "Xenos", heraklion); err != nil {
		t.Fatal(err)
	}
	equal(t, "outcome", verdict(m.buy(m.options("Xenos")).Summary), "success 40.00")
}

func TestAHeldPurchaseDefersTheRestOfThePlan(t *testing.T) {
	w := workspace(t, "Xenos").Set(file("Moe"),
		`{"catalog": [{"item": "raki", "price": 10}, {"item": "ouzo", "price": 2}]}`)
	m := serve(t, w.Set(file("Xenos"), `{"goals": [{"item": "raki"}, {"item": "ouzo"}], "approval": "$total > 9"}`))
	const buyOuzo = `{"action": "BUY", "topic": "ouzo"}`
	o, model := m.withModel(m.options("Xenos"), ask("Moe", "raki")+","+ask("Moe", "ouzo"),
		`{"action": "BUY", "topic": "raki"},`+buyOuzo+","+ask("Archos", "ouzo"), buyOuzo)
	finish := m.startBuying(o)
	m.awaitLog("action=QUERY to=Archos", 1)
	equal(t, "spent during the hold", must(m.executor.File(m.ctx, "Xenos", heraklion)).Spent.String(), "0.00")
	must(m.executor.Decide(m.ctx, heraklion, "a1", true))
	equal(t, "outcome", verdict(finish().Summary), "success 12.00")
	equal(t, "plans", len(model.Requests()), 3)
}

func TestABuyerGoesOnAfterARefusedApproval(t *testing.T) {
	w := workspace(t, "Xenos").Set(file("Moe"), `{"catalog": [{"item": "raki", "price": 10}]}`)
	w.Set(file("Joe"), `{"catalog": [{"item": "raki", "price": 12}]}`)
	m := serve(t, w.Set(file("Xenos"), `{"goals": [{"item": "raki"}], "approval": "$seller == 'Moe'"}`))
	finish := m.startBuying(m.options("Xenos"))
	m.awaitLog("waiting for a person", 1)
	must(m.executor.Decide(m.ctx, heraklion, "a1", false))
	equal(t, "outcome", verdict(finish().Summary), "success 12.00")
}

func ask(seller, topic string) string {
	return fmt.Sprintf(`{"action": "QUERY", "targetAgent": %q, "topic": %q}`, seller, topic)
}

// readFirst returns the sellers in the order in which a prompt has their offers.
func readFirst(prompt string) string {
	var order []string
	for _, match := range regexp.MustCompile(`from (\w+) for`).FindAllStringSubmatch(prompt, len(sellers)) {
		order = append(order, match[1])
	}
	return strings.Join(order, " ")
}

func TestAModelBuyerReadsOffersInTheAgorasOrder(t *testing.T) {
	for order, asAsked := range map[string]bool{"arrival": true, "shuffled": false} {
		t.Run(order, func(t *testing.T) {
			w := workspace(t, "Xenos").Set(file("Xenos"), rakiBuyer).Set(heraklion+"/agora.JSON", `{"offerOrder": "`+order+`"}`)
			var queries []string
			for _, seller := range sellers {
				w.Set(file(seller), raki)
				queries = append(queries, ask(seller, "raki"))
			}
			m := serve(t, w)
			o, model := m.withModel(m.options("Xenos"), strings.Join(queries, ","), `{"action": "LEAVE"}`)
			m.buy(o)
			got := readFirst(model.Requests()[1].Prompt)
			equal(t, "offers", len(strings.Fields(got)), len(sellers))
			equal(t, got+" is the order of the questions", got == strings.Join(sellers, " "), asAsked)
		})
	}
}

func TestAStrictBuyerKnowsLotsFromPriceLists(t *testing.T) {
	offers := []agora.Offer{
		{ID: "o1", Seller: "Moe", Items: []agora.Item{{Item: "Eggs", Quantity: 12}, {Item: "raki", Quantity: 2}}},
	}
	quote := func(seller string, lot int64) agent.Line {
		ware := agora.Ware{Item: agora.Item{Item: "eggs", Quantity: lot}}
		return agent.Line{Message: agora.Message{From: seller, Prices: []agora.Quote{{Ware: ware}}}}
	}
	equal(t, "lots", fmt.Sprint(lotsByOffer(offers, []agent.Line{quote("Moe", 6), quote("Joe", 4)})), "map[o1:[6 1]]")
}

func TestABuyerPlansAroundWhatOnlyTheMarketsFlowForbids(t *testing.T) {
	w := workspace(t, "Xenos").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer)
	w.With(worktest.Files{heraklion + "/states.JSON": `{"initial": "entering", "states": [
		{"name": "entering", "actions": "QUERY"}, "waiting-for-offers", "success", "failure"]}`})
	m := serve(t, w)
	own := worktest.Heraklion(t).Set(file("Xenos"), rakiBuyer)
	o, _ := m.withModel(m.optionsFrom(own.Dir, "Xenos"), `{"action": "WAIT"}`, ask("Moe", "raki"),
		`{"action": "BUY", "topic": "raki"}`)
	equal(t, "outcome", verdict(m.buy(o).Summary), "success 10.00")
}

func TestABuyerHearsASellersSecondReply(t *testing.T) {
	m := serve(t, workspace(t, "Xenos", "Moe").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	listed := make(chan struct{})
	go func() {
		_ = connect(m.ctx, m.options("Moe"), func(ctx context.Context, p *post) error {
			must(p.request(ctx, agora.Message{ID: p.newID(), Action: agora.ActionRegister}, nil))
			close(listed)
			// The second question is answered only once the first has had its correction.
			var first string
			_, err := p.listen(ctx, "none", patience, func(question agora.Message) error {
				if question.Action != agora.ActionQuery {
					return nil
				}
				if first != "" {
					offer := agora.Offer{
						Items: []agora.Item{{Item: "raki", Quantity: 1}}, Total: m.options("Moe").Agora.Rules.Currency.FromMinor(650),
					}
					_ = p.send(ctx,
						agora.Message{ID: p.newID(), Action: agora.ActionOffer, ReplyTo: first, Offers: []agora.Offer{offer}})
				}
				first = question.ID
				return p.send(ctx,
					agora.Message{ID: p.newID(), Action: agora.ActionAnswer, ReplyTo: question.ID, Text: "Let me look."})
			})
			return err
		})
	}()
	<-listed
	o, model := m.withModel(m.options("Xenos"), ask("Moe", "raki")+","+ask("Moe", "ouzo"), `{"action": "LEAVE"}`)
	m.buy(o)
	if prompt := model.Requests()[1].Prompt; !strings.Contains(prompt, "from Moe for 6.50") {
		t.Errorf("the prompt lacks the second reply:\n%s", prompt)
	}
}

func TestAModelBuyerDerivesItsGoalsWithoutADirectory(t *testing.T) {
	m := serve(t, workspace(t, "Xenos").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	o, _ := m.withReplies(m.options("Xenos"), `{"goals": [{"item": "raki"}]}`,
		`{"actions": [`+ask("Moe", "raki")+`]}`, `{"actions": [{"action": "BUY", "topic": "raki"}]}`)
	o.Agent.Mandate.Goals = nil
	equal(t, "outcome", verdict(m.buy(o).Summary), "success 10.00")
}
