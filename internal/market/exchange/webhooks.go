package exchange

import (
	"encoding/json"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// webhooks stores deliveries with the change that causes them. Sending them is up to the server.
type webhooks struct{ *Turn }

// missionReport is the data of the event mission.finished: a summary without its long lists.
type missionReport struct {
	Buyer      string      `json:"buyer"`
	Mission    int64       `json:"mission"`
	State      string      `json:"state"`
	Reason     string      `json:"reason"`
	Spent      agora.Money `json:"spent"`
	GoalsMet   int         `json:"goalsMet"`
	GoalsTotal int         `json:"goalsTotal"`
}

// readingReport is the data of the event mission.unconfirmed.
type readingReport struct {
	Buyer     string       `json:"buyer"`
	Mission   int64        `json:"mission"`
	Goals     []agora.Goal `json:"derivedGoals,omitempty"`
	Questions []string     `json:"questions,omitempty"`
}

// refundReport is the data of the event refund.created.
type refundReport struct {
	OrderID string      `json:"orderId"`
	Buyer   string      `json:"buyer"`
	Seller  string      `json:"seller"`
	Total   agora.Money `json:"total"`
	By      agora.Party `json:"by"`
	Text    string      `json:"text,omitempty"`
	At      time.Time   `json:"at"`
}

func (t webhooks) approval(a agora.Approval) {
	t.add("approval."+string(a.Status), a.Buyer, a.Owner, a)
}

func (t webhooks) receipt(r agora.Receipt) {
	if len(t.Config.Webhooks) > 0 {
		t.add("receipt.created", r.Buyer, t.Ledger.Receipts.OwnerNameOf(r.ID), r)
	}
}

func (t webhooks) order(before, after agora.Order) {
	if len(t.Config.Webhooks) == 0 {
		return
	}
	owner, step := t.Ledger.Receipts.OwnerNameOf(after.ID), after.LastStep()
	if after.Status != before.Status {
		t.add("order."+string(after.Status), after.Buyer, owner, after)
	} else if step.Action == agora.ActionRate {
		t.add("order.rated", after.Buyer, owner, after)
	}
	if step.Refund != nil && step.Refund.Minor() > 0 {
		t.add("refund.created", after.Buyer, owner, refundReport{
			OrderID: after.ID, Buyer: after.Buyer, Seller: after.Seller, Total: *step.Refund,
			By: step.By, Text: step.Text, At: step.At,
		})
	}
}

func (t webhooks) missionFinished(c *engine.Conversation) {
	if len(t.Config.Webhooks) == 0 {
		return
	}
	t.add("mission.finished", c.Agent, t.ownerOfMission(c), missionReport{
		Buyer: c.Agent, Mission: c.Mission, State: c.State, Reason: c.Reason, Spent: c.Spent,
		GoalsMet: agora.CountMet(c.Met), GoalsTotal: len(c.Met),
	})
}

func (t webhooks) missionUnconfirmed(c *engine.Conversation) {
	read := c.Mandate.Reading
	t.add("mission.unconfirmed", c.Agent, t.ownerOfMission(c), readingReport{
		Buyer: c.Agent, Mission: c.Mission, Goals: read.Goals, Questions: read.Questions,
	})
}

// ownerOfMission keeps a conversation from the buyer's next owner. Of a former one only the id is known.
func (t webhooks) ownerOfMission(c *engine.Conversation) string {
	held := t.books.Ownerships.Get(agora.ID(c.Agent))
	if held.FormerMission == c.Mission {
		return held.FormerOwner
	}
	if member := t.Roster.ByID(agora.ID(c.Agent)); member != nil {
		return member.Owner
	}
	return held.Owner
}

// add stores a delivery for each webhook that takes the event.
func (t webhooks) add(eventType, buyer, owner string, data any) {
	var event *store.WebhookEvent
	for _, w := range t.Config.Webhooks {
		if !w.Takes(eventType) || w.Owner != "" && agora.ID(w.Owner) != agora.ID(owner) {
			continue
		}
		if event == nil {
			event = &store.WebhookEvent{
				Type: eventType, Timestamp: t.Wall.UTC(), Agora: t.books.Agora(), Buyer: buyer, Owner: owner,
				Currency: t.Rules.Currency.String(), Data: json.RawMessage(t.books.Encode(data)),
			}
		}
		t.books.WebhookQueue(event.Agora, w.Key()).Add(*event)
		t.work.add(actionWork)
		t.Webhooks = append(t.Webhooks, w.Key())
	}
}
