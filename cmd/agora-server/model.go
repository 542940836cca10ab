package main

import (
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab"
)

// modelFlags choose one model for all buyers.
type modelFlags struct {
	Model     string `placeholder:"NAME" help:"The buyers' model: a name from models.JSON, provider:model, builtin, or baseline:RULE."`
	BaseURL   string `placeholder:"URL" help:"Where that model is served, such as http://127.0.0.1:8081/v1."`
	APIKeyEnv string `name:"api-key-env" placeholder:"VARIABLE" help:"The environment variable that holds its key. Without it, no key goes to --base-url."`
	ReplyMode string `placeholder:"MODE" help:"How it is asked for a plan: tools, schema or text."`
	Reasoning string `placeholder:"LEVEL" help:"How long it may think: none, low, medium or high."`

	MaxReplyTokens int `placeholder:"N" help:"The limit on each of its replies, reasoning included."`
}

func (f modelFlags) options(workspace *config.Workspace) (executor.Options, error) {
	return lab.Choice(f).Options(workspace)
}
