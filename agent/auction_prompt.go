package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/action"
)

// mostAuctionsPrompted bounds the auctions in a prompt, which are those that close first.
const mostAuctionsPrompted = 10

// auctionRules tell a buyer how each kind ends.
var auctionRules = map[agora.AuctionKind]string{
	agora.FirstPrice:  "Bids are sealed. The highest bid wins, and pays what it bid.",
	agora.SecondPrice: "Bids are sealed. The highest bid wins, and pays the second highest bid.",
	agora.English:     "Bids are open. The highest bid wins, and pays what it bid. You are told if you are outbid.",
	agora.Reverse:     "Sellers quote for you. Bid the most that you would pay, and you pay the lowest quote.",
	agora.Double:      "A bid at or above the best ask buys at once, at that ask. A lower bid waits for a seller.",
}

// withBidding is the table of a buyer that is shown an auction.
var withBidding = action.All().Enabled(action.Auctions)

// bidsNow reports whether the view has an auction. Only then does a prompt or a plan's schema know of BID.
func (v View) bidsNow() bool { return len(v.Auctions) > 0 }

func (v View) actionTable() action.Table {
	if v.bidsNow() {
		return withBidding
	}
	return action.Core()
}

func (v View) promptedAuctions() []agora.Auction {
	return v.Auctions[:min(len(v.Auctions), mostAuctionsPrompted)]
}

func (v View) auctionList() string {
	var entries []string
	for _, auction := range v.promptedAuctions() {
		entry := describeAuction(auction, v.Rules) + " " + auctionRules[auction.Kind]
		if auction.Yours != nil {
			entry += fmt.Sprintf(" Your bid of %s stands.", auction.Yours)
		}
		entries = append(entries, entry)
	}
	return list("Open auctions:", "", entries)
}

// describeAuction gives the lot and the public prices.
func describeAuction(a agora.Auction, rules agora.Rules) string {
	text := quote(a.ID) + ": " + quoteItems([]agora.Item{a.Lot()})
	if a.Seller != "" {
		text += " from " + a.Seller
	}
	sentences := []string{text + ", until " + Day(a.ClosesAt.In(rules.Zone)) + "."}
	add := func(amount *agora.Money, format string) {
		if amount != nil {
			sentences = append(sentences, fmt.Sprintf(format, amount))
		}
	}
	if len(a.PriceRange) == 2 {
		sentences = append(sentences, fmt.Sprintf("Prices go from %s to %s.", a.PriceRange[0], a.PriceRange[1]))
	}
	if a.Kind == agora.Reverse {
		add(a.Reserve, "No price can be above %s.")
	}
	add(a.BestBid, "The best bid is %s.")
	add(a.BestAsk, "The best ask is %s.")
	add(a.Price, "The last price was %s.")
	add(a.MinBid, "A bid must be %s or more.")
	return strings.Join(sentences, " ")
}

// auctionNote is what stands beside a goal in place of the notes on offers, if an auction has its goods.
func (v View) auctionNote(way agora.Way) (note string, canBid bool) {
	i := slices.IndexFunc(v.promptedAuctions(), func(a agora.Auction) bool {
		return wantsAny(way.Needs, []agora.Item{a.Lot()})
	})
	switch {
	case i >= 0 && v.Auctions[i].Yours != nil:
		return fmt.Sprintf("You have a bid in the auction %q.", v.Auctions[i].ID), false
	case i >= 0:
		return fmt.Sprintf("The auction %q has it.", v.Auctions[i].ID), true
	case wantsAny(way.Needs, v.AuctionOnly):
		return "It is sold only at auction, and none is open.", false
	}
	return "", false
}

// worthNote tells a bidder what a goal is worth, since it has to name a price itself.
func (v View) worthNote(goal agora.Goal) string {
	if goal.Value == nil {
		return ""
	}
	return fmt.Sprintf(" It is worth %s to you.", goal.Value)
}

// BidForms admits the auctions that the prompt shows.
func (p *planner) BidForms() {
	var ids []string
	for _, auction := range p.promptedAuctions() {
		ids = append(ids, auction.ID)
	}
	p.forms = [][]property{{{"auctionId", enum(ids...)}, {"total", amountText(p.Rules.Currency)}}}
}

// auctionQuestion asks a model seller for its price in an auction.
func (s Stall) auctionQuestion() string {
	a := *s.Question.Auction
	rule := "Offers are sealed. The lowest wins, and is paid what it asked."
	if a.Kind == agora.Double {
		rule = "An offer at or below the best bid sells at once, at that bid. A higher one waits for a buyer."
	}
	return fmt.Sprintf("The market invites you to the auction %s %s\nAn OFFER of exactly these goods is your ask.",
		describeAuction(a, s.Rules), rule)
}
