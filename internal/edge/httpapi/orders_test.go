package httpapi

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestOrdersAreListedAndTheirDisputesSettledOnce(t *testing.T) {
	const orders, messages = heraklion + "/orders", heraklion + "/agents/Xenos/messages"
	w := worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"settlement": "escrow"}`).
		Set("heraklion/agents/Xenos.JSON", `{"remote": true, "goals": [{"item": "black olives", "quantity": 8}]}`)
	s := start(t, setup{dir: w.Dir})
	s.get(orders).is(200, `"items":[]`)
	s.get(heraklion+"/agents/Moe").is(200, `"balance":"0.00"`)
	for n := 1; n <= 2; n++ {
		s.post(messages, fmt.Sprintf(`{"id":"q%d","action":"QUERY","targetAgent":"Moe","topic":"4 black olives"}`, n)).is(200)
		s.post(messages, fmt.Sprintf(`{"id":"b%d","action":"BUY","offerId":"o%[1]d"}`, n)).is(200, `"status":"paid"`)
	}
	s.post(orders+"/r1/resolution", `{"refund": "1.00"}`).refuses(409, agora.CodeConflict, "is delivered")
	s.post(messages, `{"id":"r","action":"REJECT","orderId":"r1","text":"sour"}`).is(200, `"ORDER"`, `"status":"disputed"`)

	s.get(orders+"?limit=1").is(200, `"id":"r1"`, `"next":"r1"`)
	s.get(orders+"?cursor=r1&buyer=xenos&seller=Moe").is(200, `"items":[{"id":"r2"`, `"next":null`)
	s.get(orders+"?status=disputed").is(200, `"items":[{"id":"r1"`, `"nextStatus":"refunded"`, `"next":null`)
	equal(t, "newest first", s.walk(orders+"?sort=newest&limit=1"), "r2|r1")
	s.get(orders+"?seller=Joe").is(200, `"items":[]`)
	s.get(orders+"?status=lost").refuses(422, agora.CodeInvalid, "status")
	s.get(orders+"/r9").refuses(404, agora.CodeUnknownOrder, "r9")

	for _, content := range []string{`{}`, `{"refund": null}`, `{"refund": ""}`, `{"refund": "-1"}`, `{"refund": 0.505}`, `{"refund": 3}`} {
		s.post(orders+"/r1/resolution", content).refuses(422, agora.CodeInvalid, "refund")
	}
	for range 2 {
		s.post(orders+"/r1/resolution", `{"refund": 0.5}`, keyHeader, "k").is(200, `"status":"completed"`, `"refunded":"0.50"`)
	}
	s.get(orders+"/r1").is(200, `"by":"operator"`, `"text":"sour"`, `"refundable":"1.50"`, `"receipt":{"id":"r1"`)
	s.get(heraklion).is(200, `"hasOrders":true`)
	s.get(heraklion+"/agents/Moe").is(200, `"balance":"1.50"`, `"escrow":"2.00"`)
	s.get(heraklion+"/agents/Moe/activity").is(200, `"sales":2,"turnover":"3.50","refunded":"0.50"`)
	s.follow(heraklion + "/events").skipTo(s.lastEvent(heraklion))
}
