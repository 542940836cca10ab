package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/llm"
)

type evaluationRequest struct {
	Model string `json:"model" doc:"A name from models.JSON."`
	llm.Prompt
}

type evaluationResult struct {
	Response       string `json:"response"`
	ResponseTokens int    `json:"responsetokens"`
	PromptTokens   int    `json:"prompttokens"`
	Estimated      bool   `json:"estimated" doc:"The provider left out a count, so it is an estimate."`
	CutOff         bool   `json:"cutoff,omitempty" doc:"The token limit stopped the response."`
	Warning        string `json:"warning,omitempty" doc:"The server seems to have cut the prompt. It says what to do."`
}

func (s *server) addEvaluations() {
	route(s, huma.Operation{
		Method: http.MethodPost, Path: "/v1/evaluations", OperationID: "evaluatePrompt", Tags: []string{"tools"}, Summary: "Send one prompt to a model",
		Description: "The parts are joined in the order system, agora, task, memory. At least one must be given.",
	}, s.evaluatePrompt)
}

func (s *server) evaluatePrompt(ctx context.Context, in *body[evaluationRequest]) (*body[evaluationResult], error) {
	result, err := s.executor.Evaluate(ctx, in.Body.Model, in.Body.Prompt)
	return reply(evaluationResult{
		Response: result.Response, ResponseTokens: result.ResponseTokens, PromptTokens: result.PromptTokens,
		Estimated: result.Estimated, CutOff: result.CutOff, Warning: result.Warning,
	}, err)
}
