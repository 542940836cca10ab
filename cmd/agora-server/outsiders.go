package main

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/lab"
	"github.com/agora/agora/internal/lab/outside"
	"github.com/agora/agora/internal/lab/report"
)

// outsideFlags bring agents that are programs of their own into a run. No variable stands for --agent:
// AGORA_AGENT is what such a program is given, and only the command line may name a command.
type outsideFlags struct {
	Agent []string `group:"Outside agents" env:"-" sep:"none" placeholder:"NAME=COMMAND" help:"Run your own program as the agent NAME. The name buyers or sellers means all of them. Repeatable."`

	AgentTimeout   time.Duration `group:"Outside agents" default:"1m" placeholder:"TIME" help:"How long to wait for an outside agent's next message (default ${default})."`
	AgentTimeLimit time.Duration `group:"Outside agents" default:"30m" placeholder:"TIME" help:"How long to wait for an outside agent in total, in one run (default ${default})."`
}

func (f outsideFlags) parse() (lab.Outsiders, error) {
	if f.AgentTimeout <= 0 || f.AgentTimeLimit <= 0 {
		return lab.Outsiders{}, usagef("--agent-timeout and --agent-time-limit must be more than 0")
	}
	return lab.ParseOutsiders(f.Agent, outside.Limits{Silence: f.AgentTimeout, Total: f.AgentTimeLimit})
}

// agentFailure says what went wrong with an agent of the run in a folder, and where to read more.
func agentFailure(dir string, a report.Agent) error {
	return fmt.Errorf("  %s\n    Its standard error is in %s",
		transcript.Printable(a.String()), filepath.Join(dir, a.Stderr))
}
