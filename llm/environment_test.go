package llm

import (
	"fmt"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

func TestHeadersAndExtraBodyAreSent(t *testing.T) {
	t.Setenv("GATE", secret)
	for _, provider := range wires {
		c := keyed(t, provider)
		c.Headers = &Headers{"x-title": "Shop $5", "authorization": "Token ${GATE}"}
		c.ExtraBody = `{"seed": 12345678901234567890, "route": {"api_key": "${GATE}"}, "tool_choice": null}`
		r := scripted(t, c, fine)
		r.mustEvaluate(t, planRequest)
		wantEqual(t, r.last().Header.Get("X-Title"), "Shop $5")
		wantEqual(t, r.last().Header.Values("Authorization"), []string{"Token " + secret})
		wantEqual(t, r.fields("seed", "route", "tool_choice"),
			`{"route":{"api_key":"`+secret+`"},"seed":12345678901234567890}`)
		wantNoText(t, fmt.Sprint(r.Config(), *r.Config().Headers), secret)
	}
}

func TestExtraBodyIsMergedAndLeavesASchemasOrder(t *testing.T) {
	r := scripted(t, Config{ReplyMode: ReplySchema, ExtraBody: `{"response_format": {"json_schema": {"strict": false}}}`}, fine)
	r.mustEvaluate(t, planRequest)
	wantText(t, r.last().Body, planSchema, `"strict":false`, `"type":"json_schema"`)
}

func TestAVariablesValueIsInNoResultOrError(t *testing.T) {
	t.Setenv("GATE", "Bearer "+secret)
	for _, c := range []Config{{Headers: &Headers{"X-Gate": "${GATE}"}}, {ExtraBody: `{"a": ["${GATE}"]}`}} {
		r := scripted(t, c, llmtest.Reply{Content: "got " + secret}, complaint(401, "bad: "+secret))
		wantEqual(t, r.mustEvaluate(t, planRequest).Response, "got [redacted]")
		_, err := r.Evaluate(t.Context(), planRequest)
		wantError(t, err, "(bad: [redacted]); check the credentials in GATE")
	}
}

func TestAnUnusableVariableFailsTheCall(t *testing.T) {
	for value, want := range map[string]string{"": "set the environment variable GATE", "SECRET\nmore": "line break"} {
		t.Setenv("GATE", value)
		r := scripted(t, Config{Headers: &Headers{"X-Gate": "${GATE}"}}, fine)
		_, err := r.Evaluate(t.Context(), planRequest)
		wantError(t, err, want)
		wantNoText(t, err.Error(), "SECRET")
		wantEqual(t, r.calls(), 0)
	}
}

func TestMistakesInHeadersAndExtraBody(t *testing.T) {
	const literal = "put it in an environment variable"
	header := func(name, value string) Config { return Config{Headers: &Headers{name: value}} }
	for _, c := range []struct {
		config Config
		want   string
	}{
		{header("Authorization", "Basic SECRET"), literal},
		{header("api-key", "$SECRET"), literal},
		{header("Helicone-Auth", "SECRET"), literal},
		{header("X-Gate", "Bearer SECRET"), literal},
		{header("X-Gate", "sk-or-v1-SECRET0123456789"), literal},
		{header("X-Gate", "${SECRET0123456789abcdefghijklmnop}"), literal},
		{header("X-Gate", "${SECRET:-none}"), "names no environment variable"},
		{header("api-key: SECRET", ""), "a colon"},
		{header("X-Gate", "SECRET\r\nHost: b"), "line break"},
		{header("host", "b"), "cannot set host"},
		{Config{Headers: &Headers{"X-A": "1", "x-a": "2"}}, "two spellings"},
		{Config{ExtraBody: `{"sources": [{"apiKey": "SECRET"}]}`}, literal},
		{Config{ExtraBody: `{"max_tokens": 5}`}, `use the key "maxTokens"`},
		{Config{ExtraBody: `["SECRET"]`}, "not a JSON object"},
	} {
		c.config.Provider, c.config.Model = "openai", "tiny"
		err := c.config.Validate()
		wantError(t, err, c.want)
		wantNoText(t, err.Error(), "SECRET")
	}
	newModel(t, Config{
		Headers:   &Headers{"Idempotency-Key": "run-7", "HTTP-Referer": "https://shop.example", "Cookie": "id=${ID}"},
		ExtraBody: `{"prompt_cache_key": "shop", "eos_token": "</s>"}`,
	})
}
