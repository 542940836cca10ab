package executor_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
	"github.com/agora/agora/llm"
)

const moeFile = "heraklion/agents/Moe.JSON"

func written(texts ...string) (replies []llmtest.Reply) {
	for _, text := range texts {
		replies = append(replies, llmtest.Reply{Content: text, PromptTokens: 90, ResponseTokens: 10})
	}
	return replies
}

// withScribe returns Heraklion with built-in agents, and a model "m" for their scripts.
func withScribe(t *testing.T, replies ...llmtest.Reply) (worktest.Workspace, *llmtest.Server) {
	w, server := withTools(t, replies...)
	return w.Set(xenosFile, `{"model": null}`), server
}

// The sentence is the example's. Its script is taken away, so that the model has to write one.
func TestAThousandQuotesTakeTwoModelCalls(t *testing.T) {
	t.Parallel()
	codetest.Need(t, "python3")
	const buyers, quotesEach = 20, 50
	w := worktest.New(t, nil)
	_, err := config.Examples().CopyTo(w.Dir, "kiosk")
	check(t, err)
	check(t, os.RemoveAll(filepath.Join(w.Dir, "configurations/kiosk/scripts")))
	var queries []string
	for quantity := range quotesEach {
		queries = append(queries, fmt.Sprintf("QUERY|Dora|%d lemonade", quantity+1))
	}
	shopper := llmtest.OpenAI(t, llmtest.Script(plan(queries...)))
	scribe := llmtest.OpenAI(t, llmtest.Script(written("Take a tenth off from ten.", `q = input_1
result = q["price"] * (0.9 if q["quantity"] >= 10 else 1) * (1.2 if q["stock"] < 5 else 1)`)...))
	for n := range buyers {
		w.With(worktest.Files{fmt.Sprintf("kiosk/agents/B%d.JSON", n): `{"budget": 1, "goals": ["lemonade"]}`})
	}
	w.Set("kiosk/agents/Dora.JSON", `{"catalog": [{"item": "lemonade", "price": 2.5, "stock": 50}]}`)
	m := openWith(t, w, executor.Options{BuyerModel: "shopper", Models: map[string]llm.Config{
		"shopper": {Provider: "openai", Model: "m", BaseURL: shopper.URL},
		"local":   {Provider: "openai", Model: "m", BaseURL: scribe.URL},
	}})
	var all sync.WaitGroup
	quotes := make([][]agora.Offer, buyers)
	for n := range buyers {
		all.Go(func() {
			summary, err := m.Conversation(context.WithoutCancel(m.ctx), fmt.Sprint("B", n), "kiosk")
			quotes[n] = summary.Offers
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	right := 0
	for _, offers := range quotes {
		for _, offer := range offers {
			if cans := offer.Items[0].Quantity; cans < 10 && offer.Total.Minor() == 250*cans ||
				cans >= 10 && offer.Total.Minor() == 225*cans {
				right++
			}
		}
	}
	equal(t, "right quotes and model calls", fmt.Sprint(right, len(scribe.Requests())), "1000 2")
	contains(t, scribe.Requests()[0].Prompt, "10% off from ten cans, 20% more when fewer than five are left",
		`"stock": number`)
	dora, err := m.File(context.WithoutCancel(m.ctx), "Dora", "kiosk")
	check(t, err)
	equal(t, "Dora's model, calls and tokens", fmt.Sprint(dora.Model, dora.Calls, dora.Tokens), "builtin2 200")
}

func pricedBy(w worktest.Workspace, script, catalog string) worktest.Workspace {
	return w.With(worktest.Files{"heraklion/rule.py": script}).
		Set(moeFile,
			`{"catalog": [`+catalog+`], "pricing": {"instruction": "by a rule", "values": ["%{script_location}(rule.py)", 3]}}`)
}

func (m market) quoteOfMoe(topic string) string {
	m.t.Helper()
	return m.cell(fmt.Sprintf(`[o["total"] for o in tool.query(%q, "Moe")]`, topic)).Value
}

func TestAComputedPriceIsCheckedAndNeverUnderTheFloor(t *testing.T) {
	w, _ := withScribe(t)
	m := open(t,
		pricedBy(w, `result = [0, 0.01, 1.15 * 0.9, -1, "2", True, 1e300, None, input_2, -0.004][input_1["quantity"]]`,
			`{"item": "fig", "price": 2}, {"item": "raki", "price": 10, "floor": "$price * 0.9"}`).
			Set(moeFile, `{"limits": {"steps": 1}}`))
	for topic, want := range map[string]string{
		"1 fig":  "[0.01]",
		"1 raki": "[9.0]",
		"2 fig":  "[2.07]",
		"8 fig":  "[24.0]",
		"3 fig":  "[]",
		"4 fig":  "[]",
		"5 fig":  "[]",
		"6 fig":  "[]",
		"7 fig":  "[]",
		"9 fig":  "[]",
		"10 fig": "[]",
	} {
		equal(t, topic, m.quoteOfMoe(topic), want)
	}
	contains(t, asJSON(m.uses("Moe")), "is negative", "must be a number", "IndexError")
	if told := asJSON(m.file("Xenos")); !strings.Contains(told, "cannot name a price") ||
		strings.Contains(told, "IndexError") {
		t.Errorf("the buyer was told:\n%s", told)
	}
	w.With(worktest.Files{"heraklion/rule.py": "result = 7"})
	equal(t, "after an edit", m.quoteOfMoe("1 fig"), "[7.0]")
}

func TestASellerHagglesDownFromItsComputedPrice(t *testing.T) {
	w, _ := withScribe(t)
	m := open(t,
		pricedBy(w, `result = input_1["price"] * 2`, `{"item": "black olives", "quantity": 4, "price": 2, "floor": 1}`))
	spent := m.run().Spent.Minor()
	contains(t, asJSON(m.file("Xenos")), `"total":"4.00"`, "NEGOTIATE")
	if spent < 100 || spent >= 400 {
		t.Errorf("spent %d", spent)
	}
}

func TestAModelSellerIsHeldToItsComputedPrice(t *testing.T) {
	w, server := withScribe(t, plan(`{"action": "OFFER", "topic": "1 fig for 2$"}`),
		plan(`{"action": "OFFER", "topic": "1 fig for 5$"}`))
	m := open(t, pricedBy(w, "result = 5", `{"item": "fig", "price": 2}`).Set(moeFile, `{"model": "m"}`))
	equal(t, "offers", m.quoteOfMoe("1 fig"), "[5.0]")
	contains(t, lastPrompt(server), "your price is 5.00", "below your lowest price")
}

func TestAPricingThatCannotBeWrittenCostsFewCalls(t *testing.T) {
	w, server := withScribe(t, append([]llmtest.Reply{{Status: 500}}, written("a brief", "result = 'cheap'")...)...)
	m := open(t, w.Set(moeFile, `{"pricing": {"instruction": "cheap", "model": "m"}}`).
		Set(xenosFile, `{"goals": [{"item": "black olives", "quantity": 4}]}`))
	expect(t, m.run(), "waiting-for-offers paused 0.00", "Moe could not answer: its pricing cannot be run", "500")
	contains(t, m.file("Moe").Conversation[0].Error, "500")
	m.call()
	check(t, m.ClearConversation(m.ctx, "Xenos", "heraklion"))
	equal(t, "offers", m.quoteOfMoe("8 black olives"), "[]")
	equal(t, "model calls", len(server.Requests()), 5)
	contains(t, lastPrompt(server), "must be a number")
}

func TestTheComputeTool(t *testing.T) {
	add := func(values string) llmtest.Reply {
		return function("compute", `{"instruction": "add {1} and {2}", "values": [`+values+`]}`)
	}
	script := written("Add them.", "result = input_1 + input_2")
	w, server := withTools(t, add("1, 2"), script[0], script[1],
		plan(`{"action": "compute", "values": [{"axes": ["v"], "data": [1, 2]}, 0.5], "instruction": "add {1} and {2}"}`),
		add(`1, 2, "%{script_location}(mine.py)"`), plan("LEAVE"))
	m := open(t, w.Set(xenosFile, `{"tools": ["compute"]}`))
	summary := m.run()
	equal(t, "tool calls, model calls and tokens",
		fmt.Sprint(summary.ToolCalls, summary.Calls, summary.Tokens), "3 6 1900")
	contains(t, lastPrompt(server), `with "[1,2]"`, `value "3"`, `[1.5,2.5]`, "only configuration or an admin")
	contains(t, asJSON(m.onDisk()), `"purpose":"translation"`, `"code":"result = input_1 + input_2\n"`, `"step":"TIP"`)
	if _, err := os.Stat(filepath.Join(w.Dir, "configurations/heraklion/mine.py")); err == nil {
		t.Error("a model chose where a script is saved")
	}
}

const computingFlow = `{"initial": "entering", "states": [
	{"name": "entering", "on_enter": [{"compute": {"instruction": "half of {1}", "values": ["$budget"], "into": "half", "model": "m"}},
		{"set": {"quarter": "$half / 2"}}, "evaluate"]},
	"waiting", {"name": "rich", "final": true}, {"name": "poor", "final": true}],
"transitions": [
	{"trigger": "planned", "source": "entering", "dest": "waiting",
		"after": {"compute": {"instruction": "half of {1}", "values": ["$quarter"], "into": "eighth", "model": "m"}}},
	{"trigger": "replied", "source": "waiting", "dest": "rich", "conditions": "$eighth == 2.5"},
	["replied", "*", "poor"], ["ended", "*", "poor"]]}`

func TestTheComputeCallback(t *testing.T) {
	w, server := withScribe(t, append([]llmtest.Reply{{Status: 500}}, written("Halve it.", "result = input_1 / 2")...)...)
	m := open(t, w.With(worktest.Files{"heraklion/states.JSON": computingFlow}))
	expect(t, m.call(), "entering paused 0.00", `computing half in the state "entering" failed`, "500")
	check(t, m.Close())
	m = open(t, w)
	summary := m.call()
	expect(t, summary, "rich finished 0.00")
	contains(t, asJSON(summary.Variables), `"eighth":2.5`, `"half":10`, `"quarter":5`)
	equal(t, "model calls, those counted, and the model",
		fmt.Sprint(len(server.Requests()), summary.Calls, summary.Model), "3 2builtin")
}

func TestARemoteBuyersFlowComputesToo(t *testing.T) {
	w, _ := withScribe(t, written("Halve it.", "result = input_1 / 2")...)
	p := openPost(t, w.With(worktest.Files{"heraklion/states.JSON": computingFlow}).Set(xenosFile, `{"remote": true}`))
	p.ask("a", query("Moe", "olives"), "OFFER")
	expect(t, p.eventuallyFinished(), "rich finished 0.00")
}

func TestATriggerWaitsForAComputation(t *testing.T) {
	w, _ := withScribe(t)
	model := newGate()
	m := open(t, w.With(modelsFile(llmtest.OpenAI(t, model.respond), "")).
		With(worktest.Files{"heraklion/states.JSON": `{"initial": "a",
		"states": [{"name": "a", "on_enter": {"compute": {"instruction": "one", "into": "n", "model": "m"}}}, {"name": "z", "final": true}],
		"transitions": [["go", "a", "z", "$n == 1"], ["ended", "a", "z"]]}`}))
	m.must(m.Start(m.ctx, "Xenos", "heraklion"))
	<-model.asked
	equal(t, "status", m.must(m.Trigger(m.ctx, "Xenos", "heraklion", "go")).Status, engine.Running)
	for _, reply := range written("One.", "result = 1") {
		model.replies <- reply
	}
	expect(t, m.eventuallyFinished(), "z finished 0.00")
}
