package audit

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// entriesPerRead bounds what is decoded at once of a conversation's record.
const entriesPerRead = 200

// checkSuccess takes the number of the conversation's receipts that were imported.
func (a *audit) checkSuccess(c *engine.Conversation, imported int) {
	if c.State != engine.Success {
		return
	}
	met := agora.Progress(c.Mandate.Goals, a.acceptedGoods(c, imported))
	if len(met) > 0 && !slices.Contains(met, false) {
		return
	}
	counted := "receipts"
	if len(c.Orders) > 0 {
		counted = "accepted goods"
	}
	a.violation(Success, "%s is in the state success, and its %s meet %d of %d goals",
		c.Agent, counted, agora.CountMet(met), len(met))
}

// acceptedGoods returns the receipts that a success may rest on, each dated by when its goods came.
// It goes by the orders themselves, and not by what the conversation keeps of them.
func (a *audit) acceptedGoods(c *engine.Conversation, imported int) []agora.Receipt {
	accepted := slices.Clone(c.Receipts[:imported])
	var later map[string]bool
	for _, receipt := range c.Receipts[imported:] {
		order, found := a.orders[receipt.ID]
		if found && !hasBeen(order, agora.OrderCompleted) {
			continue
		}
		if order.Status.Undone() && later == nil {
			later = a.refundedAfterSuccess(c)
		}
		if order.Status.Undone() && !later[order.ID] {
			continue
		}
		if order.DeliveredAt.After(order.DeliveryAt) {
			receipt.DeliveryAt = order.DeliveredAt
		}
		accepted = append(accepted, receipt)
	}
	return accepted
}

// refundedAfterSuccess returns the ids of the orders whose seller gave all back once the conversation had finished.
// Times cannot tell, since a simulated clock stands still, so it goes by the order of the entries.
func (a *audit) refundedAfterSuccess(c *engine.Conversation) map[string]bool {
	refunded := map[string]bool{}
	for read := int64(0); ; {
		entries := a.books.Entries.After(c, read, entriesPerRead)
		if len(entries) == 0 {
			return refunded
		}
		read += int64(len(entries))
		for _, entry := range entries {
			switch m := entry.Message; {
			case entry.Move != nil:
				clear(refunded) // the last move is that to success
			case m != nil && m.Order != nil && m.Order.LastStep().Action == agora.ActionRefund:
				refunded[m.Order.ID] = true
			}
		}
	}
}
