package httpapi

import (
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/llmtest"
)

func TestEvaluation(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(
		llmtest.Reply{Content: "Καλημέρα", PromptTokens: 12, ResponseTokens: 3},
		llmtest.Reply{Content: "Hel", FinishReason: "length"},
	))
	s := start(t, setup{executor: withModel(model)})
	s.post("/v1/evaluations", `{"memory": "M", "task": "T", "agora": "A", "system": "S", "model": "mock"}`).
		is(200, `{"response":"Καλημέρα","responsetokens":3,"prompttokens":12,"estimated":false}`)
	equal(t, "the prompt", model.Requests()[0].Prompt, "S\n\nA\n\nT\n\nM")
	s.post("/v1/evaluations", prompt).is(200, `"estimated":true`, `"cutoff":true`)
}

func TestBadEvaluationsReachNoModel(t *testing.T) {
	model := llmtest.OpenAI(t, llmtest.Script(llmtest.Reply{Content: "Hello."}))
	s := start(t, setup{executor: withModel(model)})
	for content, cause := range map[string]string{
		`{"model": "mock", "task": "T", "baseUrl": "` + model.URL + `"}`: "body.baseUrl: unexpected property",
		`{"model": "mock", "task": 5}`:                                   "body.task: expected string",
		`{"model": {"provider": "openai"}, "task": "T"}`:                 "body.model: expected string",
		`{"task": "T"}`:     "model",
		`{"model": "mock"}`: "the prompt is empty",
	} {
		s.post("/v1/evaluations", content).refuses(422, agora.CodeInvalid, cause)
	}
	s.post("/v1/evaluations", `{"model": "mok", "task": "T"}`).refuses(422, agora.CodeUnknownModel, "mock")
	equal(t, "model calls", len(model.Requests()), 0)
}
