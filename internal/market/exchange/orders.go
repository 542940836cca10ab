package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// Orders are the purchases whose money is in escrow, or was.
type Orders struct{ *Turn }

// open starts an order for each RECEIPT that a buyer is about to get, and tells the sellers of their sales.
// It returns all that the buyer is to hear. With instant sales, that is the receipts alone.
func (t Orders) open(buyer *engine.Conversation, receipts []agora.Message) ([]agora.Message, error) {
	var notices []agora.Message
	for i := range receipts {
		receipt := *receipts[i].Receipt
		t.webhooks.receipt(receipt)
		var started stepped
		var opened *agora.Order
		if t.Rules.Escrow != nil {
			t.Ledger.Escrow.Open(receipt)
			var err error
			started, err = t.step(t.newOrder(buyer, receipt), process.Started{})
			if err != nil {
				return nil, err
			}
			opened = &started.changes[0]
		}
		t.Sellers.sold(receipt, opened)
		if buyer.Remote {
			receipts[i].Order = opened
		}
		receipts[i] = t.stamp(receipts[i], agora.Market)
		t.tellSeller(started.order, started.changes)
		notices = append(notices, t.notices(started.changes)...)
	}
	return append(receipts, notices...), nil
}

func (t Orders) newOrder(buyer *engine.Conversation, receipt agora.Receipt) process.Order {
	order := process.Order{
		Order: process.OrderFor(receipt), Number: ledger.ReceiptNumber(receipt.ID), Mission: buyer.Mission,
		Terms: *t.Rules.Escrow, HostedBuyer: !buyer.Remote,
	}
	if member := t.Roster.ByID(agora.ID(buyer.Agent)); member != nil {
		order.Owner = agora.ID(member.Owner)
	}
	if order.HostedBuyer {
		order.NeededBy = neededBy(buyer.Mandate, receipt)
	}
	if t.Rules.Simulated() {
		order.ReplyTimeout = t.Rules.ReplyTimeout
	}
	if seller := t.hostedSeller(order.Order); seller != nil {
		order.HostedSeller, order.Shipment = true, t.Sellers.shipment(seller, order.Order)
	} else if t.Rules.Simulated() {
		order.Remind, order.RemindLateAt = true, t.Sellers.lateAt(order.Order)
	}
	return order
}

// hostedSeller returns nil if the order's seller is remote or gone.
func (t Orders) hostedSeller(order agora.Order) *roster.Member {
	seller, err := t.Roster.HostedSeller(order.Seller)
	if err != nil {
		return nil
	}
	return seller
}

// stepped is what has come of an order's step, of which nobody has been told yet.
type stepped struct {
	order process.Order
	// changes holds the order as it was after each.
	changes []agora.Order
}

// step applies an event, stores the order and moves its money.
func (t Orders) step(order process.Order, event process.Event) (stepped, error) {
	state, effects, err := order.Step(event, process.Moment{Now: t.Now, Wall: t.Wall})
	if err != nil {
		return stepped{}, err
	}
	t.processes.save(state)
	result := stepped{order: state.(process.Order)}
	for _, effect := range effects {
		switch effect := effect.(type) {
		case process.Refund:
			if err := t.Ledger.Refund(order.ID, effect.Amount, t.Now); err != nil {
				return result, damageOf(order.Header(), err)
			}
		case process.Release:
			t.Ledger.Escrow.Release(order.ID)
		case process.Restock:
			t.Ledger.Escrow.Restock(order.ID)
		case process.Changed:
			// Every change to an order passes here, so also each closing, later refund and rating.
			t.work.add(1)
			result.changes = append(result.changes, effect.After)
			t.Reputations.note(result.order, effect)
			t.webhooks.order(effect.Before, effect.After)
		case process.Remind:
			t.remind(result.order.Order)
		case process.Ship:
			if t.hostedSeller(order.Order) != nil {
				return t.step(result.order, process.Shipped(effect))
			}
		}
	}
	return result, nil
}

// advance applies an event that is no agent's message, and tells both sides.
func (t Orders) advance(order process.Order, event process.Event) error {
	result, err := t.step(order, event)
	if err != nil {
		return err
	}
	t.tellSeller(result.order, result.changes)
	return t.tellBuyer(result)
}

// act applies a remote agent's action on an order, and returns the answer. That has been posted already,
// since it must come before whatever followed from it.
func (t Orders) act(by agora.Party, sender string, m agora.Message) (*agora.Message, error) {
	row, found := t.row(m.OrderID)
	party := row.Agent
	if by == agora.BySeller {
		party = row.Seller
	}
	// A stranger is told the same as if there were no such order.
	unknown := agora.Errorf(agora.CodeUnknownOrder, "orderId: you have no order %q", m.OrderID)
	if !found || party != sender || by == agora.ByBuyer && !t.Ownerships.keepsOrder(sender, row.ID, row.Mission) {
		return nil, unknown
	}
	order, err := orderOf(row)
	if err != nil {
		return nil, err
	}
	if by == agora.BySeller && t.isOrphan(order) {
		return nil, unknown
	}
	result, err := t.step(order, process.Acted{By: by, Message: m})
	if err != nil {
		return nil, err
	}
	answer := t.notice(result.changes[0])
	answer.ReplyTo = m.ID
	t.Mail.answer(sender, m.ID, answer)
	if by == agora.BySeller {
		t.tellSeller(result.order, result.changes[1:])
	} else {
		t.tellSeller(result.order, result.changes)
	}
	return &answer, t.tellBuyer(result)
}

// Resolve settles a dispute: an amount goes back to the buyer, and the rest to the seller.
func (t Orders) Resolve(id string, refund agora.Money, text string) error {
	order, err := t.process(id)
	if err != nil {
		return err
	}
	return t.advance(order, process.Resolved{Refund: refund, Text: text})
}

// Get returns the order with an id.
func (t Orders) Get(id string) (agora.Order, error) {
	order, err := t.process(id)
	return order.Order, err
}

func (t Orders) process(id string) (process.Order, error) {
	row, found := t.row(id)
	if !found {
		return process.Order{}, agora.Errorf(agora.CodeUnknownOrder,
			"there is no order %q on the agora %s", id, t.Config.Name)
	}
	return orderOf(row)
}

func (t Orders) row(id string) (process.Row, bool) {
	return t.processes.table.Get(process.Key{Kind: process.KindOrder, ID: agora.ID(id)})
}

// orderOf refuses an order that has ended and cannot be read, since nothing waits for that.
func orderOf(row process.Row) (process.Order, error) {
	state, err := row.State()
	switch {
	case err == nil:
		return state.(process.Order), nil
	case row.Open:
		return process.Order{}, damageOf(row.Header, err)
	}
	return process.Order{}, agora.Errorf(agora.CodeConflict, "%v, and has ended", err)
}

// abandonIfDamaged refunds an open order that cannot be read, or that does not fit the ledger.
func (t Orders) abandonIfDamaged(row process.Row) {
	order, err := orderOf(row)
	held := t.Ledger.Escrow.Held(row.ID)
	if err == nil && held.Equal(order.Total.Sub(order.Refunded)) && t.Ledger.Refundable(row.ID).Equal(held) {
		return
	}
	t.processes.table.Abandon(row.Key)
	refusal := t.Ledger.Refund(row.ID, held, t.Now) // if the ledger is damaged too, an audit will show it
	if refusal == nil {
		t.announceAbandoned(row.ID, held)
	}
}

// orderEvent returns the feed's event for a change to an order.
func orderEvent(order *agora.Order) store.Event {
	return store.Event{Type: store.EventOrder, Agent: order.Buyer, Order: order}
}
