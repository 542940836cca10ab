package webhook

import (
	"testing"

	"github.com/agora/agora/internal/store"
)

func TestALinkOpensWhatTheEventIsAbout(t *testing.T) {
	for _, c := range []struct{ eventType, data, page string }{
		{"approval.refused", `{"id": "a2"}`, "approvals/a2"},
		{"order.disputed", `{"id": "r3"}`, "orders/r3"},
		{"refund.created", `{"orderId": "r3"}`, "orders/r3"},
		{"receipt.created", `{"id": "r3"}`, "agents/ann"},
	} {
		event := store.WebhookEvent{Type: c.eventType, Agora: "depot", Buyer: "Ann", Data: []byte(c.data)}
		equal(t, c.eventType, linkTo(event, "https://example.com"), "https://example.com/#/agoras/depot/"+c.page)
	}
}
