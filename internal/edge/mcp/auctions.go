package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// auctionTools are those that an agora with auctions lists.
var auctionTools = map[agent.Role][]string{agent.Buyer: {"bid"}, agent.Seller: {"status", "ask"}}

// withAuctions is what such an agora adds to the descriptions of other tools.
var withAuctions = map[string]string{
	"status":    " It also lists the open auctions that concern you.",
	"wait":      " With a bid standing, it lasts until that wins, loses or is outbid.",
	"leave":     " Your bids stay, and can still win.",
	"questions": " It also returns when an auction invites you.",
}

var bidTool = tool{
	name: "bid", title: "Bid in an auction", effect: pays,
	description: "Bids in an auction that status lists, in place of your earlier bid there. It cannot be withdrawn: " +
		"the money is reserved, and if the bid wins, the market buys for you. first-price: sealed, and the highest " +
		"bid pays itself. second-price: sealed, and the highest pays the second highest. english: open, and you must " +
		"bid minBid or more. reverse: bid the most that you would pay, and you pay the lowest ask. " +
		"double: a bid at or above bestAsk buys at once at that price, and a lower one waits.",
}

var askTool = tool{
	name: "ask", title: "Ask in an auction", effect: pays,
	description: "Names your price for one lot in a reverse or a double auction, in place of your earlier ask there. " +
		"The goods are reserved. reverse: sealed, and the lowest ask is paid. " +
		"double: an ask at or below bestBid sells at once at that price, and a higher one waits.",
}

type quoteArguments struct {
	AuctionID string `json:"auctionId" jsonschema:"The id of an open auction."`
	Total     amount `json:"total" jsonschema:"The price of the whole lot with its shipping, such as 12.50."`
}

type quoteResult struct {
	Auction agora.Auction `json:"auction" jsonschema:"As your quote has left it. It has yours while that stands."`
	Text    string        `json:"text"`
	guidance
}

type bidResult struct {
	quoteResult
	purchase
}

func (c caller) bid(ctx context.Context, in quoteArguments) (result bidResult, err error) {
	replies, err := c.send(ctx, agora.ActionBid, in)
	if err != nil {
		return result, err
	}
	i := slices.IndexFunc(replies, func(m agora.Message) bool { return m.Auction != nil })
	result.Auction, result.Text = *replies[i].Auction, replies[i].Text
	result.purchase, err = purchaseFrom(replies[:i])
	// The bid has had its effect, so an error here costs only the advice.
	status, _ := c.status(ctx, none{})
	result.Next = status.Next
	return result, err
}

func (c caller) placeAsk(ctx context.Context, in quoteArguments) (quoteResult, error) {
	answer, err := c.ask(ctx, agora.ActionAsk, in)
	if err != nil {
		return quoteResult{}, err
	}
	return quoteResult{*answer.Auction, answer.Text, guidance{Next: callQuestions}}, nil
}

// attend tells a buyer of an open auction, or returns "".
func attend(auctions []agora.Auction) string {
	if len(auctions) == 0 {
		return ""
	}
	if i := slices.IndexFunc(auctions, func(a agora.Auction) bool { return a.Yours == nil }); i >= 0 {
		return fmt.Sprintf("The auction %s is open, and no bid of yours stands there. Call bid if you want its lot. "+
			"Buy what else you need, and call wait if you have a bid elsewhere.", auctions[i].ID)
	}
	return "Your bids stand. Buy what else you need, and then call wait."
}

// invites reports whether a message asks a seller for a quote.
func invites(m agora.Message) bool {
	return m.Auction != nil && m.ReplyTo == "" && m.Auction.Status == agora.AuctionOpen && m.Auction.Seller == ""
}

// openAuctions returns those that concern a seller, as they stand now.
func (c caller) openAuctions(ctx context.Context) ([]agora.Auction, error) {
	answer, err := c.ask(ctx, agora.ActionStatus, none{})
	return answer.Auctions, err
}

// wonSince returns the receipts of auctions that an earlier list does not have.
func wonSince(before, now []agora.Receipt) []agora.Receipt {
	return slices.DeleteFunc(slices.Clone(now), func(r agora.Receipt) bool {
		return r.AuctionID == "" || slices.ContainsFunc(before, func(old agora.Receipt) bool { return old.ID == r.ID })
	})
}
