package mcp

import (
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestToolsTellOfPeriodsOnlyWhereThereAreSome(t *testing.T) {
	plain := open(t, heraklion(t))
	listing := plain.connect("xenos").listing() + plain.connect("nikos").listing()
	if strings.Contains(listing, "period") {
		t.Error("the tools of an agora without periods speak of them")
	}
	m := open(t, heraklion(t).Set(agoraFile, `{"periods": {"count": 2}}`).With(worktest.Files{
		xenosFile: `{"remote": true, "budget": 30, "goals": ["lamp"]}`,
	}))
	xenos, nikos := m.connect("xenos"), m.connect("nikos")
	nikos.call("register", `{"catalog": [{"item": "lamp", "stock": 1}]}`)
	check(t, m.executor.StartAll(t.Context(), "heraklion"))
	buyALamp(xenos, nikos).expect("receipts.0.total", "20.00", "next", "~period 2 of 2")
	xenos.call("status", "{}").expect("period.lastPrices.0.paid", "20.00", "remaining", "30.00")
	asked := xenos.begin("get_offers", oneLamp)
	question := nikos.nextQuestion().expect("questions.0.period.lastPrices.0.asked", "20.00")
	nikos.call("decline", `{"replyTo": %q, "text": "no"}`, question.at("questions.0.id"))
	asked()
}
