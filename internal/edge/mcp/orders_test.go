package mcp

import (
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

const oneLamp = `{"items": [{"item": "lamp"}]}`

// lampShop has escrow, a buyer of a lamp, and the seller Nikos, who has registered with a lead time.
func lampShop(t *testing.T) (xenos, nikos client) {
	m := open(t, heraklion(t).Set(agoraFile, `{"settlement": "escrow"}`).With(worktest.Files{
		xenosFile: `{"remote": true, "budget": 30, "goals": ["lamp"], "minReputation": 0.2}`,
	}))
	xenos, nikos = m.connect("xenos"), m.connect("nikos")
	nikos.call("register", `{"leadTime": "2d", "catalog": [{"item": "lamp"}]}`)
	return xenos, nikos
}

func offerALamp(xenos, nikos client) result {
	asked := xenos.begin("get_offers", oneLamp)
	nikos.call("make_offer", `{"replyTo": %q, "offers": [{"total": 20, "items": [{"item": "lamp"}]}]}`,
		nikos.nextQuestion().at("questions.0.id"))
	return asked()
}

func buyALamp(xenos, nikos client) result {
	return xenos.call("buy", `{"offerId": %q}`, offerALamp(xenos, nikos).at("offers.0.offerId"))
}

func TestAnOrderGoesFromPaymentToRatingByTools(t *testing.T) {
	xenos, nikos := lampShop(t)
	if listing := xenos.listing(); !strings.Contains(listing, "escrow") || !strings.Contains(listing, `"reputation"`) {
		t.Errorf("the tools do not tell of escrow: %.300s", listing)
	}
	xenos.call("search", `{"query": "lamp"}`).expect("sellers.0.reputation.score", "0.5")
	buyALamp(xenos, nikos).expect("receipts.0.id", "r1", "next", "~on their way")
	nikos.call("questions", "{}").expect("orders.0.id", "r1", "next", "~deliver")
	xenos.try("accept", `{"orderId": "r1"}`).expect("code", "conflict", "text", "~is paid", "next", "~Call status")
	xenos.try("accept", `{"orderId": "r2"}`).expect("code", "unknown_order")

	// The clock jumps to the delivery time, and the seller's wait ends there.
	waited := xenos.begin("wait", "{}")
	nikos.call("questions", "{}").expect("orders.0.deliveryAt", "2024-05-22T09:00:00Z")
	nikos.call("deliver", `{"orderId": "r1"}`).expect("order.status", "delivered")
	waited().expect("now", "2024-05-22T09:00:00Z", "orders.0.status", "delivered", "next", "~Call accept")
	xenos.call("wait", "{}").expect("now", "2024-05-22T09:00:00Z", "orders.0.status", "delivered")
	xenos.call("accept", `{"orderId": "r1"}`).expect("order.status", "completed", "next", "~success")

	xenos.try("rate", `{"orderId": "r1", "stars": 6}`).expect("code", "invalid")
	xenos.call("rate", `{"orderId": "r1", "stars": 4}`).expect("order.stars", "4")
	nikos.call("refund", `{"orderId": "r1", "total": 2.5}`).expect("order.refunded", "2.50")
	nikos.call("status", "{}").expect("balance", "17.50", "orders.#", "0")
	xenos.call("status", "{}").expect("spent", "17.50", "refunded", "2.50", "minReputation", "0.2")
}

func TestWrongGoodsAreRejectedAndTheSellerFallsBelowTheMinimum(t *testing.T) {
	xenos, nikos := lampShop(t)
	buyALamp(xenos, nikos)
	xenos.call("cancel", `{"orderId": "r1"}`).expect("order.status", "cancelled", "next", "~Goals still open")
	buyALamp(xenos, nikos)
	nikos.try("deliver", `{"orderId": "r2", "items": []}`).expect("code", "invalid")
	nikos.call("deliver", `{"orderId": "r2", "items": [{"item": "box"}]}`)
	xenos.call("status", "{}").expect("next", "~Call reject")
	xenos.try("reject", `{"orderId": "r2"}`).expect("code", "invalid")
	xenos.call("reject", `{"orderId": "r2", "text": "a box"}`).expect("order.status", "refunded")
	for _, id := range []string{"r3", "r4"} {
		buyALamp(xenos, nikos)
		nikos.call("cancel", `{"orderId": %q}`, id).expect("order.status", "cancelled")
	}
	// The buyer's own cancellation is no part of it.
	offered := offerALamp(xenos, nikos).expect("offers.0.reputation.orders", "3", "offers.0.reputation.score", "0.2")
	xenos.call("buy", `{"offerId": %q}`, offered.at("offers.0.offerId"))
	nikos.call("refund", `{"orderId": "r5"}`).expect("order.status", "refunded")
	xenos.try("buy", `{"offerId": %q}`, offerALamp(xenos, nikos).at("offers.0.offerId")).
		expect("code", "outside_mandate", "text", "~0.192, which is below your minReputation of 0.2")
}

func TestAPurchaseOverTheOwnersLimitIsRefused(t *testing.T) {
	w := heraklion(t).Set(agoraFile, `{"owners": {"Ralph": {"limit": "1", "per": "week"}}}`)
	xenos := open(t, w.Set(xenosFile, `{"owner": "Ralph"}`)).connect("xenos")
	if !strings.Contains(xenos.listing(), "ownerLimit") {
		t.Error("status does not declare the ownerLimit")
	}
	xenos.try("buy", `{"offerId": %q}`, xenos.offer(olives)).expect("code", "over_limit", "next", "~ownerLimit")
	xenos.call("status", "{}").expect("ownerLimit.left", "1.00", "ownerLimit.per", "week", "receipts.#", "0")
}
