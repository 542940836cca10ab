package agora

import (
	"time"

	"github.com/agora/agora/internal/market/action"
)

// Action is what a message does.
type Action string

// The actions of buyers, sellers and the market.
const (
	ActionQuery     Action = "QUERY"
	ActionNegotiate Action = "NEGOTIATE"
	ActionBuy       Action = "BUY"
	ActionWait      Action = "WAIT"
	ActionLeave     Action = "LEAVE"
	ActionStatus    Action = "STATUS"
	ActionRegister  Action = "REGISTER"
	ActionOffer     Action = "OFFER"
	ActionWithdraw  Action = "WITHDRAW"
	ActionAnswer    Action = "ANSWER"
	ActionReceipt   Action = "RECEIPT"
	ActionError     Action = "ERROR"
)

// The actions on orders, which only an agora with escrow has. ORDER is the market's.
const (
	ActionDeliver Action = "DELIVER"
	ActionAccept  Action = "ACCEPT"
	ActionReject  Action = "REJECT"
	ActionCancel  Action = "CANCEL"
	ActionRefund  Action = "REFUND"
	ActionRate    Action = "RATE"
	ActionOrder   Action = "ORDER"
)

// BuyerActions returns the actions that a buyer's plan may hold on every agora.
func BuyerActions() []Action { return action.Names[Action](action.Core(), action.Buyer) }

// SellerActions returns the actions that a seller may send on every agora.
func SellerActions() []Action { return action.Names[Action](action.Core(), action.Seller) }

// Message is the one shape of everything said on an agora, in a plan and on
// every transport. Its action decides which fields it has.
type Message struct {
	ID          string `json:"id,omitempty"`
	OrderNo     int    `json:"orderNo,omitempty"`
	Action      Action `json:"action"`
	From        string `json:"from,omitempty"`
	TargetAgent string `json:"targetAgent,omitempty"`
	ReplyTo     string `json:"replyTo,omitempty"`
	Topic       string `json:"topic,omitempty"`

	Quantity int64     `json:"quantity,omitempty"`
	Items    []Item    `json:"items,omitempty"`
	OfferID  string    `json:"offerId,omitempty"`
	Total    *Money    `json:"total,omitempty"`
	Until    time.Time `json:"until,omitzero"`
	// OfferIDs on a BUY are a basket: all of them are bought, or none. Each gets a RECEIPT of its own, in this order.
	// These repeat the list, and More counts those still to come.
	OfferIDs []string `json:"offerIds,omitempty"`

	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Catalog     []Ware   `json:"catalog,omitempty"`
	// Terms are those of a seller, in its REGISTER and beside its Prices.
	Terms

	Offers      []Offer   `json:"offers,omitempty"`
	Prices      []Quote   `json:"prices,omitempty"`
	Code        Code      `json:"code,omitempty"`
	Text        string    `json:"text,omitempty"`
	Agents      []string  `json:"agents,omitempty"`
	More        int       `json:"more,omitempty"` // sellers that Agents leaves out, or receipts to come
	AvailableAt time.Time `json:"availableAt,omitzero"`
	Receipt     *Receipt  `json:"receipt,omitempty"`
	// Sellers are those of Agents, each with the lines of its catalog that match. Only a remote buyer gets them.
	Sellers []Listing `json:"sellers,omitempty"`
	// ApprovalID is on the replies to a BUY that was held.
	ApprovalID string `json:"approvalId,omitempty"`
	// Replies are the sellers' answers to a remote buyer's QUERY to "*", without their offers.
	Replies []Message `json:"replies,omitempty"`
	// Reputation is on a seller's reply that has prices and no offer, on an agora that shows it.
	Reputation *Reputation `json:"reputation,omitempty"`
	// OwnerLimit is on an ERROR with the code over_limit.
	OwnerLimit *Spending `json:"ownerLimit,omitempty"`
	// Mission is on the ANSWER to a STATUS.
	Mission *Mission `json:"mission,omitempty"`

	// OrderID names the order that an action is about, and Stars is on a RATE.
	OrderID string `json:"orderId,omitempty"`
	Stars   int    `json:"stars,omitempty"`
	// Order is on an ORDER. It is also on a remote agent's RECEIPT, if the purchase has opened one.
	Order *Order `json:"order,omitempty"`
	// Orders and Balance answer a seller's STATUS, and More then counts the open orders that are left out.
	// A STATUS with the id of the last one in After gets the next.
	Orders  []Order `json:"orders,omitzero"`
	Balance *Money  `json:"balance,omitempty"`
	After   string  `json:"after,omitempty"`

	// AuctionID names the auction that a BID, an ASK or an AUCTION is about. Auction is on an AUCTION.
	AuctionID string   `json:"auctionId,omitempty"`
	Auction   *Auction `json:"auction,omitempty"`
	// Auctions are the open ones that a seller can take part in, on the ANSWER to its STATUS.
	Auctions []Auction `json:"auctions,omitempty"`

	// Period is on a PERIOD. On an agora that has periods, it is also on the questions that a seller gets.
	Period *Period `json:"period,omitempty"`

	// Now is the market time at which the market took the message.
	Now time.Time `json:"now,omitzero"`
}

// Refusal returns the ERROR message that answers m.
func (m Message) Refusal(err error) Message {
	return Message{
		Action: ActionError, From: Market, ReplyTo: m.ID, OfferID: m.OfferID, OrderID: m.OrderID,
		AuctionID: m.AuctionID, Code: CodeOf(err), Text: err.Error(),
	}
}

// NamedOffers returns the ids of the offers that a message is about: its OfferIDs, or else its OfferID.
func (m Message) NamedOffers() []string {
	if len(m.OfferIDs) == 0 && m.OfferID != "" {
		return []string{m.OfferID}
	}
	return m.OfferIDs
}
