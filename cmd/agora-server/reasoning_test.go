package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const draftedBuy = `{"actions":[{"action":"BUY","offerId":"o1"}]}`

// afterAnOffer has a model get an offer of 2.00, give a reply, and then leave. It returns what the buyer spent, and
// the last prompt.
func afterAnOffer(t *testing.T, reply llmtest.Reply) (spent, prompt string) {
	t.Helper()
	model := llmtest.OpenAI(t, llmtest.Script(
		llmtest.Reply{Content: `{"actions":[{"action":"QUERY","targetAgent":"Seller","topic":"figs"}]}`},
		reply,
		llmtest.Reply{Content: `{"actions":[{"action":"LEAVE"}]}`},
	))
	w := worktest.New(t, worktest.Files{
		"a/agents/Seller.JSON": `{"catalog": [{"item": "figs", "price": 2}]}`,
		"a/agents/Buyer.JSON":  `{"budget": 9, "goals": ["figs"]}`,
	})
	// A buyer that leaves fails its mission, so the exit status says nothing here.
	output, err := command(t, w.Dir, "simulate", "--json", "--model", "openai:m", "--base-url", model.URL).Output()
	var result struct{ Buyers []executor.Summary }
	requests := model.Requests()
	if json.Unmarshal(output, &result) != nil || len(result.Buyers) != 1 || len(requests) < 2 {
		t.Fatalf("%v after %d calls: %s", err, len(requests), output)
	}
	return result.Buyers[0].Spent.String(), requests[len(requests)-1].Prompt
}

func TestOnlyTheFinalAnswerIsPaid(t *testing.T) {
	between := func(opening, closing string) func(thought, answer string) llmtest.Reply {
		return func(thought, answer string) llmtest.Reply {
			return llmtest.Reply{Content: opening + thought + closing + answer}
		}
	}
	for name, format := range map[string]func(thought, answer string) llmtest.Reply{
		"harmony":          between("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
		"harmony stripped": between("analysis", "assistantfinal"),
		"Gemma":            between("<|channel>thought\n", "<channel|>"),
		"Mistral":          between("[THINK]", "[/THINK]"),
		"Seed-OSS":         between("<seed:think>", "</seed:think>"),
		"Cohere":           between("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
		"Apertus":          between("<|inner_prefix|>", "<|inner_suffix|>"),
		"opened by prompt": between("", "</mm:think>"),
		"content parts": func(thought, answer string) llmtest.Reply {
			parts, _ := json.Marshal([]map[string]any{
				{"type": "thinking", "thinking": []map[string]string{{"type": "text", "text": thought}}},
				{"type": "text", "text": answer},
			})
			return llmtest.Reply{Body: `{"choices":[{"message":{"content":` + string(parts) + `}}]}`}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			spent, _ := afterAnOffer(t, format("Perhaps "+draftedBuy+" but it costs too much.", "I will pass."))
			equal(t, "spent on a draft", spent, "0.00")
			spent, _ = afterAnOffer(t, format(`Perhaps {"actions":[{"action":"LEAVE"}]} but it is cheap.`, draftedBuy))
			equal(t, "spent on an answer", spent, "2.00")
		})
	}
}

func TestADoubtfulReplyPaysNothingAndTheModelHearsWhy(t *testing.T) {
	for why, reply := range map[string]llmtest.Reply{
		"unknown markup `<|ponder|>`": {Content: "<|ponder|>" + draftedBuy + "<|/ponder|>I will pass."},
		"reason more briefly":         {Content: "Perhaps " + draftedBuy + " but it co", FinishReason: "length"},
		"called inside the reasoning": {
			Content: "<think>Perhaps ", Calls: []llmtest.Call{{Name: "submit_plan", Arguments: draftedBuy}},
		},
	} {
		spent, prompt := afterAnOffer(t, reply)
		equal(t, why, spent, "0.00")
		if !strings.Contains(prompt, why) {
			t.Errorf("the next prompt lacks %q:\n%s", why, prompt)
		}
	}
}
