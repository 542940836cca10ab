package join

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/worktest"
)

const twoBottles = `{"catalog": [{"item": "raki", "price": "5$", "stock": 2}]}`

func TestJoinedSellersServeAHostedBuyer(t *testing.T) {
	m := serve(t, workspace(t, sellers...))
	for _, name := range sellers {
		m.open(m.options(name))
	}
	equal(t, "outcome", m.shop(), "success 19.50")
}

func TestASellerHagglesDownToItsFloorAndNeverNamesIt(t *testing.T) {
	m := serve(t, workspace(t, "Moe").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	said := mqtttest.Subscribe(t, m.broker.Addr(), mqtttest.Topic(heraklion, "from", "moe"))
	m.open(m.options("Moe"))
	equal(t, "outcome", m.shop(), "success 7.06")
	for payload := ""; !strings.Contains(payload, `"final":true`); {
		payload = string(said.Receive())
		if strings.Contains(payload, "floor") || strings.Contains(payload, "7.00") {
			t.Errorf("the floor got out: %s", payload)
		}
	}
}

func TestAJoinedSellerQuotesPricesBelowACent(t *testing.T) {
	for price, want := range map[string]string{"0.0035": "success 35.00", "1.235": "success 12350.00"} {
		t.Run(price, func(t *testing.T) {
			w := workspace(t, "Moe").Set(file("Moe"), `{"catalog": [{"item": "nail", "price": `+price+`}]}`)
			m := serve(t, w.Set(file("Xenos"), `{"budget": 12350, "goals": [{"item": "nail", "quantity": 10000}]}`))
			m.open(m.options("Moe"))
			equal(t, "outcome", m.shop(), want)
		})
	}
}

func TestARestartBringsNoSoldStockBack(t *testing.T) {
	for name, serverHasFile := range map[string]bool{"known to the server": true, "a stranger": false} {
		t.Run(name, func(t *testing.T) {
			w := workspace(t).Set(file("Xenos"), rakiBuyer)
			own := worktest.Heraklion(t).With(worktest.Files{file("Nikos"): twoBottles})
			if serverHasFile {
				w.With(worktest.Files{file("Nikos"): twoBottles}).Set(file("Nikos"), `{"remote": true}`)
			}
			m := serve(t, w)
			for _, want := range []string{"success 5.00", "success 5.00", "failure 0.00"} {
				stop := m.open(m.optionsFrom(own.Dir, "Nikos"))
				equal(t, "outcome", m.shop(), want)
				stop()
			}
			equal(t, "stock", *m.agent("Nikos").Catalog[0].Stock, 0)
		})
	}
}

func TestTheMarketsCountStandsWithoutTheSalesFileUntilARestock(t *testing.T) {
	m := serve(t, workspace(t, "Moe").Set(file("Moe"), twoBottles).Set(file("Xenos"), rakiBuyer))
	o := m.options("Moe")
	stop := m.open(o)
	equal(t, "outcome", m.shop(), "success 5.00")
	stop()
	equal(t, "removal", os.Remove(o.SalesFile), nil)
	m.open(o)()
	equal(t, "stock", *m.agent("Moe").Catalog[0].Stock, 1)
	o.Restock = true
	m.open(o)
	equal(t, "stock after a restock", *m.agent("Moe").Catalog[0].Stock, 2)
}

func TestAnEditedCatalogIsStatedLessWhatWasSold(t *testing.T) {
	w := workspace(t, "Moe").Set(file("Moe"), twoBottles).Set(file("Xenos"), rakiBuyer)
	m := serve(t, w)
	stop := m.open(m.options("Moe"))
	equal(t, "outcome", m.shop(), "success 5.00")
	m.awaitLog("msg=sold", 1)
	stop()
	w.Set(file("Moe"), strings.Replace(twoBottles, `"stock": 2`, `"stock": 12`, 1))
	m.open(m.options("Moe"))
	equal(t, "stock", *m.agent("Moe").Catalog[0].Stock, 11)
}

func TestASaleInTheSellersAbsenceIsCounted(t *testing.T) {
	m := serve(t, workspace(t, "Moe").Set(file("Moe"), twoBottles).Set(file("Xenos"), rakiBuyer))
	stop := m.open(m.options("Moe"))
	for len(must(m.executor.Conversation(m.ctx, "Xenos", heraklion)).Offers) == 0 {
		continue
	}
	stop()
	equal(t, "outcome", verdict(must(m.executor.Run(m.ctx, "Xenos", heraklion))), "success 5.00")
	o := m.options("Moe")
	stop = m.open(o)
	m.awaitLog("msg=sold", 1)
	stop()
	equal(t, "stock", *must(openSales(o.SalesFile, o.Agent.Shop.Listing, false)).wares(time.Time{})[0].Stock, 1)
}

func TestAResetThatPutsTheClockBackRestoresTheStock(t *testing.T) {
	w := workspace(t, "Olivia").Set(file("Olivia"),
		`{"catalog": [{"item": "red bull", "price": 2.5, "stock": 0, "restock": {"at": "2024-05-22", "stock": 3}}]}`)
	m := serve(t, w)
	m.open(m.options("Olivia"))
	equal(t, "first outcome", m.shop(), "success 19.50")
	equal(t, "outcome when sold out", m.shop(), "failure 12.00")
	equal(t, "reset", m.executor.Reset(m.ctx, heraklion), nil)
	equal(t, "outcome after the reset", m.shop(), "success 19.50")
}

func TestASellerWaitsForTheServerAndSaysWhenItIsGone(t *testing.T) {
	m := brokerOnly(t, workspace(t, "Moe"))
	said := mqtttest.Subscribe(t, m.broker.Addr(), mqtttest.Topic(heraklion, "from", "moe"))
	stop := m.start(m.options("Moe"))
	equal(t, "the repeated message", string(said.Receive()), string(said.Receive()))
	m.startServer()
	m.awaitLog("in the directory", 1)
	equal(t, "outcome", m.shop(), "success 19.50")
	for _, online := range []bool{true, false} {
		m.await("presence", func() bool { return m.agent("Moe").Online != nil && *m.agent("Moe").Online == online })
		stop()
	}
}

func TestASellerOutlivesItsBroker(t *testing.T) {
	m := serve(t, workspace(t, "Moe"))
	m.open(m.options("Moe"))
	m.broker.Close()
	m.startBroker(m.broker.Addr())
	m.awaitLog("in the directory", 2)
	equal(t, "outcome", m.shop(), "success 19.50")
}

func TestAModelSellerIsHeldToItsFloorAndItsLimits(t *testing.T) {
	m := serve(t, workspace(t, "Moe").Set(file("Moe"), raki).Set(file("Moe"), `{"system": "You are {agent}."}`).
		Set(file("Xenos"), rakiBuyer))
	offer := func(total string) string {
		return `{"action": "OFFER", "offers": [{"items": [{"item": "raki"}], "total": "` + total + `", "final": true}]}`
	}
	o, model := m.withModel(m.options("Moe"), offer("1.00"), offer("8.00"))
	m.open(limited(o, agent.Limits{Steps: 1}))
	equal(t, "outcome", m.shop(), "success 8.00")
	equal(t, "outcome past the limit", m.shop(), "failure 0.00")
	equal(t, "calls", len(model.Requests()), 2)
	for _, want := range []string{"You are Moe.", "below your lowest price"} {
		if prompt := model.Requests()[1].Prompt; !strings.Contains(prompt, want) {
			t.Errorf("the second prompt lacks %q:\n%s", want, prompt)
		}
	}
}

func TestASellerThatCannotTradeSaysWhy(t *testing.T) {
	m := serve(t, workspace(t, "Joe").Set(file("Joe"), `{"catalog": [{"item": "pink olives"}]}`))
	expectRefusal(t, Sell(m.ctx, m.options("Moe")), agora.CodeBadConfig, `"remote": true`)
	expectRefusal(t, Sell(m.ctx, m.options("Olivia")), agora.CodeBadConfig, `"remote": true`)
	expectRefusal(t, Sell(m.ctx, m.options("Joe")), agora.CodeBadConfig, `"price"`)

	damaged := m.options("Olivia")
	equal(t, "damage", os.WriteFile(damaged.SalesFile, []byte("{"), 0o600), nil)
	expectRefusal(t, Sell(m.ctx, damaged), "", damaged.SalesFile)
}

func TestABuyerIsToldThatTheOnlySellerHasStopped(t *testing.T) {
	m := serve(t, workspace(t, "Moe", "Xenos").Set(file("Moe"), raki).Set(file("Xenos"), rakiBuyer))
	stop := m.open(m.options("Moe"))
	stop()
	m.await("presence", func() bool { return m.agent("Moe").Online != nil && !*m.agent("Moe").Online })
	if reason := m.buy(m.options("Xenos")).Reason; !strings.Contains(reason, "all who sell it are offline") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestAJoinedSellerStatesItsTermsAndHagglesInAnotherCurrency(t *testing.T) {
	w := workspace(t, "Moe").Set(heraklion+"/agora.JSON", `{"rates": {"JPY": "0.0067"}}`)
	w.Set(file("Moe"),
		`{"currency": "JPY", "leadTime": "2d", "minTotal": 3000, "shipping": {"fee": 500, "freeOver": 9000}, "catalog": [
		{"item": "tea", "sku": "T-1", "size": "100 g", "price": 700, "floor": "$price * 0.9", "tiers": [{"from": 5, "price": 600}]}]}`)
	m := serve(t, w.Set(file("Xenos"), `{"budget": 30, "goals": [{"sku": "T-1", "quantity": 5}]}`))
	m.open(m.options("Moe"))
	// 5 × 540 yen come to 18.09, and shipping to 3.35.
	equal(t, "outcome", m.shop(), "success 21.44")
	equal(t, "terms", m.agent("Moe").Currency+" "+m.agent("Moe").Shipping.Fee.String(), "JPY 500")
}
