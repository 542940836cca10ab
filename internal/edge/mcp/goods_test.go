package mcp

import (
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestToolsCarryCodesSizesAndTerms(t *testing.T) {
	m := open(t, heraklion(t).Set(agoraFile, `{"rates": {"EUR": "2"}}`).With(worktest.Files{
		xenosFile: `{"remote": true, "budget": "100",
"goals": [{"item": "rice", "amount": "2.5 kg"}, {"item": "screw", "quantity": 200}]}`,
		"heraklion/agents/Acme.JSON": `{"currency": "EUR", "leadTime": "2d", "shipping": {"fee": "3"}, "catalog": [
			{"item": "rice", "sku": "R-500", "size": "500 g", "price": "1.50", "tiers": [{"from": 5, "price": "1"}]},
			{"item": "rice", "sku": "R-5K", "size": "5 kg", "price": "9"}]}`,
	}))
	xenos, nikos := m.connect("xenos"), m.connect("nikos")
	xenos.call("status", "{}").expect("goals.0.amount", "2.5 kg")
	xenos.call("search", `{"query": "rice"}`).
		expect("sellers.0.shipping.fee", "3.00", "sellers.0.items.1.sku", "R-5K", "sellers.0.items.0.tiers", "")
	xenos.call("get_offers", `{"items": [{"item": "rice", "size": "5 kg"}]}`).
		expect("offers.#", "1", "offers.0.total", "24.00")
	rice := xenos.call("get_offers", `{"items": [{"sku": "R-500", "quantity": 5}]}`).
		expect("offers.0.total", "16.00", "offers.0.shipping", "6.00",
			"replies.0.rate", "2", "replies.0.prices.0.tiers.#", "1")

	nikos.call("register", `{"currency": "EUR", "leadTime": "1d", "minTotal": 5, "shipping": {"fee": 1, "freeOver": "50"},
		"catalog": [{"item": "screw", "sku": "M4", "minOrder": 200, "tiers": [{"from": 2000, "price": 0.029}]}]}`)
	xenos.call("search", `{"query": "screws"}`).expect("sellers.0.minTotal", "5.00", "sellers.0.items.0.minOrder", "200")
	asked := xenos.begin("get_offers", `{"items": [{"sku": "M4", "quantity": 200}]}`)
	question := nikos.nextQuestion().expect("questions.0.items.0.sku", "M4")
	nikos.call("make_offer", `{"replyTo": %q, "currency": "EUR",
"offers": [{"total": 8, "shipping": 1, "deliveryAt": "2024-05-23",
		"items": [{"sku": "M4", "quantity": 200, "unitPrice": 0.035}]}]}`, question.at("questions.0.id"))

	xenos.call("buy", `{"offerIds": [%q, %q]}`, rice.at("offers.0.offerId"), asked().at("offers.0.offerId")).
		expect("receipts.0.items.0.size", "500 g", "receipts.0.deliveryAt", "2024-05-22T09:00:00Z",
			"receipts.1.total", "16.00", "receipts.1.shipping", "2.00",
			"receipts.1.deliveryAt", "~2024-05-23", "next", "~success")
}

func TestAnOrderBelowAMinimumTotalIsToldToAskForMore(t *testing.T) {
	m := open(t, heraklion(t).With(worktest.Files{
		xenosFile:                    `{"remote": true, "budget": "100", "goals": ["rice"]}`,
		"heraklion/agents/Acme.JSON": `{"minTotal": 25, "catalog": [{"item": "rice", "price": 2}]}`,
	}))
	m.connect("xenos").call("get_offers", `{"items": [{"item": "rice"}]}`).expect("offers.#", "0", "next", "~minTotal")
}
