package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/process"
)

// announceAbandoned tells the feed and the webhooks that a damaged order was refunded. The order is made anew from
// its receipt, so its timeline has only this step. If the receipt is damaged too, an audit will show it.
func (t Orders) announceAbandoned(id string, refund agora.Money) {
	receipt, readable := t.Ledger.Receipts.Get(id)
	if !readable {
		return
	}
	before := process.OrderFor(receipt)
	after := before
	after.Status, after.Refunded = agora.OrderRefunded, receipt.Total.Sub(t.Ledger.Refundable(id))
	after.Timeline = []agora.OrderStep{{
		At: t.Now, By: agora.ByMarket, Status: after.Status, Refund: &refund, Text: "The order's record was damaged.",
	}}
	t.announceTo(t.Ledger.Receipts.OwnerOf(id), orderEvent(&after))
	t.webhooks.order(before, after)
}
