package exchange

import (
	"math"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/auction"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// bookDepth is how many quotes of each side a Book lists.
const bookDepth = 100

// Book is the quotes that stand in an auction, as one reader may see them. It is empty after the close.
type Book struct {
	// Bids and Asks are the best 100, best first. Agent is empty where the reader may not know it.
	Bids []agora.AuctionQuote `json:"bids"`
	Asks []agora.AuctionQuote `json:"asks"`
	// BidCount and AskCount also count those that are sealed or not listed. Only the operator gets them.
	BidCount *int `json:"bidCount,omitempty"`
	AskCount *int `json:"askCount,omitempty"`
}

// Book returns that of the latest run of an auction. The operator, for whom owner is "", sees every quote that is not
// sealed. An owner sees what its buyers do: their own bids, and the best open quote of each side without a name.
func (t Auctions) Book(id, owner string) (Book, error) {
	book := Book{Bids: []agora.AuctionQuote{}, Asks: []agora.AuctionQuote{}}
	a, err := t.find(id)
	if err != nil || a.state.Phase != process.AuctionOpen {
		return book, err
	}
	list := func(side auction.Side, into *[]agora.AuctionQuote) *int {
		// The one seller of a lot, or its one buyer, has a quote only to set the lot or the money aside.
		if a.state.Terms.Kind != agora.Double && side != a.state.Terms.Rivals() {
			return nil
		}
		standing := a.quotes().Best(a.state.Number, side, math.MaxInt32)
		*into = append(*into, a.quotesShownTo(owner, standing)...)
		if owner != "" {
			return nil
		}
		return new(len(standing))
	}
	book.BidCount, book.AskCount = list(auction.Bid, &book.Bids), list(auction.Ask, &book.Asks)
	return book, nil
}

// quotesShownTo takes one side's quotes, best first.
func (a *auctioneer) quotesShownTo(owner string, standing []ledger.Quote) (shown []agora.AuctionQuote) {
	isOpen := !a.state.Terms.Kind.Sealed()
	for rank, quote := range standing {
		if len(shown) == bookDepth {
			break
		}
		member, total := a.Roster.ByID(quote.Agent), a.money(quote.Price)
		isOwn := owner != "" && member != nil && agora.ID(member.Owner) == owner
		switch {
		case member != nil && (isOwn || isOpen && owner == ""):
			shown = append(shown, agora.AuctionQuote{Agent: member.Name, Total: total})
		case isOpen && (rank == 0 || owner == ""):
			shown = append(shown, agora.AuctionQuote{Total: total})
		}
	}
	return shown
}
