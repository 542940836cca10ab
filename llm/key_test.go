package llm

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

const secret = "sk-test-0123456789/abcdefSECRET"

func keyed(t *testing.T, provider string) Config {
	t.Setenv("TEST_KEY", secret+"\n")
	return Config{Provider: provider, APIKeyEnv: "TEST_KEY"}
}

func TestNamedKeyIsSent(t *testing.T) {
	chat, messages := scripted(t, keyed(t, "openai"), fine), scripted(t, keyed(t, "anthropic"), fine)
	chat.mustEvaluate(t, planRequest)
	messages.mustEvaluate(t, planRequest)
	wantEqual(t, chat.last().Header.Get("Authorization"), "Bearer "+secret)
	wantEqual(t, messages.last().Header.Get("X-Api-Key"), secret)
}

func TestEnvironmentDoesNotReachAnotherURL(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OPENAI_ORGANIZATION", "OPENAI_MODEL"} {
		t.Setenv(name, secret)
	}
	for provider := range providers {
		r := scripted(t, Config{Provider: provider}, fine)
		r.mustEvaluate(t, planRequest)
		sent := r.last()
		wantNoText(t, fmt.Sprint(sent.Header, sent.Body), secret)
		wantEqual(t, sent.Header.Get("Authorization")+sent.Header.Get("X-Api-Key"), "")
	}
}

func TestUnusableKeyFailsTheCall(t *testing.T) {
	for value, want := range map[string]string{"": "set the environment variable TEST_KEY", "SECRET\nmore": "line break"} {
		t.Setenv("TEST_KEY", value)
		r := scripted(t, Config{APIKeyEnv: "TEST_KEY"}, fine)
		_, err := r.Evaluate(t.Context(), planRequest)
		wantError(t, err, want)
		wantNoText(t, err.Error(), "SECRET")
		wantEqual(t, r.calls(), 0)
	}
}

func TestEchoedKeyIsNotInErrors(t *testing.T) {
	for _, reply := range []llmtest.Reply{
		complaint(401, "Incorrect API key provided: "+secret),
		complaint(401, "Incorrect API key provided: sk-te*******SECRET."),
		complaint(401, "key …defSECRET is revoked"),
		complaint(500, strings.Repeat(".", 280)+secret),
		complaint(200, secret),
		{Status: 403, Body: `{"headers":"` + strings.ReplaceAll(secret, "/", `\/`) + `"}`},
		{Body: "<html>" + secret},
		{Status: 302, Header: http.Header{"Location": {"/login?key=" + strings.ReplaceAll(secret, "/", "%2F")}}},
	} {
		_, err := scripted(t, keyed(t, "openai"), reply).Evaluate(t.Context(), planRequest)
		wantError(t, err, redacted)
		wantNoText(t, err.Error(), "SECRET")
		wantNoText(t, err.Error(), "0123456789")
	}
}

func TestEchoedKeyIsNotInResults(t *testing.T) {
	escaped := `{"topic":"` + strings.ReplaceAll(secret, "-", `\u002D`) + `"}`
	for _, provider := range wires {
		reply := llmtest.Reply{Content: "got " + secret, Calls: []llmtest.Call{{Name: secret, Arguments: escaped}}}
		result := scripted(t, keyed(t, provider), reply).mustEvaluate(t, planRequest)
		wantEqual(t, result.Content, "got [redacted]")
		wantEqual(t, result.Calls, []Call{{redacted, `{"topic":"[redacted]"}`}})
		wantNoText(t, fmt.Sprint(result), "SECRET")
	}
	wantEqual(t, apiKey(secret).redactResult(Result{Reasoning: secret}).Reasoning, redacted)
}

func TestStandInKeyLeavesRepliesAlone(t *testing.T) {
	t.Setenv("TEST_KEY", "in")
	wantEqual(t, scripted(t, Config{APIKeyEnv: "TEST_KEY"}, fine).mustEvaluate(t, planRequest).Response, "fine")
}

func TestRedirectIsNotFollowed(t *testing.T) {
	for _, provider := range wires {
		other := scripted(t, Config{Provider: provider}, fine)
		target := other.server.URL + map[string]string{"openai": "/chat/completions", "anthropic": "/messages"}[provider]
		r := scripted(t, keyed(t, provider), llmtest.Reply{Status: 307, Header: http.Header{"Location": {target}}})
		_, err := r.Evaluate(t.Context(), planRequest)
		wantError(t, err, target, "set baseUrl")
		wantEqual(t, other.server.Connections(), 0)
	}
}
