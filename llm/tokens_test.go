package llm

import (
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

func TestUsage(t *testing.T) {
	guessedPrompt, guessedResponse := framingTokens+EstimateTokens(planRequest.Prompt.String()), EstimateTokens("black olives")
	guessed := Result{PromptTokens: guessedPrompt, ResponseTokens: guessedResponse, Estimated: true}
	for usage, want := range map[string]Result{
		`null`:   guessed,
		`"none"`: guessed,
		`{"prompt_tokens":0,"completion_tokens":0}`:                    guessed,
		`{"prompt_tokens":-1,"completion_tokens":1e30}`:                guessed,
		`{"completion_tokens":7}`:                                      {PromptTokens: guessedPrompt, ResponseTokens: 7, Estimated: true},
		`{"prompt_tokens":"9","completion_tokens":7.0}`:                {PromptTokens: 9, ResponseTokens: 7},
		`{"prompt_tokens":9,"completion_tokens":7,"total_tokens":109}`: {PromptTokens: 9, ResponseTokens: 100},
	} {
		r := scripted(t, Config{}, llmtest.Reply{Body: `{"choices":[{"message":{"content":"black olives"}}],"usage":` + usage + `}`})
		want.Response, want.Content = "black olives", "black olives"
		wantEqual(t, r.mustEvaluate(t, Request{Prompt: planRequest.Prompt}), want)
	}
}

func TestEstimateCountsTheSchemaAndACutOff(t *testing.T) {
	for provider, reason := range map[string]string{"openai": "length", "anthropic": "max_tokens"} {
		r := scripted(t, Config{Provider: provider, MaxTokens: 300}, llmtest.Reply{FinishReason: reason})
		result := r.mustEvaluate(t, planRequest)
		if !result.Estimated || result.ResponseTokens != 300 || result.PromptTokens <= EstimateTokens(planSchema) {
			t.Errorf("%s: %+v", provider, result)
		}
	}
}

// The counts are those of SmolLM2's tokenizer, whose small vocabulary makes them high.
var measured = map[string]int{
	"": 0,
	"You are Xenos and you act for Ralph. Buy three pink olives or four black olives, whichever is cheaper, before the deadline.": 27,
	`{"actions": [{"orderNo": 1, "action": "QUERY", "targetAgent": "Archos", "topic": "olives"}], "results": []}`:                 39,
	"o12: 4 for 19.50 USD, until 2024-05-25T09:00:00Z\no13: 24 for 1,600.00 USD":                                                  56,
	"Θέλω να αγοράσω τέσσερις μαύρες ελιές στην αγορά του Ηρακλείου.":                                                             54,
	"我想在市场上买四个黑橄榄和三罐饮料。":                                                                                                          36,
	"🫒🫒 🎫 🥤": 12,
}

func TestEstimateErrsHigh(t *testing.T) {
	for text, actual := range measured {
		if got := EstimateTokens(text); got < actual || got > 2*actual {
			t.Errorf("EstimateTokens(%q) = %d, want %d to %d", text, got, actual, 2*actual)
		}
	}
}

func TestEstimateGrowsWithTheText(t *testing.T) {
	for text := range measured {
		for end := range text {
			if EstimateTokens(text[:end]) > EstimateTokens(text) {
				t.Errorf("%q counts more than all of %q", text[:end], text)
			}
		}
	}
}
