package llm

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/shopspring/decimal"
)

func TestDefaults(t *testing.T) {
	filled := func(url, keyEnv string, context, reply, inFlight int, timeout time.Duration) Config {
		return Config{
			Model: "tiny", BaseURL: url, APIKeyEnv: keyEnv, ContextTokens: context, MaxTokens: reply,
			MaxInFlight: inFlight, Timeout: timeout, ReplyMode: ReplyTools, Retries: new(3),
		}
	}
	hosted := func(url, keyEnv string) Config { return filled(url, keyEnv, 128_000, 4096, 64, 2*time.Minute) }
	local := func(url string, inFlight int) Config { return filled(url, "", 8192, 1024, inFlight, 5*time.Minute) }
	ollama := func(url string, context, reply int, reasoning Reasoning) Config {
		c := filled(url, "", context, reply, 4, 30*time.Minute)
		c.ReplyMode, c.Reasoning = ReplySchema, reasoning
		return c
	}
	for _, c := range []struct{ given, want Config }{
		{Config{Provider: "openai"}, hosted("https://api.openai.com/v1", "OPENAI_API_KEY")},
		{Config{Provider: "openai", BaseURL: "https://api.openai.com/v1/"}, hosted("https://api.openai.com/v1", "OPENAI_API_KEY")},
		{Config{Provider: "anthropic", BaseURL: "https://api.anthropic.com"}, hosted("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY")},
		{Config{Provider: "gemini"}, hosted("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY")},
		{Config{Provider: "ollama"}, ollama("http://127.0.0.1:11434/v1", 8192, 1024, ReasoningNone)},
		{Config{Provider: "ollama", Reasoning: ReasoningLow}, ollama("http://127.0.0.1:11434/v1", 8192, 2048, ReasoningLow)},
		{Config{Provider: "ollama", BaseURL: "http://box.example/"}, ollama("http://box.example/v1", 8192, 1024, ReasoningNone)},
		{Config{Provider: "openai", BaseURL: "http://box.example"}, local("http://box.example", 64)},
		{Config{Provider: "openai", BaseURL: "http://api.openai.com/v1"}, local("http://api.openai.com/v1", 64)},
		{Config{Provider: "ollama", ContextTokens: 2048}, ollama("http://127.0.0.1:11434/v1", 2048, 512, ReasoningNone)},
	} {
		c.want.Provider = c.given.Provider
		wantEqual(t, newModel(t, c.given).Config(), c.want)
	}
}

// Runs of an experiment are named after a digest of this JSON, so a new field must not show while it is unused.
func TestUnusedLaterFieldsAreNotEncoded(t *testing.T) {
	text, _ := json.Marshal(Config{})
	wantEqual(t, string(text), `{"Provider":"","Model":"","BaseURL":"","APIKeyEnv":"","Temperature":null,"MaxTokens":0,`+
		`"ReplyMode":"","ContextTokens":0,"Timeout":0,"Retries":null,"MaxInFlight":0,"InputPrice":"0","OutputPrice":"0"}`)
}

func TestConfigIsCopied(t *testing.T) {
	given := Config{Retries: new(0), Temperature: new(0.5)}
	m := newModel(t, given)
	*given.Retries, *m.Config().Temperature = 9, 2
	wantEqual(t, *m.Config().Retries, 0)
	wantEqual(t, *m.Config().Temperature, 0.5)
}

func TestValidateNamesEveryMistake(t *testing.T) {
	minus := decimal.NewFromInt(-1)
	_, err := New(Config{
		Provider: "openai", BaseURL: "localhost:8080", APIKeyEnv: "$KEY", Temperature: new(math.NaN()), MaxTokens: -1,
		ReplyMode: "json", ContextTokens: -1, Timeout: -1, Retries: new(-1), MaxInFlight: -1,
		InputPrice: minus, OutputPrice: minus,
	})
	wantError(t, err, "model is", "baseUrl", "apiKeyEnv", "temperature", "maxTokens", "replyMode", "contextTokens",
		"timeout", "retries", "maxInFlight", "inputPrice", "outputPrice")
}

func TestValidateSaysTheFix(t *testing.T) {
	for want, c := range map[string]Config{
		"provider is missing":        {},
		`use "openai" (also for`:     {Provider: "llama.cpp"},
		"use 0 to 1":                 {Provider: "anthropic", Temperature: new(1.5)},
		"ends in /chat/completions":  {Provider: "openai", BaseURL: "http://box.example/v1/chat/completions"},
		"no room for a prompt":       {Provider: "ollama", MaxTokens: 8192},
		"has a user, query or fragm": {Provider: "openai", BaseURL: "http://box.example/v1?v=1"},
	} {
		wantError(t, c.Validate(), want)
	}
}

func TestValidateNeverRepeatsASecret(t *testing.T) {
	for _, c := range []Config{
		{APIKeyEnv: "sk-proj-SECRET"},
		{APIKeyEnv: "AIzaSy_SECRET"},
		{APIKeyEnv: "gsk_SECRET0123456789abcdefghijklmnop"},
		{BaseURL: "https://me:SECRET@box.example/v1"},
		{BaseURL: "https://box.example/v1?key=SECRET"},
		{BaseURL: "://SECRET"},
	} {
		c.Provider, c.Model = "openai", "tiny"
		err := c.Validate()
		wantError(t, err)
		wantNoText(t, err.Error(), "SECRET")
	}
}

func TestCost(t *testing.T) {
	priced := newModel(t, Config{InputPrice: decimal.RequireFromString("0.15"), OutputPrice: decimal.RequireFromString("0.6")})
	cost, known := priced.Cost(410, 25)
	wantEqual(t, cost.String(), "0.0000765")
	wantEqual(t, known, true)
	_, known = newModel(t, Config{}).Cost(410, 25)
	wantEqual(t, known, false)
}
