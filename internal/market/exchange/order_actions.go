package exchange

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// actionsWithEscrow are the actions of an agora that has orders.
var actionsWithEscrow = action.All().Enabled(action.Escrow)

// Order applies a remote buyer's action on one of its orders. That is no step of its
// mission, since the order outlives the mission and its limits.
func (r *inquiry) Order() (err error) {
	r.answer, err = r.Orders.act(agora.ByBuyer, agora.ID(r.buyer.Name), r.message)
	return err
}

// Order applies a remote seller's action on one of its orders.
func (r *sellerRequest) Order() (err error) {
	r.answer, err = r.Orders.act(agora.BySeller, r.id, r.message)
	return err
}

// Status tells a seller of the auctions that concern it, its balance and its open orders, oldest first.
func (r *sellerRequest) Status() error {
	after := ledger.ReceiptNumber(agora.ID(r.message.After))
	if after <= 0 && r.message.After != "" {
		return invalid("after: %q is not the id of an order", r.message.After)
	}
	r.answer = &agora.Message{Action: agora.ActionAnswer, Auctions: r.Auctions.ofSeller(r.seller)}
	if r.Rules.Escrow != nil || r.Orders.Exist() {
		open := process.OrderFilter{Seller: r.id, OpenOnly: true, After: after}
		r.answer.Orders, r.answer.More = r.Orders.Page(open, mostOrdersShown)
		r.answer.Balance = new(r.Ledger.Escrow.Balance(r.id))
	}
	return nil
}

// concernsOrders reports whether an action is one that only escrow gives to a seller, or to a buyer.
func concernsOrders(sent agora.Action, buys bool) bool {
	entry, _ := actionsWithEscrow.Find(string(sent))
	return entry.Needs == action.Escrow || slices.Contains(entry.SellerNeeds, action.Escrow) && !buys
}

// admitToOrders lets the parties see their orders through on an agora that has gone back to instant sales.
// It returns the actions by which the message is to be judged.
func (t Mail) admitToOrders(in *Incoming, buys bool) action.Table {
	if t.Rules.Escrow != nil || in.message.ID == "" || !concernsOrders(in.message.Action, buys) || !t.Orders.Exist() {
		return t.Actions
	}
	known := action.Names[agora.Action](actionsWithEscrow, action.AnyRole)
	in.message, in.err = t.Rules.DecodeMessage(in.payload, known)
	return actionsWithEscrow
}
