// Package engine moves one conversation through its agora's state flow. A step
// is pure: it does no I/O, reads no clock and starts no goroutine. All waiting is
// state in the Conversation, so a conversation can be stored after any step and
// go on from there.
package engine

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Conversation is the state of one agent's mission, without its entries. A model
// seller has one too, to hold its record and usage, but it never takes a step.
type Conversation struct {
	Agora string     `json:"agora"`
	Agent string     `json:"agent"`
	Role  agent.Role `json:"role"`
	Model string     `json:"model"`
	// Remote says that the buyer makes its own plans, and sends them over MQTT.
	Remote bool `json:"remote,omitempty"`
	// Mission is new after each clear, so that late replies can be told apart.
	Mission int64 `json:"mission"`
	// Period is that of a buyer's mission, or 0 on an agora without periods.
	Period int `json:"period,omitempty"`
	// Revision counts the changes that were stored, and Entries the entries.
	Revision int64 `json:"revision"`
	Entries  int64 `json:"entries"`
	// Inherited counts the entries that were imported. They speak of another
	// market's offers, so they stay out of the agent's memory.
	Inherited int64 `json:"inherited,omitempty"`

	FlowID  string         `json:"flow,omitempty"`
	Mandate agent.Mandate  `json:"mandate"`
	Values  map[string]any `json:"values,omitempty"`
	Position
	Usage Usage `json:"usage"`

	Spent    agora.Money     `json:"spent"`
	Receipts []agora.Receipt `json:"receipts,omitempty"`
	Met      []bool          `json:"met,omitempty"`
	Offers   []agora.Offer   `json:"offers,omitempty"`
	Restocks []time.Time     `json:"restocks,omitempty"`
	Holds    []Hold          `json:"holds,omitempty"`
	Requests []Request       `json:"requests,omitempty"`
	// Bids stand in auctions. Each is the purchase that it may come to, at the amount that is reserved, and expires
	// at the closing time that it was told.
	Bids []agora.Offer `json:"bids,omitempty"`
	// Orders are those of the receipts that were paid into escrow. Spent is net of their refunds.
	Orders []OrderRecord `json:"orders,omitempty"`
	// MetIsBound says that the search for Met was cut short, so that the receipts may meet more goals.
	MetIsBound bool `json:"metIsBound,omitempty"`
	// Heard holds digests of recent answers, to tell news from repetition.
	Heard []uint32 `json:"heard,omitempty"`
	// Passed holds digests of the places in the flow at which the built-in buyer has just passed.
	Passed []uint32 `json:"passed,omitempty"`
	// Workings are the last uses of tools, and Kernels names the kernel that the last cell of each language ran in.
	Workings agent.Workings    `json:"workings,omitzero"`
	Kernels  map[string]string `json:"kernels,omitempty"`
	// Written holds digests of the system and agora prompts that were last recorded.
	Written [2]string `json:"written"`
}

// Position is where a conversation stands in its flow and what it waits for.
type Position struct {
	// State is empty until the initial state has been entered.
	State     string    `json:"state"`
	Finished  bool      `json:"finished,omitempty"`
	TimeoutAt time.Time `json:"timeoutAt,omitzero"`
	Drive     Drive     `json:"drive,omitempty"`
	// Pause says why the conversation is paused, and Faulted that a transient error did it.
	Pause   string `json:"pause,omitempty"`
	Faulted bool   `json:"faulted,omitempty"`
	// MissedDeadline says that a call has found the deadline passed during such an error, which Pause then tells.
	MissedDeadline bool `json:"missedDeadline,omitempty"`
	// Reason says why it has finished, or what it waits for.
	Reason string `json:"reason,omitempty"`

	// Due says that an evaluation step is due. Attempt changes whenever a reply
	// to an earlier request would no longer be welcome.
	Due     bool  `json:"due,omitempty"`
	Attempt int64 `json:"attempt,omitempty"`
	// Restarted says that the initial state is about to be entered again, which the record already shows.
	Restarted bool `json:"restarted,omitempty"`
	// Problem says what was wrong with the last reply, and Unusable counts such replies in a row.
	Problem  string `json:"problem,omitempty"`
	Unusable int    `json:"unusable,omitempty"`
	Round    *Round `json:"round,omitempty"`
	// ToolCalls are to be made before the model is asked again, and Inquiries are the open questions of cells.
	ToolCalls []agent.ToolCall `json:"toolCalls,omitempty"`
	Inquiries []Awaited        `json:"inquiries,omitempty"`

	// Computing is to be run before the flow goes on, and Waiting are the callbacks and triggers behind it.
	Computing *Computation `json:"computing,omitempty"`
	Waiting   []Callback   `json:"waiting,omitempty"`
	// Firing is the engine's trigger that is to fire next, and Ignored the last that nothing took.
	Firing  string `json:"firing,omitempty"`
	Ignored string `json:"ignored,omitempty"`
	Ending  Ending `json:"ending,omitempty"`
	// Fruitless counts plans in a row that changed nothing, and Timeouts those since the last plan.
	Fruitless int `json:"fruitless,omitempty"`
	Timeouts  int `json:"timeouts,omitempty"`
	// Obstacles is the built-in buyer's last account of its open goals.
	Obstacles string `json:"obstacles,omitempty"`

	// OrderTriggers have yet to fire, and LastOrder is the last that did.
	OrderTriggers []OrderTrigger `json:"orderTriggers,omitempty"`
	LastOrder     OrderTrigger   `json:"lastOrder,omitzero"`
	// OrderNews are the orders that were delivered or closed while a remote buyer was not in a WAIT,
	// and that it has not answered since. They end its next WAIT at once.
	OrderNews []string `json:"orderNews,omitempty"`
	// AuctionNews says that a remote buyer has had news of a bid since its last action, and not during a WAIT.
	AuctionNews bool `json:"auctionNews,omitempty"`
	// TimeoutHeld says that the state's timeout came while goods were awaited. It begins anew when an order closes.
	TimeoutHeld bool `json:"timeoutHeld,omitempty"`
}

