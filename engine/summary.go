package engine

import (
	"cmp"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Format is the version of the conversation file.
const Format = 1

// Status says whether a conversation is going anywhere.
type Status string

// The statuses.
const (
	// Idle waits for the next call, or a remote buyer's next message.
	Idle Status = "idle"
	// Running waits for a model or a seller.
	Running Status = "running"
	// Waiting waits for a time, a trigger, an approval or an order.
	Waiting  Status = "waiting"
	Paused   Status = "paused"
	Finished Status = "finished"
)

// File is the conversation file.
type File struct {
	Summary
	Conversation []Entry `json:"conversation"`
}

// Summary is the conversation file without its entries.
type Summary struct {
	Format int        `json:"format"`
	Agora  string     `json:"agora"`
	Agent  string     `json:"agent"`
	Role   agent.Role `json:"role"`
	// Model is "builtin" for a rule-based agent, and "remote" for one that acts over MQTT.
	Model  string       `json:"model"`
	State  string       `json:"state"`
	Status Status       `json:"status"`
	Reason string       `json:"reason"`
	Budget agora.Budget `json:"budget"`
	Spent  agora.Money  `json:"spent"`
	// Refunded has come back from orders, and is no part of Spent. It is nil until there is an order.
	Refunded *agora.Money `json:"refunded,omitempty"`
	// Held is reserved for bids, and for purchases that wait for approval. Remaining leaves it out.
	Held       *agora.Money `json:"held,omitempty"`
	Remaining  agora.Budget `json:"remaining"`
	Deadline   time.Time    `json:"deadline,omitzero"`
	GoalsMet   int          `json:"goalsMet"`
	GoalsTotal int          `json:"goalsTotal"`
	Goals      []GoalStatus `json:"goals"`
	// GoalsMetIsBound says that the goals could not be counted exactly: one that is not marked as met may be.
	GoalsMetIsBound bool `json:"goalsMetIsBound,omitempty"`
	// Derived says which of budget, goals and deadline came from the task, and
	// whether by "model" or by "code".
	Derived map[string]string `json:"derived,omitempty"`
	// DerivedGoals were read from the task for the built-in buyer to shop for, with the budget and the deadline
	// that the task names. Questions are those that the reading left open, and Dropped is what it left out.
	DerivedGoals    []agora.Goal `json:"derivedGoals,omitempty"`
	DerivedBudget   *agora.Money `json:"derivedBudget,omitempty"`
	DerivedDeadline time.Time    `json:"derivedDeadline,omitzero"`
	Questions       []string     `json:"questions,omitempty"`
	Dropped         []string     `json:"dropped,omitempty"`
	// Unconfirmed says that they wait for a person, and Confirmed that one has confirmed or corrected them.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	Confirmed   bool `json:"confirmed,omitempty"`
	Usage
	Receipts []agora.Receipt `json:"receipts"`
	// Orders say what has become of the receipts that were paid into escrow.
	Orders []OrderRecord `json:"orders,omitempty"`
	// Offers were open at the last change.
	Offers    []agora.Offer  `json:"offers,omitempty"`
	WakesAt   time.Time      `json:"wakesAt,omitzero"`
	Variables map[string]any `json:"variables,omitempty"`
	// Period is that of the mission, on an agora that has periods.
	Period int `json:"period,omitempty"`
	// Mission is new after each clear, and Revision grows with each change.
	Mission  int64 `json:"mission"`
	Revision int64 `json:"revision"`
}

// GoalStatus is a goal and whether receipts meet it.
type GoalStatus struct {
	agora.Goal
	Met bool `json:"met"`
}

// Status returns the conversation's status.
func (c *Conversation) Status() Status {
	switch {
	case c.Finished:
		return Finished
	case c.Pause != "":
		return Paused
	case c.Busy():
		return Running
	case c.Unconfirmed():
		return Waiting
	case c.Due && c.Round == nil || c.Role == agent.Seller || c.Remote && c.Reason == "":
		return Idle
	}
	return Waiting
}

// Summary returns what users see of the conversation. It is theirs to change.
func (c *Conversation) Summary() Summary {
	goals := make([]GoalStatus, len(c.Met))
	for i, met := range c.Met {
		goals[i] = GoalStatus{c.Mandate.Goals[i], met}
	}
	_, committed := c.Committed()
	var held *agora.Money
	if len(c.Holds)+len(c.Bids) > 0 {
		held = new(committed.Sub(c.Spent))
	}
	return Summary{
		Format: Format, Agora: c.Agora, Agent: c.Agent, Role: c.Role, Model: c.Model,
		State: c.State, Status: c.Status(), Reason: cmp.Or(c.Pause, c.Reason),
		Budget: c.Budget(), Spent: c.Spent, Held: held, Remaining: c.Budget().Less(committed), Deadline: c.Mandate.Deadline,
		GoalsMet: agora.CountMet(c.Met), GoalsTotal: len(goals), Goals: goals, Derived: c.Mandate.Derived,
		Usage: c.Usage, Receipts: append([]agora.Receipt{}, c.Receipts...), Offers: c.Offers,
		GoalsMetIsBound: c.MetIsBound, WakesAt: agora.Earliest(c.wakeAt(), c.goodsDueBy()), Variables: c.Values,
		Period: c.Period, Mission: c.Mission, Revision: c.Revision, Orders: c.Orders, Refunded: c.refunded(),
	}.withReading(c).detached()
}
