package roster

import (
	"maps"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// files returns the agents that have files, by id.
func (c *Cache) files() map[string]*agent.Definition {
	c.readFiles.Do(func() {
		c.byFile = make(map[string]*agent.Definition, len(c.Config.Agents))
		for _, who := range c.Config.Agents {
			c.byFile[agora.ID(who.Name)] = who
		}
	})
	return c.byFile
}

// load reads the whole roster. It lays what came over REST and MQTT over the files.
func (c *Cache) load(books *store.Books) *version {
	byID := map[string]*Member{}
	for id, who := range c.files() {
		byID[id] = newMember(who, FromFile, nil)
	}
	for _, record := range books.Agents.All() {
		byID[agora.ID(record.Name)] = c.storedMember(record)
	}
	for _, listing := range books.Listings.All() {
		byID[agora.ID(listing.Seller)] = c.registered(byID[agora.ID(listing.Seller)], listing)
	}
	maps.DeleteFunc(byID, func(_ string, m *Member) bool { return m == nil })
	return newVersion(books.Roster, slices.Collect(maps.Values(byID)))
}

// loadMember does the same for one agent. It returns nil if there is none with the id.
func (c *Cache) loadMember(books *store.Books, id string) (m *Member) {
	if record, stored := books.Agents.Get(id); stored {
		m = c.storedMember(record)
	} else if who := c.files()[id]; who != nil {
		m = newMember(who, FromFile, nil)
	}
	if listing, listed := books.Listings.Get(id); listed {
		m = c.registered(m, listing)
	}
	return m
}

// storedMember returns nil for the record of a deletion.
func (c *Cache) storedMember(record store.AgentRecord) *Member {
	if record.File == nil {
		return nil
	}
	who, problems := c.Workspace.ParseAgent(c.Config, record.Name, record.File)
	if len(problems) > 0 {
		m := newMember(&agent.Definition{Name: record.Name}, FromREST, nil)
		m.Err = agora.Errorf(agora.CodeBadConfig,
			"the agent %s no longer fits the configuration; put it again: %v", record.Name, problems)
		return m
	}
	return newMember(who, FromREST, nil)
}
