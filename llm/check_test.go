package llm

import (
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

func TestCheckUsesTheReplyMode(t *testing.T) {
	for mode, want := range map[ReplyMode]string{ReplyTools: `"tools"`, ReplySchema: `"response_format"`, ReplyText: `"messages"`} {
		r := scripted(t, Config{ReplyMode: mode}, fine)
		if err := r.Check(t.Context()); err != nil {
			t.Error(err)
		}
		wantText(t, r.last().Body, want)
	}
}

func TestCheckSaysWhatToFix(t *testing.T) {
	for _, c := range []struct {
		config Config
		reply  llmtest.Reply
		want   string
	}{
		{Config{}, llmtest.Reply{Status: 401}, "no API key was sent: set apiKeyEnv"},
		{keyed(t, "anthropic"), complaint(401, "invalid x-api-key"), "check the API key in TEST_KEY"},
		{keyed(t, "gemini"), llmtest.Reply{Status: 400, Body: `[{"error":{"code":400,"message":"API key not valid."}}]`},
			"(API key not valid.); check the API key"},
		{Config{Provider: "anthropic"}, complaint(404, "model: tiny"), "check the model's name"},
		{Config{Provider: "ollama"}, complaint(404, `model "tiny" not found`), "ollama pull tiny"},
		{Config{}, complaint(400, "tiny does not support tools"), `set replyMode to "schema" or "text"`},
		{Config{ReplyMode: ReplySchema}, complaint(400, "response_format is unavailable"), `set replyMode to "tools" or "text"`},
		{Config{}, llmtest.Reply{Status: 404}, "provider fits the server"},
		{Config{}, llmtest.Reply{Status: 429}, "rate limit"},
		{Config{}, llmtest.Reply{Body: "<html>"}, "usually ends in /v1"},
		{Config{}, llmtest.Reply{FinishReason: "length"}, "raise maxTokens"},
		{Config{}, llmtest.Reply{}, "the reply is blank"},
	} {
		r := scripted(t, c.config, c.reply, fine)
		wantError(t, r.Check(t.Context()), c.want)
		wantEqual(t, r.calls(), 1)
	}
}

func TestCheckFindsAWrongURL(t *testing.T) {
	plain := llmtest.OpenAI(t, llmtest.Script(fine))
	selfSigned := httptest.NewUnstartedServer(nil)
	selfSigned.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	selfSigned.StartTLS()
	defer selfSigned.Close()
	for url, want := range map[string]string{
		strings.TrimSuffix(plain.URL, "/v1"):           `may lack /v1: try "` + plain.URL,
		strings.Replace(plain.URL, "http", "https", 1): "begin baseUrl with http://",
		selfSigned.URL: "add the server's certificate",
	} {
		wantError(t, newModel(t, Config{BaseURL: url}).Check(t.Context()), want)
	}
}
