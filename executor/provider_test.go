package executor_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestAFailedCallLeavesItsPromptAndCause(t *testing.T) {
	down := llmtest.Reply{Status: http.StatusServiceUnavailable, Body: "Loading"}
	w, server := withModel(t, llmtest.Script(append(plans(down, down), story()...)...))
	m := open(t, w)
	m.run()
	equal(t, "calls", m.run().Calls, 0)
	entries := m.file("Xenos").Conversation
	equal(t, "a beginning and two failures", len(entries), 3)
	equal(t, "prompt", entries[1].Prompt.String(), server.Requests()[0].Prompt)
	contains(t, entries[1].Error, "503", "Loading")
	contains(t, entries[2].Error, "503", "Loading")

	summary := m.run()
	expect(t, summary, "success finished 19.50")
	equal(t, "calls", summary.Calls, 5)
	equal(t, "what follows the failures", m.file("Xenos").Conversation[3].Response, story()[0].Content)
}

func TestASellersFailedCallLeavesItsPromptAndCause(t *testing.T) {
	server := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Status: http.StatusUnauthorized}))
	m := open(t, worktest.Heraklion(t).With(modelsFile(server, "")).Set("heraklion/agents/Moe.JSON", `{"model": "m"}`))
	contains(t, m.run().Reason, "Moe could not answer")
	moe := m.file("Moe")
	equal(t, "entries, calls and steps", fmt.Sprint(len(moe.Conversation), moe.Calls, moe.Steps), "1 0 0")
	equal(t, "prompt", moe.Conversation[0].Prompt.String(), server.Requests()[0].Prompt)
	contains(t, moe.Conversation[0].Error, "401")
}

func TestAFallbackAsksWhatSchemaModeWouldHaveAsked(t *testing.T) {
	lastRequest := func(mode string) string {
		w, server := withModel(t, func(request llmtest.Request) llmtest.Reply {
			if strings.Contains(request.Body, `"tools":`) {
				return llmtest.Reply{Status: http.StatusBadRequest, Body: "m does not support tools"}
			}
			return story()[0]
		})
		m := open(t, w.With(modelsFile(server, `"replyMode": "`+mode+`"`)).Set(xenosFile, `{"tools": ["eval"]}`))
		m.call()
		equal(t, "the recorded prompt", m.file("Xenos").Conversation[1].Prompt.String(), lastPrompt(server))
		return server.Requests()[len(server.Requests())-1].Body
	}
	fallback := lastRequest("tools")
	contains(t, fallback, `"enum":["eval"]`)
	equal(t, "the request", fallback, lastRequest("schema"))
}

func TestAMalformedCallIsAskedForAgain(t *testing.T) {
	broken := llmtest.Reply{FinishReason: "function_call_filter: MALFORMED_FUNCTION_CALL"}
	w, server := withModel(t, llmtest.Script(append(plans(broken), story()...)...))
	expect(t, open(t, w).run(), "success finished 19.50")
	contains(t, server.Requests()[1].Prompt, "malformed function call")
}

func TestACutPromptIsFlaggedInTheConversation(t *testing.T) {
	cut := story()[0]
	cut.PromptTokens = 64
	m := open(t, scripted(t, cut))
	m.call()
	contains(t, m.file("Xenos").Conversation[1].Warning, "cut the prompt", "contextTokens")
}
