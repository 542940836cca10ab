package main

import (
	"errors"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/store"
)

// check refuses a token that nobody could use. Even that one would close the server for good.
func (c *tokenCreateCommand) check(in *invocation) error {
	if err := access.CheckHolder(c.Role, c.Agora, c.Agent); err != nil {
		return err
	}
	workspace, err := config.Load(in.dir, "")
	if err != nil {
		return usageError{err}
	}
	if c.Role != access.Agent {
		return nil
	}
	a, found := workspace.Agora(c.Agora)
	switch {
	case !found:
		return usagef("there is no agora %q%s", c.Agora, spell.Hint(c.Agora, agoraNames(workspace)))
	case len(a.Faults) > 0:
		return usageError{a.Faults}
	case agora.ID(c.Agent) == agora.ID(a.Rules.Directory):
		return usagef("%s is the directory, for which nobody else can speak", a.Rules.Directory)
	}
	who, err := in.definitionOf(workspace, a, agora.ID(c.Agent))
	if who != nil && !who.Remote {
		return usagef(`%s is hosted by the server, so nobody else can speak for it: give it "remote": true, or choose another name`, who.Name)
	}
	return err
}

func agoraNames(workspace *config.Workspace) (names []string) {
	for _, a := range workspace.Agoras {
		names = append(names, a.Name)
	}
	return names
}

// definitionOf returns an agent as a server would see it, or nil: what came over REST overrides the files.
func (in *invocation) definitionOf(workspace *config.Workspace, a *config.Agora, id string) (*agent.Definition, error) {
	records, err := in.agentsPutOverREST(agora.ID(a.Name))
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(records, func(r store.AgentRecord) bool { return agora.ID(r.Name) == id }); i >= 0 {
		who, _ := workspace.ParseAgent(a, records[i].Name, records[i].File) // nil for one that is deleted or at fault
		return who, nil
	}
	if i := slices.IndexFunc(a.Agents, func(who *agent.Definition) bool { return agora.ID(who.Name) == id }); i >= 0 {
		return a.Agents[i], nil
	}
	return nil, nil
}

func (in *invocation) agentsPutOverREST(agoraID string) (records []store.AgentRecord, err error) {
	if !in.place().Exists() {
		return nil, nil
	}
	s, err := store.OpenAsGuest(in.ctx, in.place())
	if err != nil {
		return nil, err
	}
	err = s.Read(in.ctx, func(tx *store.Tx) error {
		records = tx.AgentRecords(agoraID)
		return nil
	})
	return records, errors.Join(err, s.Close())
}
