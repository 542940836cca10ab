package main

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

// madeRemote says whether --remote names an agent.
func (c *serveCommand) madeRemote(agentName, agoraName string) bool {
	id := agora.ID(agoraName + "/" + agentName)
	return slices.ContainsFunc(c.RemoteAgents, func(named string) bool { return agora.ID(named) == id })
}

// checkRemoteAgents finds a misspelt name, whose agent the server would go on hosting.
func (c *serveCommand) checkRemoteAgents(in *invocation, e *executor.Executor) error {
	for _, named := range c.RemoteAgents {
		agoraName, agentName, found := strings.Cut(named, "/")
		if !found {
			return usagef("--remote: write %q as AGORA/NAME", named)
		}
		_, err := e.Agent(in.ctx, agentName, agoraName)
		if err != nil {
			return usagef("--remote: %w", err)
		}
	}
	return nil
}
