package main

import (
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
	switch {
	case c.Owner != "" && c.Role != access.Owner:
		return usagef("--owner can be used only with --role owner")
	case c.Agent != "" && c.Role == access.Owner:
		return usagef("an owner's token covers all of that owner's buyers: leave out --agent")
	}
	if err := access.CheckHolder(c.Role, c.Agora, c.Agent+c.Owner); err != nil {
		return err
	}
	workspace, err := config.Load(in.dir, "")
	if err != nil {
		return usageError{err}
	}
	if c.Agora == "" {
		return nil
	}
	a, found := workspace.Agora(c.Agora)
	switch {
	case !found:
		return usagef("there is no agora %q%s", c.Agora, spell.Hint(c.Agora, agoraNames(workspace)))
	case len(a.Problems) > 0:
		return usageError{a.Problems}
	case c.Role == access.Owner:
		c.Owner = in.knownOwner(a, c.Owner)
		return nil
	case agora.ID(c.Agent) == agora.ID(a.Rules.Directory):
		return usagef("%s is the directory, for which nobody else can speak", a.Rules.Directory)
	}
	who, err := in.definitionOf(workspace, a, agora.ID(c.Agent))
	if who != nil && !who.Remote {
		return usagef(`%s is hosted by the server, so nobody else can speak for it: give it "remote": true, `+
			`or choose another name`, who.Name)
	}
	return err
}

// knownOwner returns an owner's name as the files spell it. It warns of one that they do not have,
// since a mistyped name would make a new owner, who has no limit.
func (in *invocation) knownOwner(a *config.Agora, name string) string {
	names := ownerNames(a)
	for _, known := range names {
		if agora.ID(known) == agora.ID(name) {
			return known
		}
	}
	in.warn("the files of %s name no owner %q, who therefore has no limit%s", a.Name, name, spell.Hint(name, names))
	return name
}

func ownerNames(a *config.Agora) (names []string) {
	for _, owner := range a.Rules.Owners {
		names = append(names, owner.Name)
	}
	slices.Sort(names)
	for _, who := range a.Agents {
		if who.Owner != "" {
			names = append(names, who.Owner)
		}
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
		who, _ := workspace.ParseAgent(a, records[i].Name, records[i].File) // nil for one that is deleted or invalid
		return who, nil
	}
	if i := slices.IndexFunc(a.Agents, func(who *agent.Definition) bool { return agora.ID(who.Name) == id }); i >= 0 {
		return a.Agents[i], nil
	}
	return nil, nil
}
