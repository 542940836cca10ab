package exchange

import (
	"encoding/json"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// How much of a listing the directory shows to a remote buyer.
const (
	mostWaresShown   = 20
	mostTagsShown    = 20
	descriptionShown = 300
	// maxListings leaves out the last sellers of a very long answer, so that a broker takes it.
	maxListings = agora.MaxMessage
)

// found is what lies behind the directory's last answer in a turn. A remote buyer's plan has only one action,
// so its answer is relayed before the next search.
type found struct {
	answerID string
	named    []agora.Match
}

// withListings adds to the directory's answer what each seller lists of the things that were asked for.
// It is done on the way out, so that no conversation has to keep the listings.
func (t remoteBuyers) withListings(answer agora.Message) agora.Message {
	if answer.ID != t.found.answerID {
		return answer
	}
	room := maxListings
	for _, match := range t.found.named {
		listing := shownListing(match)
		listing.Terms, listing.Reputation = t.Rules.WithRate(listing.Terms), t.Reputations.shown(match.Seller)
		data, _ := json.Marshal(listing) // it has been read from JSON
		room -= len(data)
		if room < 0 {
			break
		}
		answer.Sellers = append(answer.Sellers, listing)
	}
	return answer
}

// shownListing has the wares that matched, or the first ones if only the seller did. It leaves
// out prices, which are the seller's to name, and the stock, since a listing has that from before any sale.
func shownListing(match agora.Match) agora.Listing {
	shown := agora.Listing{
		Seller: match.Seller, Description: wording.Shorten(match.Description, descriptionShown),
		Tags: match.Tags[:min(len(match.Tags), mostTagsShown)], Terms: match.Terms,
	}
	var lines []int
	for _, ware := range match.Wares {
		if len(lines) < mostWaresShown && !slices.Contains(lines, ware.Index) {
			lines = append(lines, ware.Index)
		}
	}
	if len(lines) == 0 {
		for i := range min(len(match.Catalog), mostWaresShown) {
			lines = append(lines, i)
		}
	}
	for _, line := range lines {
		ware := match.Catalog[line]
		ware.Aliases, ware.Stock, ware.Restocks, ware.Tiers = nil, nil, nil, nil
		shown.Catalog = append(shown.Catalog, ware)
	}
	return shown
}
