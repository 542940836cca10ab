package llm

import (
	"encoding/json"
	"testing"

	"github.com/agora/agora/internal/testing/llmtest"
)

const (
	chatStart = `{"model":"tiny","max_tokens":1024,
		"messages":[{"role":"system","content":"S\n\nA"},{"role":"user","content":"T\n\nM"}]`
	messagesStart = `{"model":"tiny","max_tokens":1024,
		"system":[{"type":"text","text":"S\n\nA","cache_control":{"type":"ephemeral"}}],
		"messages":[{"role":"user","content":[{"type":"text","text":"T\n\nM"}]}]`
)

func TestChatRequests(t *testing.T) {
	for mode, want := range map[ReplyMode]string{
		ReplyText: chatStart + `}`,
		ReplyTools: chatStart + `,"tool_choice":"required","tools":[{"type":"function",
			"function":{"name":"submit_plan","description":"Plan.","parameters":` + planSchema + `}}]}`,
		ReplySchema: chatStart + `,"response_format":{"type":"json_schema",
			"json_schema":{"name":"submit_plan","description":"Plan.","schema":` + planSchema + `}}}`,
	} {
		for _, provider := range []string{"openai", "ollama", "gemini"} {
			r := scripted(t, Config{Provider: provider, ReplyMode: mode}, fine)
			r.mustEvaluate(t, planRequest)
			if provider == "ollama" {
				wantJSON(t, r.last().Body, `{"reasoning_effort":"none",`+want[1:])
				continue
			}
			wantJSON(t, r.last().Body, want)
		}
	}
}

func TestMessagesRequests(t *testing.T) {
	for mode, want := range map[ReplyMode]string{
		ReplyText: messagesStart + `}`,
		ReplyTools: messagesStart + `,"tool_choice":{"type":"tool","name":"submit_plan"},
			"tools":[{"name":"submit_plan","description":"Plan.","input_schema":` + planSchema + `}]}`,
		ReplySchema: messagesStart + `,"output_config":{"format":{"type":"json_schema","schema":` +
			string(forAnthropic([]byte(planSchema))) + `}}}`,
	} {
		r := scripted(t, Config{Provider: "anthropic", ReplyMode: mode}, fine)
		r.mustEvaluate(t, planRequest)
		wantJSON(t, r.last().Body, want)
		wantEqual(t, r.last().Header.Get("Anthropic-Version"), "2023-06-01")
	}
}

func TestSchemaKeepsItsOrder(t *testing.T) {
	for _, c := range []Config{{ReplyMode: ReplyTools}, {ReplyMode: ReplySchema}, {Provider: "anthropic"}} {
		r := scripted(t, c, fine)
		r.mustEvaluate(t, planRequest)
		wantText(t, r.last().Body, planSchema)
	}
}

func TestTemperatureIsSentOnlyIfSet(t *testing.T) {
	for _, c := range []Config{{}, {Model: "gpt-5.1"}, {Provider: "anthropic"}} {
		unset := scripted(t, c, fine)
		unset.mustEvaluate(t, planRequest)
		wantNoText(t, unset.last().Body, "temperature")

		c.Temperature = new(0.0)
		zero := scripted(t, c, fine)
		zero.mustEvaluate(t, planRequest)
		wantText(t, zero.last().Body, `"temperature":0`)
	}
}

func TestOpenAIItselfGetsTheNewLimitName(t *testing.T) {
	q := question{config: Config{Provider: "openai"}.withDefaults()}
	wantEqual(t, q.sendsLegacyLimit(), false)
	q.refused = featureLimitName
	wantEqual(t, q.sendsLegacyLimit(), true)
}

func TestPromptWithAnEmptyHalf(t *testing.T) {
	for want, prompt := range map[string]Prompt{
		"S\n\nA": {System: "S", Agora: "A", Task: " \n"},
		"M":      {Memory: "M"},
	} {
		wantEqual(t, prompt.String(), want)
		for _, provider := range wires {
			r := scripted(t, Config{Provider: provider}, fine)
			r.mustEvaluate(t, Request{Prompt: prompt})
			wantEqual(t, r.last().Prompt, want)
			wantText(t, r.last().Body, `"role":"user"`)
			wantNoText(t, r.last().Body, "system")
		}
	}
}

func TestBadRequestsAreNotSent(t *testing.T) {
	r := scripted(t, Config{}, fine)
	for want, request := range map[string]Request{
		"prompt is empty": {Prompt: Prompt{Task: " "}},
		"has no name":     {Prompt: planRequest.Prompt, Reply: &Function{}},
		"not valid JSON":  {Prompt: planRequest.Prompt, Reply: &Function{Name: "f", Parameters: []byte("{")}},
	} {
		_, err := r.Evaluate(t.Context(), request)
		wantError(t, err, want)
	}
	wantEqual(t, r.calls(), 0)
}

func TestEvaluation(t *testing.T) {
	server := llmtest.OpenAI(t, llmtest.Script(fine))
	result, err := Evaluation(t.Context(), Config{Provider: "openai", Model: "tiny", BaseURL: server.URL}, "S", "A", "T", "M")
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, server.Requests()[0].Body, chatStart+"}")
	encoded, _ := json.Marshal(result)
	wantJSON(t, string(encoded), `{"response":"fine","content":"fine","responsetokens":25,"prompttokens":410}`)

	_, err = Evaluation(t.Context(), Config{}, "S", "A", "T", "M")
	wantError(t, err, "provider is missing")
}
