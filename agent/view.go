package agent

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// View is all that a buyer knows when it plans: its own mandate, and what
// messages have told it.
type View struct {
	Name    string
	Rules   agora.Rules
	Mandate Mandate
	Now     time.Time
	Spent   agora.Money
	// OwnerLimit is how the limit of the buyer's owner stands now. Where it is nil, only a refusal tells of one.
	OwnerLimit *agora.Spending
	// Period is nil on an agora without periods.
	Period *agora.Period
	// Met says for each goal whether the Receipts meet it. Under escrow those include goods that are
	// on their way, and leave out what was refunded.
	Met      []bool
	Receipts []agora.Receipt
	// Failures counts, by seller, the orders that ended with all of their money coming back.
	Failures map[string]int
	// Offers are those that are open now.
	Offers []agora.Offer
	// Auctions are the open ones that may serve the buyer, the first to close first. Bids are its standing ones,
	// each at the amount that is reserved, which Spent includes. AuctionOnly are the goods that have no posted price.
	Auctions    []agora.Auction
	Bids        []agora.Offer
	AuctionOnly []agora.Item
	// Lots holds the size of a lot for each line of an offer, by its id, where that is known and the mandate is strict.
	Lots map[string][]int64
	// Talk is what the buyer said and heard, oldest first.
	Talk []Line
	// Sellers names those in the directory, unless there are too many to list.
	Sellers []string
	// Tags are those of the sellers in the directory, and Items the listed names that are most like the task's words.
	// Only a model whose goals are hidden needs them.
	Tags, Items []string
	// Actions are those that the conversation's state allows.
	Actions []agora.Action
	// Barred are the other actions that no later state can be expected to allow either.
	Barred []agora.Action
	// StepsLeft counts the plans that may still be made, this one included.
	StepsLeft int
	// Tools are those that a model may use, and Workings what it has done with them.
	Tools    []Tool
	Workings Workings
	// Forgotten are the languages whose variables have been lost since their last cell.
	Forgotten []string
	// Problem says why the model's last reply could not be used.
	Problem string
}

// Line is a message in a conversation.
type Line struct {
	agora.Message
	// Deferred marks an action of a plan that was never run.
	Deferred bool
}

func (v View) allows(action agora.Action) bool { return slices.Contains(v.Actions, action) }

// expects reports whether an action is allowed now, or may be later.
func (v View) expects(action agora.Action) bool { return !slices.Contains(v.Barred, action) }
