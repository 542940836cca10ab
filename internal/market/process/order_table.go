package process

import (
	"fmt"

	"github.com/agora/agora/agora"
)

// OrderFilter selects orders. Its zero value selects all.
type OrderFilter struct {
	// Buyer and Seller are ids.
	Buyer, Seller string
	// Owner is the id of the one that the buyer had when it bought.
	Owner    string
	Status   agora.OrderStatus
	OpenOnly bool
	// After is the number of the last order that is not wanted.
	After       int64
	NewestFirst bool
}

// sql names the kind and "open" outright, since only then does either database use the partial indexes.
func (f OrderFilter) sql(agoraID string) (clauses string, args []any) {
	beyond, order := direction(f.NewestFirst, f.After)
	condition, args := `agora = $1 AND kind = 'order' AND `+beyond, []any{agoraID, f.After}
	if f.OpenOnly || f.Status.Open() {
		condition += ` AND open`
	}
	columns := [][2]string{{"agent", f.Buyer}, {"order_seller", f.Seller}, {"order_status", string(f.Status)}}
	for _, column := range columns {
		if column[1] != "" {
			args = append(args, column[1])
			condition += fmt.Sprintf(` AND %s = $%d`, column[0], len(args))
		}
	}
	if f.Owner != "" {
		args = append(args, f.Owner)
		condition += fmt.Sprintf(` AND EXISTS (SELECT 1 FROM receipts r
			WHERE r.agora = $1 AND r.seq = processes.seq AND r.owner = $%d)`, len(args))
	}
	return `WHERE ` + condition + ` ORDER BY ` + order, args
}

// OrderIDs returns the ids of up to limit orders.
func (t Table) OrderIDs(filter OrderFilter, limit int) (ids []string) {
	var id string
	clauses, args := filter.sql(t.agora)
	t.books.Each([]any{&id}, func() { ids = append(ids, id) },
		fmt.Sprintf(`SELECT id FROM processes %s LIMIT $%d`, clauses, len(args)+1),
		append(args, limit)...)
	return ids
}

// AwaitedOrders returns the orders for which a simulated clock stands still.
func (t Table) AwaitedOrders(limit int) []Row {
	return t.where(`due_at IS NOT NULL AND order_seller <> '' ORDER BY due_at LIMIT $2`, limit)
}

// Size returns how many bytes the row's state has.
func (r Row) Size() int { return len(r.body) }

// orderColumns returns what only an order has in its row.
func orderColumns(state State) (seller, status string) {
	if order, ok := state.(Order); ok {
		return agora.ID(order.Seller), string(order.Status)
	}
	return "", ""
}
