package executor

import (
	"context"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/roster"
)

// AgentFilter selects agents, and says how much of their catalogs to show.
type AgentFilter struct {
	// Search finds the sellers that the directory would, and the agents and wares whose names hold each of its
	// words, case and accents aside. If any of a seller's wares are found, they are its Catalog. Empty finds all.
	Search string
	// Wares is the most lines of each catalog, up to 1,000.
	Wares int
	// Removed selects, whatever the other fields say, the deleted agents that [Executor.DeleteOverride] would bring
	// back from their files. They have only a name and a role. An owner is shown none.
	Removed bool
}

// Agents lists an agora's agents, by id.
func (e *Executor) Agents(ctx context.Context, agoraName string, page Page) (List[Agent], error) {
	return e.FindAgents(ctx, agoraName, AgentFilter{Wares: agora.MaxWares}, page)
}

// FindAgents is like Agents, for those that a filter selects.
func (e *Executor) FindAgents(
	ctx context.Context, agoraName string, filter AgentFilter, page Page,
) (List[Agent], error) {
	cursor, most := func(a Agent) string { return a.ID }, min(max(filter.Wares, 0), agora.MaxWares)
	return list(ctx, e, agoraName, page, cursor, func(t *exchange.Turn, count int) (agents []Agent) {
		if filter.Removed {
			return removedAgents(ctx, t, page.After, count)
		}
		find := filter.finder(t)
		for _, member := range visibleMembers(ctx, t) {
			if len(agents) == count {
				break
			}
			if agora.ID(member.Name) <= page.After {
				continue
			}
			if lines, found := find(member); found {
				agents = append(agents, describeShowing(t, member, lines, most).asSeenBy(ctx))
			}
		}
		return agents
	})
}

func removedAgents(ctx context.Context, t *exchange.Turn, after string, count int) (agents []Agent) {
	if access.OwnerIn(ctx) != "" {
		return nil
	}
	for _, who := range t.Roster.Removed() {
		if id := agora.ID(who.Name); id > after && len(agents) < count {
			agents = append(agents, Agent{Name: who.Name, ID: id, Role: who.Role, Source: string(roster.FromFile)})
		}
	}
	return agents
}

// finder returns a function that says whether an agent is selected, and with which lines of its catalog.
func (f AgentFilter) finder(t *exchange.Turn) func(*roster.Member) (selection, bool) {
	if strings.TrimSpace(f.Search) == "" {
		return func(m *roster.Member) (selection, bool) { return allLines(m), true }
	}
	search := roster.NewSearch(t.Roster.Directory(), f.Search)
	return func(m *roster.Member) (selection, bool) {
		if lines := search.Lines(m); len(lines) > 0 {
			return someLines(lines), true
		}
		return allLines(m), search.Names(m)
	}
}
