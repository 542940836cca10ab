package main

import (
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab"
)

// modelFlags choose one model for all buyers.
type modelFlags struct {
	Model     string `group:"Model" placeholder:"NAME" help:"The buyers' model: a name from models.JSON, provider:model, builtin, or baseline:RULE."`
	BaseURL   string `group:"Model" placeholder:"URL" help:"The model's API address, such as http://127.0.0.1:8081/v1."`
	APIKeyEnv string `name:"api-key-env" group:"Model" placeholder:"VARIABLE" help:"The name of the variable that has the API key. Without this flag, no key is sent to --base-url."`
	ReplyMode string `group:"Model" placeholder:"MODE" help:"How the model returns its plan: tools, schema or text."`
	Reasoning string `group:"Model" placeholder:"LEVEL" help:"The model's reasoning effort: none, low, medium or high."`

	MaxReplyTokens int `group:"Model" placeholder:"N" help:"The most tokens in one reply, including reasoning."`
}

func (f modelFlags) options(workspace *config.Workspace) (executor.Options, error) {
	return lab.Choice(f).Options(workspace)
}
