package audit

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// checkAuctions counts what the quotes reserve, and so must come before the accounts and the stock are checked.
func (a *audit) checkAuctions(shelves shelves) {
	byNumber, byID := map[int64]process.Auction{}, map[string][]process.Auction{}
	for _, stored := range a.processes {
		run, isAuction := stored.state.(process.Auction)
		if !isAuction {
			continue
		}
		byNumber[run.Number], byID[run.Terms.ID] = run, append(byID[run.Terms.ID], run)
		if stored.Number != run.Number || !stored.Wake.Equal(asStored(run.Header().Wake)) {
			a.violation(Auction, "the auction %s is %s, and is filed with another number or timer", run.Terms.ID, run.Phase)
		}
		a.checkAward(run)
	}
	for _, row := range ledger.Of(a.books).Quotes().Rows() {
		a.checkQuote(row, byNumber[row.Auction], shelves)
	}
	a.checkAuctionReceipts(byID)
}

func (a *audit) checkQuote(row ledger.QuoteRow, run process.Auction, shelves shelves) {
	var leg ledger.Leg
	if json.Unmarshal(row.Leg, &leg) != nil {
		a.violation(Damage, "what the %s of %s reserves cannot be read", row.Side, row.Agent)
		return
	}
	shelves.hold(leg)
	reserved := leg.Receipt.Total.Minor()
	if row.Side == auction.Bid {
		m := a.mission(leg.Mission)
		m.held += reserved
		m.bids = append(m.bids, agora.Offer{AuctionID: run.Terms.ID, Total: leg.Receipt.Total})
		a.bids = append(a.bids, leg)
	}
	low, high := run.Terms.Bounds()
	switch id := run.Terms.ID; {
	case !run.Header().Open || id == "":
		a.violation(Auction, "the %s of %s stands in an auction that is closed or missing", row.Side, row.Agent)
	case row.Price != 0 && (row.Price < low || row.Price > high):
		a.violation(Auction, "the auction %s does not take the %s of %s", id, row.Side, row.Agent)
	case row.Side == auction.Bid && (max(row.Price, row.Limit) > reserved || row.Mission != leg.Mission):
		a.violation(Auction, "the bid of %s in %s is not covered by its money", row.Agent, id)
	case row.Side == auction.Ask && (len(leg.Draws) != 1 || leg.Draws[0].Units != run.Terms.Lot.Quantity):
		a.violation(Auction, "the ask of %s in %s is not covered by its stock", row.Agent, id)
	}
}

// checkAward works out the winner and the price of a single lot again, from the quotes that stood at the close.
func (a *audit) checkAward(run process.Auction) {
	terms, final := run.Terms, run.Final
	if terms.Kind == agora.Double || run.Trades == 0 {
		return
	}
	if run.Trades > 1 || len(final) == 0 || run.Phase == process.AuctionOpen {
		a.violation(Auction, "the auction %s has sold its lot twice, to nobody, or before its close", terms.ID)
		return
	}
	if !slices.IsSortedFunc(final, auction.ByPriority) {
		a.violation(Auction, "the auction %s went to %s, whose quote was not the best", terms.ID, final[0].Agent)
	}
	if due := terms.ClearingPrice(final); due != run.Price {
		a.violation(Auction, "the auction %s closed at %s, and its quotes give %s",
			terms.ID, a.money(run.Price), a.money(due))
	}
}

// checkAuctionReceipts finds the sale behind each receipt that names an auction.
func (a *audit) checkAuctionReceipts(byID map[string][]process.Auction) {
	paid := map[string]int{}
	for _, number := range slices.Sorted(maps.Keys(a.missions)) {
		for _, receipt := range a.missions[number].receipts {
			if receipt.AuctionID == "" {
				continue
			}
			paid[receipt.AuctionID]++
			hasSold := func(run process.Auction) bool { return sold(run, receipt) }
			if !slices.ContainsFunc(byID[receipt.AuctionID], hasSold) {
				a.violation(Auction, "the auction %s has made no sale with the parties and the price of the receipt %s",
					receipt.AuctionID, receipt.ID)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(paid)) {
		trades := 0
		for _, run := range byID[id] {
			trades += run.Trades
		}
		// There may be fewer, since a person can refuse a purchase.
		if paid[id] > trades {
			a.violation(Auction, "the auction %s has made %d trades, and has %d receipts", id, trades, paid[id])
		}
	}
}

func sold(run process.Auction, receipt agora.Receipt) bool {
	terms, price := run.Terms, receipt.Total.Minor()
	if low, high := terms.Bounds(); price < low || price > high {
		return false
	}
	if terms.Kind == agora.Double {
		return true
	}
	if run.OfferID != receipt.OfferID || run.Price != price || len(run.Final) == 0 {
		return false
	}
	buyer, seller := run.Final[0].Agent, terms.Seller
	if terms.Kind == agora.Reverse {
		buyer, seller = terms.Buyer, run.Final[0].Agent
	}
	return agora.ID(buyer) == agora.ID(receipt.Buyer) && agora.ID(seller) == agora.ID(receipt.Seller)
}

// checkBids compares a conversation's bids with those that stand for it.
func (a *audit) checkBids(c *engine.Conversation, m *mission) {
	same := len(c.Bids) == len(m.bids)
	for _, bid := range m.bids {
		same = same && slices.ContainsFunc(c.Bids, func(own agora.Offer) bool {
			return own.AuctionID == bid.AuctionID && own.Total.Equal(bid.Total)
		})
	}
	if !same {
		a.violation(Auction, "the conversation of %s has other bids than stand for it", c.Agent)
	}
}
