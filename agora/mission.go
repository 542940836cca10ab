package agora

import "time"

// Mission is how a remote buyer's mission stands. The ANSWER to a STATUS has it.
type Mission struct {
	// Number is new each time that the buyer's conversation is cleared.
	Number int64 `json:"number"`
	// Period is set once a repeated market has started. Each period has a mission of its own.
	Period *Period `json:"period,omitempty"`
	// Status, State and Reason are those of the conversation.
	Status string `json:"status"`
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`

	Task     string `json:"task"`
	Currency string `json:"currency"`
	Budget   Budget `json:"budget"`
	Spent    Money  `json:"spent"`
	// Refunded is what has come back, and is no part of Spent. It is left out until the mission has an order.
	Refunded *Money `json:"refunded,omitempty"`
	// Remaining leaves out what is held for approval.
	Remaining Budget    `json:"remaining"`
	Deadline  time.Time `json:"deadline,omitzero"`
	// OwnerLimit is set if the buyer's owner has a limit, which holds besides the budget.
	OwnerLimit *Spending `json:"ownerLimit,omitempty"`
	// MinReputation is the least score of a seller from which the buyer may buy.
	MinReputation float64 `json:"minReputation,omitempty"`
	// StepsLeft counts the messages that the buyer may still send, besides STATUS.
	StepsLeft int `json:"stepsLeft"`
	// Directory is the agent to ask who sells what.
	Directory string `json:"directory"`

	// Goals and Reason are left out under the mandate "score", which hides the goals from the buyer.
	Goals []MissionGoal `json:"goals,omitempty"`
	// Offers are those that are open now.
	Offers   []Offer   `json:"offers"`
	Receipts []Receipt `json:"receipts"`
	// Approvals are the purchases that wait for a person.
	Approvals []Approval `json:"approvals,omitempty"`
	// Orders are the buyer's open orders, also those of earlier missions, and then this mission's closed ones.
	// MoreOrders counts those that are left out.
	Orders     []Order `json:"orders,omitempty"`
	MoreOrders int     `json:"moreOrders,omitempty"`
	// Auctions are the open ones that the buyer can bid in.
	Auctions []Auction `json:"auctions,omitempty"`
	// MoreOffers and MoreReceipts count the oldest, which are left out of a mission that is too large for a message.
	MoreOffers   int `json:"moreOffers,omitempty"`
	MoreReceipts int `json:"moreReceipts,omitempty"`
}

// MissionGoal is a goal, and whether the buyer's receipts meet it.
type MissionGoal struct {
	Goal
	Met bool `json:"met"`
}
