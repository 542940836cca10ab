package llm

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

// plan has keys out of order, spaces and a number that a float cannot hold: all must arrive as written.
const plan = `{"topic": "<olives>", "orderNo": 9007199254740993}`

var planCall = []Call{{Name: "submit_plan", Arguments: plan}}

type replyCase struct {
	name, body string
	want       Result
}

func testReplies(t *testing.T, provider, before, after string, cases []replyCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := scripted(t, Config{Provider: provider}, llmtest.Reply{Body: before + c.body + after})
			c.want.PromptTokens, c.want.ResponseTokens = 410, 25
			wantEqual(t, r.mustEvaluate(t, planRequest), c.want)
		})
	}
}

func TestChatReplies(t *testing.T) {
	testReplies(t, "openai", `{"id":1,"created":1.5,"choices":[`, `],"usage":{"prompt_tokens":410,"completion_tokens":25}}`, []replyCase{
		{"content is untouched", `{"message":{"content":" <think>a</think>\n{\"b\":1,} "}}`,
			Result{Response: " <think>a</think>\n{\"b\":1,} ", Content: " <think>a</think>\n{\"b\":1,} "}},
		{"content as parts", `{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},
			{"type":"text","text":"oli"},{"type":"image_url"},"ves"]}}`,
			Result{Response: "olives", Content: "olives", Reasoning: "hm", Repairs: []string{"joined content sent as parts"}}},
		{"reasoning parts of every kind", `{"message":{"content":[{"type":"Thinking","text":"a"},{"text":"b","thought":true},
			{"type":"reasoning.text","text":"c"},{"type":"text","channel":"analysis","text":"d"},{"id":1},
			{"type":"output_text","text":"olives"}]}}`,
			Result{Response: "olives", Content: "olives", Reasoning: "abcd", Repairs: []string{"joined content sent as parts"}}},
		{"a reasoning part alone", `{"message":{"content":{"type":"thinking","thinking":"hm"}}}`,
			Result{Reasoning: "hm", Repairs: []string{"joined content sent as parts"}}},
		{"parts of an unknown type or channel", `{"message":{"content":[{"type":"draft","text":"a"},{"channel":"x","text":"b"}]}}`,
			Result{Repairs: []string{"joined content sent as parts", noteUnknownBlock}}},
		{"content as an object", `{"message":{"content":` + plan + `}}`,
			Result{Response: plan, Content: plan, Repairs: []string{"content was JSON, not a string"}}},
		{"content as a list", `{"message":{"content":[` + plan + `]}}`,
			Result{Response: "[" + plan + "]", Content: "[" + plan + "]", Repairs: []string{"content was JSON, not a string"}}},
		{"arguments as an object, empty id",
			`{"message":{"content":null,"tool_calls":[{"id":"","function":{"name":"submit_plan","arguments":` + plan + `}}]}}`,
			Result{Response: plan, Calls: planCall, Repairs: []string{"a tool call had no id", "arguments were JSON, not a string"}}},
		{"arguments encoded twice are left to the reader",
			`{"message":{"content":"\n","tool_calls":[null,{"id":"c","function":{"name":"f","arguments":"\"{}\""}}]}}`,
			Result{Response: `"{}"`, Content: "\n", Calls: []Call{{"f", `"{}"`}}, Repairs: []string{"skipped a tool call with no function"}}},
		{"legacy function_call", `{"finish_reason":"function_call","message":{"function_call":{"name":"f","arguments":"{}"}}}`,
			Result{Response: "{}", Calls: []Call{{"f", "{}"}}, Repairs: []string{"read a legacy function_call"}}},
		{"function_call with no call", `{"finish_reason":"function_call","message":{"content":"a"}}`,
			Result{Response: "a", Content: "a"}},
		{"null before a choice", `null,{"message":{"content":"a"}},null`,
			Result{Response: "a", Content: "a", Repairs: []string{"skipped an empty choice"}}},
		{"all tokens spent on reasoning", `{"finish_reason":"length","message":{"content":"","reasoning_content":"hm"}}`,
			Result{Reasoning: "hm", CutOff: true}},
		{"reasoning as Ollama names it", `{"message":{"content":"a","reasoning":"hm"}}`,
			Result{Response: "a", Content: "a", Reasoning: "hm"}},
		{"cut off with no message", `{"finish_reason":"length"}`, Result{CutOff: true}},
		{"refusal", `{"message":{"content":null,"refusal":"No."}}`,
			Result{Response: "No.", Content: "No.", Repairs: []string{noteRefusal}}},
	})
}

