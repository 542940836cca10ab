package executor

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/internal/runtime/evaluator"
	"github.com/agora/agora/internal/runtime/metrics"
	"github.com/agora/agora/llm"
)

// ModelCall is one request to a model.
type ModelCall struct {
	// Agora and Agent are names, and empty for Evaluate.
	Agora, Agent string
	// Model is the name of the model's configuration.
	Model   string
	Request llm.Request
	// Job names the evaluation that the call is part of. In Lockstep it is the same
	// in every run with the same seed and replies.
	Job string
}

// Interceptor stands between the executor and its models, such as to record or
// limit calls. next makes the real call. An error or a panic pauses the conversation.
type Interceptor func(
	ctx context.Context, call ModelCall, next func(context.Context) (llm.Result, error),
) (llm.Result, error)

func modelConfigs(workspace *config.Workspace, options Options) map[string]llm.Config {
	configs := map[string]llm.Config{}
	maps.Copy(configs, workspace.Models)
	maps.Copy(configs, options.Models)
	return configs
}

func openModels(workspace *config.Workspace, options Options, counts *metrics.Metrics) (*evaluator.Models, error) {
	how := evaluator.ModelOptions{Lockstep: options.Lockstep, Metrics: counts, Logger: options.Logger}
	if options.Intercept != nil {
		how.Intercept = func(
			ctx context.Context, call evaluator.Call, next func(context.Context) (llm.Result, error),
		) (llm.Result, error) {
			return options.Intercept(ctx, ModelCall(call), next)
		}
	}
	models, err := evaluator.OpenModels(modelConfigs(workspace, options), how)
	if name := options.BuyerModel; err == nil && name != "" && !baseline.NeedsNoModel(name) {
		_, err = models.Find(name)
	}
	return models, err
}

// ModelNames returns what an agent file's model may be, "builtin" first.
func (e *Executor) ModelNames() []string {
	return append([]string{agent.Builtin}, e.evaluator.Models.Names()...)
}

// ModelsWithoutKey returns the models whose API key is missing from the environment, so that any call would fail.
func (e *Executor) ModelsWithoutKey() []string {
	return slices.DeleteFunc(e.evaluator.Models.Names(), func(name string) bool {
		model, err := e.evaluator.Models.Find(name)
		if err != nil {
			return true
		}
		variable := model.Config().APIKeyEnv
		return variable == "" || strings.TrimSpace(os.Getenv(variable)) != ""
	})
}

// Evaluate sends one prompt to a configured model, outside any conversation.
func (e *Executor) Evaluate(ctx context.Context, modelName string, prompt llm.Prompt) (llm.Result, error) {
	model, err := e.evaluator.Models.Find(modelName)
	if err != nil {
		return llm.Result{}, err
	}
	if prompt.String() == "" {
		return llm.Result{}, agora.Errorf(agora.CodeInvalid,
			"the prompt is empty: give at least one of system, agora, task and memory")
	}
	result, err := e.evaluator.Models.Ask(ctx, model,
		evaluator.Call{Model: modelName, Request: llm.Request{Prompt: prompt}})
	if err != nil && ctx.Err() == nil {
		err = agora.Errorf(agora.CodeModelFailed, "%v", err)
	}
	return result, err
}
