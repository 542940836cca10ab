package exchange

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/process"
)

const (
	// mostOrdersShown is the most orders in the answer to a STATUS.
	mostOrdersShown = 100
	// mostOrdersCounted bounds the count of the orders that a page leaves out.
	mostOrdersCounted = 1000
	// orderBytes ends a page of large orders, so that a broker takes it.
	orderBytes = agora.MaxMessage
)

// Exist reports whether the agora has any order, open or not.
func (t Orders) Exist() bool { return len(t.processes.table.OrderIDs(process.OrderFilter{}, 1)) > 0 }

// Page returns up to limit orders, and fewer of large ones. more counts those that follow, up to 1,000.
func (t Orders) Page(filter process.OrderFilter, limit int) (orders []agora.Order, more int) {
	orders, more = t.load(t.processes.table.OrderIDs(filter, limit+mostOrdersCounted), limit)
	return orders, min(more, mostOrdersCounted)
}

// load passes over an order that cannot be read. left counts the ids that it has not come to.
func (t Orders) load(ids []string, limit int) (orders []agora.Order, left int) {
	orders = []agora.Order{}
	for bytes := 0; len(ids) > 0 && len(orders) < limit && bytes < orderBytes; ids = ids[1:] {
		row, _ := t.row(ids[0])
		if order, err := orderOf(row); err == nil {
			orders, bytes = append(orders, order.Order), bytes+row.Size()
		}
	}
	t.work.add(len(orders))
	return orders, len(ids)
}

// ofBuyer returns a buyer's open orders, of any mission, and then the closed ones of its conversation, newest first.
func (t Orders) ofBuyer(c *engine.Conversation) (orders []agora.Order, more int) {
	open := process.OrderFilter{Buyer: agora.ID(c.Agent), OpenOnly: true}
	ids := t.processes.table.OrderIDs(open, mostOrdersShown+mostOrdersCounted)
	if t.books.Ownerships.Get(open.Buyer).EverOwned() {
		ids = slices.DeleteFunc(ids, func(id string) bool {
			row, _ := t.row(id)
			return !t.Ownerships.keepsOrder(open.Buyer, id, row.Mission)
		})
	}
	for _, order := range slices.Backward(c.Orders) {
		if !order.Status.Open() {
			ids = append(ids, order.ID)
		}
	}
	return t.load(ids, mostOrdersShown)
}

// blockClock reports whether a simulated clock must wait for somebody outside the server to act on an order.
func (t Orders) blockClock() bool { return len(t.processes.table.AwaitedOrders(1)) > 0 }

// Owing returns the ids of the remote sellers whose delivery a simulated clock waits for.
func (t Orders) Owing() map[string]bool {
	owing := map[string]bool{}
	for _, row := range t.processes.table.AwaitedOrders(mostOrdersCounted) {
		if order, err := orderOf(row); err == nil && order.Status == agora.OrderPaid {
			owing[row.Seller] = true
		}
	}
	return owing
}

// current returns a conversation's records of its orders as they stand now, for a file that may be behind.
func (t Orders) current(receipts []agora.Receipt) (records []engine.OrderRecord) {
	for _, receipt := range receipts {
		if order, err := t.Get(receipt.ID); err == nil {
			records = append(records, engine.RecordOf(order))
		} else if _, found := t.row(receipt.ID); found {
			// It was abandoned as damaged, and so refunded.
			records = append(records, engine.OrderRecord{
				ID: receipt.ID, Seller: receipt.Seller, Status: agora.OrderRefunded, Refunded: receipt.Total,
			})
		}
	}
	return records
}

// Funds returns what completed orders have paid the seller with an id, and what its open ones hold.
func (t Orders) Funds(seller string) (balance, held agora.Money) {
	if t.books.LastMission == 0 { // the books may have no currency yet
		return t.Rules.Currency.FromMinor(0), t.Rules.Currency.FromMinor(0)
	}
	return t.Ledger.Escrow.Balance(seller), t.Ledger.Escrow.HeldFor(seller)
}
