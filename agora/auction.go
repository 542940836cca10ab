package agora

import "time"

// The actions of auctions. AUCTION is the market's.
const (
	ActionBid     Action = "BID"
	ActionAsk     Action = "ASK"
	ActionAuction Action = "AUCTION"
)

// Refusals of a BID or an ASK.
const (
	CodeUnknownAuction Code = "unknown_auction"
	CodeAuctionClosed  Code = "auction_closed"
	// CodeBadPrice is for an amount that the auction's rules do not take now, such as a bid below the reserve.
	CodeBadPrice Code = "bad_price"
)

// AuctionKind is the mechanism by which an auction finds its winner and its price.
type AuctionKind string

// The kinds.
const (
	// FirstPrice is sealed, and the highest bidder pays its bid.
	FirstPrice AuctionKind = "first-price"
	// SecondPrice is sealed, and the highest bidder pays the second highest bid, or else the reserve.
	SecondPrice AuctionKind = "second-price"
	// English is open: each bid must beat the last by the increment, and a late one extends the closing time.
	English AuctionKind = "english"
	// Reverse is a buyer's request for quotes. It is sealed, and the lowest seller gets its ask.
	Reverse AuctionKind = "reverse"
	// Double is continuous: a quote that crosses a standing one trades at the price of that.
	Double AuctionKind = "double"
)

// Sealed reports whether the quotes of this kind are hidden from rivals.
func (k AuctionKind) Sealed() bool { return k == FirstPrice || k == SecondPrice || k == Reverse }

// AuctionStatus says whether an auction takes quotes.
type AuctionStatus string

// The statuses.
const (
	AuctionOpen   AuctionStatus = "open"
	AuctionClosed AuctionStatus = "closed"
)

// Auction is an auction as one reader may see it. Its amounts are for the whole lot, shipping included,
// in the agora's currency. Its times are market time.
type Auction struct {
	ID string `json:"id"`
	// Period counts the runs of an agora with periods from 1, and is otherwise 0.
	Period int           `json:"period,omitempty"`
	Kind   AuctionKind   `json:"kind"`
	Status AuctionStatus `json:"status"`
	// Seller has put the lot up, or in a reverse auction Buyer has asked for it. Rivals are never named to agents.
	Seller string `json:"seller,omitempty"`
	Buyer  string `json:"buyer,omitempty"`
	// Item, Variant and Quantity are the lot.
	Item     string `json:"item"`
	Variant  string `json:"variant,omitempty"`
	Quantity int64  `json:"quantity"`
	// Reserve is the lowest bid, or in a reverse auction the highest ask.
	Reserve   *Money `json:"reserve,omitempty"`
	Increment *Money `json:"increment,omitempty"`
	// PriceRange holds the lowest and the highest quote of a double auction.
	PriceRange []Money   `json:"priceRange,omitempty"`
	OpensAt    time.Time `json:"opensAt"`
	ClosesAt   time.Time `json:"closesAt"`

	// BestBid and BestAsk stand now. A sealed auction has neither.
	BestBid *Money `json:"bestBid,omitempty"`
	BestAsk *Money `json:"bestAsk,omitempty"`
	// MinBid is the lowest bid that an open auction of one seller takes now.
	MinBid *Money `json:"minBid,omitempty"`
	// Yours is the reader's own standing quote.
	Yours *Money `json:"yours,omitempty"`

	// Trades counts the sales, and Price is that of the last.
	Trades int    `json:"trades"`
	Price  *Money `json:"price,omitempty"`
	// Winner is the buyer of the lot, or in a reverse auction its seller. A double auction has none.
	Winner string `json:"winner,omitempty"`
	// Quotes are the best 100 that competed at the close, best first. Only the operator sees them.
	Quotes []AuctionQuote `json:"quotes,omitempty"`
}

// AuctionQuote is an agent's bid or ask.
type AuctionQuote struct {
	Agent string `json:"agent"`
	Total Money  `json:"total"`
}

// Lot returns the goods that one trade is for.
func (a Auction) Lot() Item { return Item{Item: a.Item, Variant: a.Variant, Quantity: a.Quantity} }
