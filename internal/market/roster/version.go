package roster

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/store"
)

// version is all members at one moment. It does not change: a change makes a new one.
type version struct {
	number  int64
	byID    map[string]*Member
	sellers func() *sellers
}

type sellers struct {
	names     []string
	directory *agora.Directory
}

func newVersion(number int64, byID map[string]*Member) *version {
	return &version{number, byID, sync.OnceValue(func() *sellers {
		var names []string
		var listings []agora.Listing
		for _, id := range slices.Sorted(maps.Keys(byID)) {
			if listing := byID[id].Listing; listing != nil {
				names, listings = append(names, listing.Seller), append(listings, *listing)
			}
		}
		return &sellers{names, agora.NewDirectory(listings)}
	})}
}

// Cache keeps the last version of an agora's roster that any transaction has used. It is safe for concurrent use.
type Cache struct {
	Workspace *config.Workspace
	Config    *config.Agora

	last atomic.Pointer[version]
}

// versionIn returns the version that some books have.
func (c *Cache) versionIn(books *store.Books) *version {
	if last := c.last.Load(); last != nil && last.number == books.Roster {
		return last
	}
	loaded := c.load(books)
	if !books.Failed() {
		c.last.Store(loaded)
	}
	return loaded
}

// load lays what came over REST and MQTT over the files.
func (c *Cache) load(books *store.Books) *version {
	byID := map[string]*Member{}
	for _, who := range c.Config.Agents {
		byID[agora.ID(who.Name)] = newMember(who, FromFile, nil)
	}
	for _, record := range books.Agents.All() {
		delete(byID, agora.ID(record.Name))
		if record.File != nil {
			byID[agora.ID(record.Name)] = c.storedMember(record)
		}
	}
	for _, listing := range books.Listings.All() {
		byID[agora.ID(listing.Seller)] = registered(byID[agora.ID(listing.Seller)], listing)
	}
	return newVersion(books.Roster, byID)
}

func (c *Cache) storedMember(record store.AgentRecord) *Member {
	who, faults := c.Workspace.ParseAgent(c.Config, record.Name, record.File)
	if len(faults) > 0 {
		fault := agora.Errorf(agora.CodeBadConfig, "the agent %s no longer fits the configuration; put it again: %v", record.Name, faults)
		return &Member{Definition: &agent.Definition{Name: record.Name}, Source: FromREST, Fault: fault, likeness: agora.Likeness(record.Name)}
	}
	return newMember(who, FromREST, nil)
}
