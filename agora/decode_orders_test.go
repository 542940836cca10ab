package agora

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnActionOnAPartOfAnOrderIsNeverTakenForAllOfIt(t *testing.T) {
	for _, c := range []struct {
		action          Action
		fields, refusal string
	}{
		{ActionRefund, `"total": ""`, "total: it is empty"},
		{ActionRefund, `"items": [{"item": "brick"}]`, "items: a refund goes by money"},
		{ActionRefund, `"quantity": 1`, "quantity: a refund goes by money"},
		{ActionRefund, `"total": 1, "currency": "EUR"`, "currency: a refund is in this agora's currency, USD"},
		{ActionRefund, `"total": 1, "currency": "USD", "quantity": 1`, ""},
		{ActionRefund, `"total": null`, ""},
		{ActionCancel, `"total": 1`, "total: a CANCEL calls off the whole order"},
		{ActionCancel, `"items": [{"item": "brick"}]`, "items: a CANCEL calls off the whole order"},
		{ActionCancel, `"total": null, "text": "sorry"`, ""},
		{ActionDeliver, `"quantity": 1`, `quantity: there is no such field; name what you deliver in "items"`},
		{ActionDeliver, `"delivered": [{"item": "box"}]`, "delivered: there is no such field"},
		{ActionDeliver, `"items": [{"item": "box"}], "quantity": 1`, ""},
	} {
		payload := fmt.Sprintf(`{"id": "1", "action": %q, "orderId": "r1", %s}`, c.action, c.fields)
		_, err := DefaultRules("").DecodeMessage([]byte(payload), []Action{c.action})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.HasPrefix(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want %q", payload, err, c.refusal)
		}
	}
}
