package config

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/llm"
)

func TestEveryKeyOfAModelIsRead(t *testing.T) {
	w := load(t, write(t, files{"models.JSON": `{"$schema": "x", "m": {
		"provider": "OpenAI", "model": "q", "baseUrl": "http://127.0.0.1:1/v1", "apiKeyEnv": "KEY", "temperature": 0,
		"maxTokens": 10, "replyMode": "schema", "contextTokens": 99, "timeout": "1m", "retries": 0, "maxInFlight": 2,
		"inputPrice": 0.15, "outputPrice": "0.6", "reasoning": "Low", "extraBody": {"top_p": 0.90},
		"headers": {"X-Title": "Shop", "X-Tries": 2}}}`}))
	expectProblems(t, w.Problems())
	expectEqual(t, w.Models, map[string]llm.Config{"m": {
		Provider: "openai", Model: "q", BaseURL: "http://127.0.0.1:1/v1", APIKeyEnv: "KEY", Temperature: new(0.0),
		MaxTokens: 10, ReplyMode: llm.ReplySchema, ContextTokens: 99, Timeout: time.Minute, Retries: new(0), MaxInFlight: 2,
		InputPrice: decimal.New(15, -2), OutputPrice: decimal.New(6, -1), Reasoning: llm.ReasoningLow,
		ExtraBody: `{"top_p":0.90}`, Headers: &llm.Headers{"X-Title": "Shop", "X-Tries": "2"},
	}})
}

func TestProblemsOfModels(t *testing.T) {
	expectMarked(t, files{"models.JSON": `{
		"a": {"model": "q"}, //! provider is missing
		"b": {"provider": "openai", "model": "q",
			"baseUrl": "localhost", //! not an http
			"temperature": 9, //! out of range
			"maxTokens": 0, //! below 1
			"inputPrice": -1, //! negative
			"outputPrice": 1e999, //! out of range
			"baseURL": "x"}, //! did you mean "baseUrl"
		"c": {"provider": 1, "model": "q"}, //! expected text
		"d": "gpt", //! expected an object
		"builtin": {"provider": "ollama", "model": "q"} //! rule-based
	}`})
}

func TestABrokenModelAffectsOnlyThoseWhoNameIt(t *testing.T) {
	w := load(t, write(t, files{
		"models.JSON": `{"good": {"provider": "ollama", "model": "q"},
			"bad": {"provider": "openai", "model": "q", "apiKey": "sk-secret"},
			"twice": {"provider": "ollama", "model": "q"}, "twice": {}}`,
		"a/agents/A.JSON": `{"model": "bad", "task": "tea"}`,
		"b/agents/A.JSON": `{"model": "good", "task": "tea"}`,
	}))
	expectProblems(t, w.Problems(), `models.JSON:2 did you mean "apiKeyEnv"`, "models.JSON:3 repeated",
		`a/agents/A.JSON:1 "bad" cannot be used`)
	expectEqual(t, slices.Collect(maps.Keys(w.Models)), []string{"good"})
	expectEqual(t, strings.Contains(w.Problems().Error(), "sk-secret"), false)
}

func TestAnOverrideReplacesTheModelOfHostedBuyersOnly(t *testing.T) {
	dir := write(t, files{
		"m/agents/A.JSON": `{"model": "gone", "task": "tea"}`,
		"m/agents/B.JSON": `{"remote": true, ` + someMandate + `}`,
		"m/agents/C.JSON": `{"catalog": [{"item": "tea", "price": 1}]}`,
	})
	w, err := Load(dir, "openai:x")
	must(t, err)
	expectProblems(t, w.Problems())
	agents := w.Agoras[0].Agents
	expectEqual(t, []string{agents[0].Model, agents[1].Model, agents[2].Model}, []string{"openai:x", "builtin", "builtin"})

	w, err = Load(dir, "builtin")
	must(t, err)
	expectProblems(t, w.Problems(), `A.JSON:1 needs "goals"`, `A.JSON:1 needs a "budget"`)
}

func TestAnUnreadableModelsFileIsLeftOutOfARun(t *testing.T) {
	for _, text := range []string{`{"a": {"apiKey": "SECRET" "model": "q"}}`, `[{"apiKey": "SECRET"}]`, `KEY=SECRET`} {
		w := load(t, write(t, files{"models.JSON": text, "m/agents/A.JSON": `{"budget": 1, "goals": ["tea"]}`}))
		copied, err := w.Vary("m", nil)
		must(t, err)
		expectEqual(t, string(copied["configurations/models.JSON"]), maskedFile)
		dir := t.TempDir()
		must(t, copied.WriteTo(dir))
		expectEqual(t, load(t, dir).allModelsBroken, true)
	}
}

func TestASecretInModelsIsRefusedAndReachesNoRun(t *testing.T) {
	const sound = `"good": {"provider": "openai", "model": "q", "headers": {"X-Title": "Shop", "api-key": "${KEY}"}}`
	for _, keys := range []string{
		`"headers": {"Authorization": "Bearer SECRET"}`, `"headers": "api-key: SECRET"`,
		`"headers": {"api-key": ["SECRET"]}`, `"extraBody": {"auth": {"api_key": "SECRET"}}`,
		`"apiKey": "SECRET"`, `"apiKeyEnv": "sk-SECRET"`, `"baseUrl": "https://me:SECRET@box.example"`,
		`"headers": {"Authorization: Bearer SECRET": ""}`, `"headers": {"api key": "SECRET"}`,
		`"apiKeyEnv": ["sk-SECRET"]`, `"baseUrl": "https://box.example#SECRET"`,
		`"apiKeyEnv": "sk-SECRET", "apiKeyEnv": "KEY"`, `"headers": {"api-key": "SECRET", "api-key": "${KEY}"}`,
		`"apiKey": "SECRET"}, "bad": {"provider": "openai", "model": "q"`,
		`"retries": -1}, "apiKey": "SECRET", "other": {`, `"retries": -1 /* "apiKey": "SECRET" */`,
	} {
		w := load(t, write(t, files{
			"models.JSON":     `{` + sound + `, "bad": {"provider": "openai", "model": "q", ` + keys + `}}`,
			"m/agents/A.JSON": `{"model": "good", "task": "tea"}`,
		}))
		copied, err := w.Vary("m", nil)
		must(t, err)
		if text := w.Problems().Error() + string(copied["configurations/models.JSON"]); strings.Contains(text, "SECRET") {
			t.Errorf("the secret is in %s", text)
		}
		dir := t.TempDir()
		must(t, copied.WriteTo(dir))
		expectEqual(t, slices.Collect(maps.Keys(w.Models)), []string{"good"})
		expectEqual(t, load(t, dir).Models, w.Models)
	}
}
