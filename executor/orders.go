package executor

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/process"
)

// OrderFilter selects orders. A field that is empty selects all.
type OrderFilter struct {
	Status        agora.OrderStatus
	Buyer, Seller string
	// Owner is the one that the buyer had when it bought.
	Owner string
	// NewestFirst turns the list round.
	NewestFirst bool
}

// Orders lists an agora's orders, oldest first.
// A page of large orders has fewer than the limit, so only a nil Next marks the end.
func (e *Executor) Orders(
	ctx context.Context, agoraName string, filter OrderFilter, page Page,
) (List[agora.Order], error) {
	result := List[agora.Order]{Items: []agora.Order{}}
	if filter.Status != "" && !slices.Contains(agora.OrderStatuses(), filter.Status) {
		return result, agora.Errorf(agora.CodeInvalid, "status: %q is none of %v", filter.Status, agora.OrderStatuses())
	}
	after, err := page.number("r")
	if err != nil {
		return result, err
	}
	selected := process.OrderFilter{
		Buyer: agora.ID(filter.Buyer), Seller: agora.ID(filter.Seller), Status: filter.Status, After: after,
		Owner: agora.ID(narrow(ctx, filter.Owner)), NewestFirst: filter.NewestFirst,
	}
	return readPage(ctx, e, agoraName, page, func(t *exchange.Turn, limit int) (List[agora.Order], error) {
		orders, more := t.Orders.Page(selected, limit)
		found := List[agora.Order]{Items: orders}
		if more > 0 && len(orders) > 0 {
			found.Next = &orders[len(orders)-1].ID
		}
		return found, nil
	})
}

// Order returns the order with an id, which is that of its receipt.
func (e *Executor) Order(ctx context.Context, agoraName, id string) (order agora.Order, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return order, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		if err := checkOrder(ctx, t, id); err != nil {
			return err
		}
		order, err = t.Orders.Get(id)
		return err
	})
	return order, err
}

// Resolution settles a dispute.
type Resolution struct {
	// Refund is the amount that goes back to the buyer, such as "5.00". The seller gets the rest.
	Refund string
	// Text goes into the order's timeline, which both parties see.
	Text string
}

// Resolve settles a disputed order. It is refunded if all of its money goes back, and otherwise completed.
func (e *Executor) Resolve(ctx context.Context, agoraName, id string, r Resolution) (order agora.Order, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return order, err
	}
	refund, err := m.Config().Rules.Currency.Parse(r.Refund)
	if err != nil {
		return order, agora.Errorf(agora.CodeInvalid, "refund: %v", err)
	}
	if utf8.RuneCountInString(r.Text) > agora.MaxText {
		return order, agora.Errorf(agora.CodeTooLarge, "text: the limit is %d characters", agora.MaxText)
	}
	err = m.WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) (err error) {
		if first {
			err = t.Orders.Resolve(id, refund, r.Text)
		}
		if err == nil {
			order, err = t.Orders.Get(id)
		}
		return err
	})
	if err == nil {
		m.Files.UpdateOrLog(ctx, agora.ID(order.Buyer))
	}
	return order, err
}
