package main

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/spell"
)

// findAgora refuses an agora whose files have errors.
func findAgora(workspace *config.Workspace, name string) (*config.Agora, error) {
	a, found := workspace.Agora(name)
	if !found {
		return nil, usagef("there is no agora %q in this workspace%s", name, spell.Hint(name, agoraNames(workspace)))
	}
	if len(a.Problems) > 0 {
		return nil, usagef("%v", a.Problems)
	}
	return a, nil
}

func findAgent(workspace *config.Workspace, agoraName, agentName string) (*config.Agora, *agent.Definition, error) {
	a, err := findAgora(workspace, agoraName)
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, who := range a.Agents {
		if agora.ID(who.Name) == agora.ID(agentName) {
			return a, who, nil
		}
		names = append(names, who.Name)
	}
	return nil, nil, usagef("the agora %s has no agent file for %q%s", a.Name, agentName, spell.Hint(agentName, names))
}

func agoraNames(workspace *config.Workspace) (names []string) {
	for _, a := range workspace.Agoras {
		names = append(names, a.Name)
	}
	return names
}
