package lab

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/llm"
)

// Choice is one model for all buyers.
type Choice struct {
	Model     string `json:"model,omitempty"`
	BaseURL   string `json:"baseUrl,omitempty"`
	APIKeyEnv string `json:"apiKeyEnv,omitempty"`
	ReplyMode string `json:"replyMode,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`

	MaxReplyTokens int `json:"maxReplyTokens,omitempty"`
}

// Over returns the choice with an earlier one for what it leaves out. Another model inherits nothing.
func (c Choice) Over(earlier Choice) Choice {
	if c.Model != "" && c.Model != earlier.Model {
		return c
	}
	c.Model = earlier.Model
	c.BaseURL = cmp.Or(c.BaseURL, earlier.BaseURL)
	c.APIKeyEnv = cmp.Or(c.APIKeyEnv, earlier.APIKeyEnv)
	c.ReplyMode = cmp.Or(c.ReplyMode, earlier.ReplyMode)
	c.Reasoning = cmp.Or(c.Reasoning, earlier.Reasoning)
	c.MaxReplyTokens = cmp.Or(c.MaxReplyTokens, earlier.MaxReplyTokens)
	return c
}

// Options returns the executor's options for the choice.
func (c Choice) Options(workspace *config.Workspace) (executor.Options, error) {
	options := executor.Options{BuyerModel: c.Model}
	if c.Model == "" || baseline.NeedsNoModel(c.Model) {
		if c != (Choice{Model: c.Model}) {
			return options, invalid("--base-url, --api-key-env, --reply-mode, --reasoning and --max-reply-tokens " +
				"need a --model such as openai:NAME")
		}
		return options, nil
	}
	model, named := workspace.Models[c.Model]
	if !named && strings.HasPrefix(c.Model, baseline.Prefix) {
		return options, invalid("there is no %q: the baselines are %s", c.Model, strings.Join(baseline.Names(), ", "))
	}
	if !named {
		var ok bool
		model.Provider, model.Model, ok = strings.Cut(c.Model, ":")
		if !ok {
			return options, unknownModel(c.Model, workspace)
		}
	}
	model.BaseURL, model.APIKeyEnv = cmp.Or(c.BaseURL, model.BaseURL), cmp.Or(c.APIKeyEnv, model.APIKeyEnv)
	model.ReplyMode = cmp.Or(llm.ReplyMode(c.ReplyMode), model.ReplyMode)
	model.Reasoning = cmp.Or(llm.Reasoning(strings.ToLower(c.Reasoning)), model.Reasoning)
	model.MaxTokens = cmp.Or(c.MaxReplyTokens, model.MaxTokens)
	if err := model.Validate(); err != nil {
		return options, invalid("the model %s: %v", c.Model, err)
	}
	options.Models = map[string]llm.Config{c.Model: model}
	return options, nil
}

func unknownModel(name string, workspace *config.Workspace) error {
	if len(workspace.ModelProblems) > 0 {
		return invalid("models.JSON has no usable model %q. It has these errors:\n%v", name, workspace.ModelProblems)
	}
	known := append(slices.Sorted(maps.Keys(workspace.Models)), agent.Builtin)
	return invalid("the model %q is neither in models.JSON nor of the form provider:model, such as ollama:qwen2.5%s",
		name, spell.Hint(name, known))
}
