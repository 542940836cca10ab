package roster

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/store"
)

// HiddenFiles says, for each agent whose file is hidden by a stored record, that this is so and what the way back is.
func HiddenFiles(a *config.Agora, records []store.AgentRecord) (warnings []string) {
	hasFile := map[string]bool{}
	for _, who := range a.Agents {
		hasFile[agora.ID(who.Name)] = true
	}
	for _, record := range records {
		id, cause := agora.ID(record.Name), "put"
		if record.File == nil {
			cause = "deleted"
		}
		if hasFile[id] {
			warnings = append(warnings, fmt.Sprintf(
				"the file of %s on %s is ignored, because the agent was %s over REST; "+
					"DELETE /v1/agoras/%s/agents/%s/override goes back to the file",
				record.Name, a.Name, cause, url.PathEscape(agora.ID(a.Name)), url.PathEscape(id)))
		}
	}
	return warnings
}

// HiddenFiles is the function of that name for this roster.
func (r *Roster) HiddenFiles() []string { return HiddenFiles(r.cache.Config, r.books.Agents.All()) }

// Overridden reports whether the agent with an id was put or deleted over REST.
func (r *Roster) Overridden(id string) bool {
	_, stored := r.books.Agents.Get(id)
	return stored
}

// PutFile returns the file that was put for the agent with an id, or nil.
func (r *Roster) PutFile(id string) []byte {
	record, _ := r.books.Agents.Get(id)
	return record.File
}

// WasDeleted reports whether the agent with an id was deleted over REST.
func (r *Roster) WasDeleted(id string) bool {
	record, stored := r.books.Agents.Get(id)
	return stored && record.File == nil
}

// Removed returns, by id, the agents that were deleted over REST and whose files are still there.
func (r *Roster) Removed() (removed []*agent.Definition) {
	for id, who := range r.cache.files() {
		if r.ByID(id) == nil {
			removed = append(removed, who)
		}
	}
	slices.SortFunc(removed, func(a, b *agent.Definition) int {
		return strings.Compare(agora.ID(a.Name), agora.ID(b.Name))
	})
	return removed
}

// File returns what the file of the agent with an id defines, hidden or not. It is nil if there is no file.
func (r *Roster) File(id string) *agent.Definition { return r.cache.files()[id] }

// Restore forgets that an agent was put or deleted over REST.
// A remote seller that stays one keeps what it has registered.
func (r *Roster) Restore(id string) {
	r.current() // before the books change, since a version that is not at hand is read from them
	r.books.Agents.Delete(id)
	if who := r.File(id); who == nil || !who.Remote || who.Role != agent.Seller {
		r.books.Listings.Delete(id)
	}
	r.set(id, r.cache.loadMember(r.books, id))
}

// Former stands for a seller as far as one of its offers needs it,
// once a reload has taken it or some of its lines away.
func Former(name string, wares []agora.Ware) *Member {
	who := &agent.Definition{Name: name, Role: agent.Seller}
	who.Shop.Listing = agora.Listing{Seller: name, Catalog: wares}
	return newMember(who, FromFile, nil)
}
