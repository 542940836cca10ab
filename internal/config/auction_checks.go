package config

import (
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// unpricedLine is a catalog line with a cost and no price.
type unpricedLine struct {
	ware agora.Ware
	line object
}

// checkUnpriced must follow the auctions, since only their goods can do without a price.
func (a *Agora) checkUnpriced(f agentFile) {
	// Any other problem may have cost a line its auction.
	if f.definition == nil || len(*f.problems) > 0 || len(*f.unpriced) == 0 {
		return
	}
	shop, auctioned := f.definition.Shop, map[string]bool{}
	for _, terms := range a.Auctions {
		if terms.Seller != "" && agora.ID(terms.Seller) != agora.ID(f.definition.Name) {
			continue
		}
		if nth, err := shop.Find(terms.Lot); err == nil {
			auctioned[shop.Catalog[nth].Key()] = true
		}
	}
	for _, u := range *f.unpriced {
		if !auctioned[u.ware.Key()] {
			u.line.problems = f.problems
			u.line.fail(`the key "price" is missing, and only goods that are auctioned in %s may leave it out`, agoraFile)
		}
	}
}

// AuctionWarnings names the auctions of a valid agora that will probably sell nothing.
func (a *Agora) AuctionWarnings() (warnings []string) {
	type closing struct {
		lot   string
		after time.Duration
	}
	first, together := map[closing]string{}, false
	for _, terms := range a.Auctions {
		at := closing{agora.Item{Item: terms.Lot.Item, Variant: terms.Lot.Variant}.Key(), terms.Duration}
		switch {
		case terms.Seller == "":
			if !slices.ContainsFunc(a.Agents, maySupply(terms.Lot)) {
				warnings = append(warnings, fmt.Sprintf("%s: the auction %s is for %s, which no seller's file lists",
					a.Name, terms.ID, quote(terms.Lot.Name())))
			}
		case first[at] == "":
			first[at] = terms.ID
		case !together:
			together = true
			warnings = append(warnings, fmt.Sprintf(`%s: the auctions %s and %s close together, and built-in buyers `+
				`enter only one auction of an item at a time: give each another "duration", or hold a double auction`,
				a.Name, first[at], terms.ID))
		}
	}
	return warnings
}

func maySupply(lot agora.Item) func(*agent.Definition) bool {
	return func(who *agent.Definition) bool {
		if who.Role != agent.Seller {
			return false
		}
		_, err := who.Shop.Find(lot)
		return err == nil || who.Remote
	}
}
