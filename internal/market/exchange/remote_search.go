package exchange

import (
	"encoding/json"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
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

// withListings adds to the directory's answer what each seller lists of the things that were asked for.
// It is done on the way out, so that no conversation has to keep the listings.
func (t remoteBuyers) withListings(answer agora.Message, entries []engine.Entry) agora.Message {
	if answer.From != t.Rules.Directory || len(answer.Agents) == 0 {
		return answer
	}
	i := slices.IndexFunc(entries, func(e engine.Entry) bool { return e.Message != nil && e.Message.ID == answer.ReplyTo })
	if i < 0 {
		return answer
	}
	matches := map[string]agora.Match{}
	for _, match := range t.Roster.Directory().Search(*entries[i].Message) {
		matches[match.Seller] = match
	}
	room := maxListings
	for _, seller := range answer.Agents {
		listing := shownListing(matches[seller])
		listing.Terms = t.Rules.WithRate(listing.Terms)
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
