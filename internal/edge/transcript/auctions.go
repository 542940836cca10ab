package transcript

import (
	"fmt"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// auctionChange tells of an auction's opening, of a new leading bid, or of its close.
func (s *Story) auctionChange(a agora.Auction) []string {
	var news string
	switch {
	case a.Status == agora.AuctionOpen && a.Kind == agora.English && a.BestBid != nil:
		news = fmt.Sprintf("the highest bid is %s", a.BestBid)
	case a.Status == agora.AuctionOpen:
		news = fmt.Sprintf("%s is open until %s", s.auctionTerms(a), s.day(a.ClosesAt))
	case a.Trades == 0:
		news = "closed without a sale"
	case a.Kind == agora.Double:
		news = fmt.Sprintf("closed after %s, the last at %s", wording.Count(a.Trades, "trade"), a.Price)
	default:
		news = fmt.Sprintf("closed at %s", a.Price)
	}
	return []string{fmt.Sprintf("  Auction %s: %s.", a.ID, news)}
}

func (s *Story) auctionTerms(a agora.Auction) string {
	name := "a " + string(a.Kind)
	if a.Kind == agora.English {
		name = "an English"
	}
	text := fmt.Sprintf("%s auction of %s", name, goods([]agora.Item{a.Lot()}))
	if a.Seller != "" {
		text += " from " + a.Seller
	}
	if a.Reserve != nil {
		text += fmt.Sprintf(", with a reserve of %s,", a.Reserve)
	}
	return text
}

func bidding(m agora.Message) string {
	if m.Total == nil {
		return "enters the auction " + m.AuctionID
	}
	return fmt.Sprintf("bids %s in the auction %s", m.Total, m.AuctionID)
}
