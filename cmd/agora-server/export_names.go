package main

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/accounting"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/spell"
)

// warnOfUnusedNames keeps a misspelt name from passing for an empty month. It is no error, and the files do not
// decide it, since receipts outlast their agents and owners.
func (c *exportReceiptsCommand) warnOfUnusedNames(in *invocation, a *config.Agora, books accounting.Books) {
	for _, party := range []struct {
		role, name string
		filter     ledger.Filter
		known      []string
	}{
		{"buyer", c.Buyer, ledger.Filter{Buyer: c.Buyer}, agentNames(a, agent.Buyer)},
		{"seller", c.Seller, ledger.Filter{Seller: c.Seller}, agentNames(a, agent.Seller)},
		{"owner", c.Owner, ledger.Filter{Owner: c.Owner}, ownerNames(a)},
	} {
		if party.name == "" || len(books.Ledger.Receipts.Find(party.filter, 0, 1)) > 0 {
			continue
		}
		hint := spell.Hint(party.name, party.known)
		same := func(known string) bool { return agora.ID(known) == agora.ID(party.name) }
		if slices.ContainsFunc(party.known, same) {
			hint = ""
		}
		in.warn("no receipt in %s has the %s %q%s", a.Name, party.role, party.name, hint)
	}
}

func agentNames(a *config.Agora, role agent.Role) (names []string) {
	for _, who := range a.Agents {
		if who.Role == role {
			names = append(names, who.Name)
		}
	}
	return names
}
