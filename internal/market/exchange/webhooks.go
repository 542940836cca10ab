package exchange

import (
	"encoding/json"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// webhooks stores deliveries with the change that causes them. Sending them is up to the server.
type webhooks struct{ *Turn }

// MissionReport is the data of the webhook event mission.finished: a summary without its long lists.
type MissionReport struct {
	Buyer      string      `json:"buyer"`
	Mission    int64       `json:"mission"`
	State      string      `json:"state"`
	Reason     string      `json:"reason"`
	Spent      agora.Money `json:"spent"`
	GoalsMet   int         `json:"goalsMet"`
	GoalsTotal int         `json:"goalsTotal"`
}

func (t webhooks) approval(a agora.Approval) { t.add("approval."+string(a.Status), a.Buyer, a) }

func (t webhooks) receipt(r agora.Receipt) { t.add("receipt.created", r.Buyer, r) }

func (t webhooks) missionFinished(c *engine.Conversation) {
	t.add("mission.finished", c.Agent, MissionReport{
		Buyer: c.Agent, Mission: c.Mission, State: c.State, Reason: c.Reason, Spent: c.Spent,
		GoalsMet: agora.CountMet(c.Met), GoalsTotal: len(c.Met),
	})
}

// add stores a delivery for each webhook that takes the event.
func (t webhooks) add(eventType, buyer string, data any) {
	if len(t.Config.Webhooks) == 0 {
		return
	}
	event := store.WebhookEvent{
		Type: eventType, Timestamp: t.Wall.UTC(), Agora: t.books.Agora(), Buyer: buyer,
		Currency: t.Rules.Currency.String(),
	}
	if member := t.Roster.ByID(agora.ID(buyer)); member != nil {
		event.Owner = member.Owner
	}
	for _, w := range t.Config.Webhooks {
		if !w.Takes(eventType) || w.Owner != "" && agora.ID(w.Owner) != agora.ID(event.Owner) {
			continue
		}
		if event.Data == nil {
			event.Data = json.RawMessage(t.books.Encode(data))
		}
		t.books.WebhookQueue(event.Agora, w.Key()).Add(event)
		t.work.add(actionWork)
		t.Webhooks = append(t.Webhooks, w.Key())
	}
}