func TestMessagesReplies(t *testing.T) {
	const usage = `,"usage":{"input_tokens":10,"cache_read_input_tokens":300,"cache_creation_input_tokens":100,"output_tokens":25}}`
	testReplies(t, "anthropic", `{`, usage, []replyCase{
		{"blocks are joined and usage counts once", `"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"oli"},
			{"type":"tool_use","id":"t","name":"submit_plan","input":` + plan + `},{"type":"text","text":"ves"}]`,
			Result{Response: "olives", Content: "olives", Reasoning: "hm", Calls: planCall}},
		{"tags stay in the content", `"content":[{"type":"text","text":"<thinking>a</thinking>b"}]`,
			Result{Response: "<thinking>a</thinking>b", Content: "<thinking>a</thinking>b"}},
		{"unknown blocks", `"content":[{"type":"redacted_thinking","data":"x"},{"type":"new"},null,{"type":"text","text":"a"}]`,
			Result{Response: "a", Content: "a", Repairs: []string{"skipped a content block of an unknown type"}}},
		{"cut off", `"stop_reason":"max_tokens","content":[]`, Result{CutOff: true}},
		{"refusal", `"stop_reason":"refusal","content":[]`, Result{Repairs: []string{noteRefusal}}},
	})
}

func TestParallelCallsStayApart(t *testing.T) {
	for _, provider := range wires {
		calls := []llmtest.Call{{Name: "f", Arguments: `{"a":1}`}, {Name: "g", Arguments: `{"b":2}`}}
		result := scripted(t, Config{Provider: provider}, llmtest.Reply{Calls: calls}).mustEvaluate(t, planRequest)
		wantEqual(t, result.Calls, []Call{{"f", `{"a":1}`}, {"g", `{"b":2}`}})
		wantEqual(t, result.Response, "{\"a\":1}\n{\"b\":2}")
	}
}

func TestHugeReplyIsRefused(t *testing.T) {
	r := scripted(t, Config{}, llmtest.Reply{Content: strings.Repeat("a", maxReplyBytes)})
	_, err := r.Evaluate(t.Context(), planRequest)
	wantError(t, err, "larger than 4 MiB")
	wantEqual(t, r.calls(), 1)
}

// cannedBody answers every call with 200 and the same body.
type cannedBody string

func (b cannedBody) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(b)))}, nil
}

// FuzzReply holds that whatever tidy lets through, langchaingo can read.
func FuzzReply(f *testing.F) {
	f.Add(`{"choices":[null,{"finish_reason":"function_call","message":{"content":[{"type":"text","text":"a"}],
		"tool_calls":[{"id":"","function":{"name":"f","arguments":{}}}]}}],"usage":{"prompt_tokens":1}}`)
	f.Add(`{"content":[{"type":"tool_use","name":"f","input":[]},{"type":"text"}],"stop_reason":null,"usage":[]}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, provider := range wires {
			q := question{Request: planRequest, config: Config{Provider: provider, BaseURL: "http://model.invalid"}.withDefaults()}
			result, failed := generate(t.Context(), cannedBody(body), q, environment{})
			if failed != nil && !failed.passing() || failed == nil && min(result.PromptTokens, result.ResponseTokens) < 1 {
				t.Errorf("%s: %+v, %#v", provider, result, failed)
			}
		}
	})
}