// Drive says how far a conversation has been asked to go.
type Drive string

// The drives. The zero value makes no more plans.
const (
	OnePlan  Drive = "step"
	ToTheEnd Drive = "run"
)

// Round is a plan that is being run, or whose answers are awaited.
type Round struct {
	Pending []agent.Proposal `json:"pending,omitempty"`
	// Sent says that all of the plan has gone out and planned has fired.
	Sent bool `json:"sent,omitempty"`
	// Unsure says that the agent must see an answer before it buys, waits or leaves.
	Unsure  bool      `json:"unsure,omitempty"`
	Awaited []Awaited `json:"awaited,omitempty"`
	// Closed has a bit for each question in a long Awaited that is over and has yet to be removed.
	Closed []byte `json:"closed,omitempty"`
	// Until is the end of a WAIT, which may lie past the deadline.
	Until    time.Time `json:"until,omitzero"`
	Leaving  bool      `json:"leaving,omitempty"`
	Fruitful bool      `json:"fruitful,omitempty"`
	// ForGoods says that the round is over but for an order or an auction, which has to close first.
	ForGoods bool `json:"forGoods,omitempty"`
	// Yield is set while the plan rests between two transactions.
	Yield *Yield `json:"yield,omitempty"`
}

// Usage is what a conversation has used up.
type Usage struct {
	// Steps counts plans. Calls counts replies of a model, usable or not.
	// ToolCalls count toward the limit of steps too.
	Steps          int  `json:"steps"`
	Calls          int  `json:"calls"`
	ToolCalls      int  `json:"toolCalls,omitempty"`
	Tokens         int  `json:"tokens"`
	PromptTokens   int  `json:"prompttokens"`
	ResponseTokens int  `json:"responsetokens"`
	Estimated      bool `json:"estimated,omitempty"`
	// Cost is nil unless the model's prices are known.
	Cost *decimal.Decimal `json:"cost,omitempty"`
}

// WantsPlan reports whether the caller must have the agent evaluated and bring
// the result as an Evaluated event or, if there are ToolCalls, make the first and bring a Used.
// Computing comes before both, and is answered by a Computed.
func (c *Conversation) WantsPlan() bool {
	return c.live() && (c.Computing != nil || c.Due && c.Round == nil && c.Drive != "" && !c.Unconfirmed())
}

// Busy reports whether a model or a seller has yet to answer, or a plan has yet to be resumed.
// A simulated clock must stand still meanwhile.
func (c *Conversation) Busy() bool {
	return c.WantsPlan() || c.Yielded() || c.live() && (c.awaiting() || len(c.Inquiries) > 0)
}

// OpenOffers returns the offers that can still be bought.
func (c *Conversation) OpenOffers(now time.Time) []agora.Offer {
	return slices.DeleteFunc(slices.Clone(c.Offers), func(o agora.Offer) bool { return o.ExpiredAt(now) })
}

func (c *Conversation) dropExpiredOffers(now time.Time) {
	c.Offers = without(c.Offers, func(o *agora.Offer) bool { return o.ExpiredAt(now) })
}

func (c *Conversation) countOpenOffers(now time.Time) (open int) {
	for i := range c.Offers {
		if !c.Offers[i].ExpiredAt(now) {
			open++
		}
	}
	return open
}

// Budget returns the mandate's budget, which allows nothing until it is known.
func (c *Conversation) Budget() agora.Budget {
	if c.Mandate.Budget == nil {
		return agora.Budget{Limit: c.Spent.Sub(c.Spent)}
	}
	return *c.Mandate.Budget
}

func (c *Conversation) live() bool     { return !c.Finished && c.Pause == "" }
func (c *Conversation) awaiting() bool { return c.Round != nil && len(c.Round.Awaited) > 0 }
func (c *Conversation) sleeping() bool { return c.Round != nil && !c.Round.Until.IsZero() }

func (c *Conversation) allMet() bool { return len(c.Met) > 0 && !slices.Contains(c.Met, false) }
