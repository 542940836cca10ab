package join

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

const simulated = `"clock": {"start": "2024-05-20T09:00:00Z"}`

// lampMarket has escrow, and some agents remote. Cheap sells its one lamp for less than Dear.
func lampMarket(t *testing.T, rules string, remote ...string) worktest.Workspace {
	t.Parallel()
	w := worktest.New(t, worktest.Files{
		heraklion + "/agora.JSON": `{"settlement": "escrow", "replyTimeout": "1m", ` + rules + `}`,
		file("Cheap"):             `{"leadTime": "1d", "catalog": [{"item": "lamp", "price": 10, "stock": 1}]}`,
		file("Dear"):              `{"leadTime": "3d", "catalog": [{"item": "lamp", "price": 15}]}`,
		file("Xenos"):             `{"budget": 15, "goals": ["lamp"]}`,
	})
	for _, name := range remote {
		w.Set(file(name), `{"remote": true}`)
	}
	return w
}

// orders returns each order's seller and status, and the day of the month on which it came to that.
func (m *market) orders() string {
	var all []string
	for _, order := range must(m.executor.Orders(m.ctx, heraklion, executor.OrderFilter{}, executor.Page{})).Items {
		all = append(all, fmt.Sprint(order.Seller, " ", order.Status, " ", order.LastStep().At.Day()))
	}
	return strings.Join(all, ", ")
}

func TestOrdersEndAsTheyDoInTheServer(t *testing.T) {
	for _, c := range []struct{ name, cheap, xenos, verdict, orders string }{
		{"honest", `{}`, `{}`, "success 10.00", "Cheap completed 21"},
		{"at hand", `{"leadTime": null}`, `{}`, "success 10.00", "Cheap completed 20"},
		{"wrong goods", `{"conduct": {"wrongGoods": 1}}`, `{}`,
			"success 15.00", "Cheap refunded 21, Dear completed 24"},
		{"a goal out of reach", `{}`, `{"goals": ["lamp", "rug"]}`, "failure 10.00", "Cheap completed 21"},
		{"a restock to wait for", `{"catalog": [{"item": "lamp", "price": 10},
			{"item": "rug", "price": 1, "stock": 0, "restock": {"at": "2024-05-25", "stock": 1}}]}`,
			`{"goals": [{"item": "lamp", "deliverBy": "2024-05-22"}, "rug"]}`,
			"success 11.00", "Cheap completed 21, Cheap completed 26"},
	} {
		for _, remote := range [][]string{nil, {"Xenos"}, {"Xenos", "Cheap", "Dear"}} {
			t.Run(fmt.Sprint(c.name, remote), func(t *testing.T) {
				w := lampMarket(t, simulated, remote...)
				m := serve(t, w.Set(file("Cheap"), c.cheap).Set(file("Xenos"), c.xenos))
				if remote == nil {
					equal(t, "the verdict", m.shop(), c.verdict)
				} else {
					for _, seller := range remote[1:] {
						m.open(m.options(seller))
					}
					outcome := m.buy(m.options("Xenos"))
					equal(t, "the verdict", verdict(outcome.Summary)+outcome.Closed, c.verdict)
				}
				equal(t, "the orders", m.orders(), c.orders)
			})
		}
	}
}

func TestAJoinedBuyerBuysElsewhereWhenNothingComes(t *testing.T) {
	m := serve(t, lampMarket(t, simulated, "Xenos").Set(file("Cheap"), `{"conduct": {"neverDelivers": 1}}`))
	outcome := m.buy(m.options("Xenos"))
	equal(t, "the verdict", fmt.Sprint(verdict(outcome.Summary), " ", outcome.Refunded), "success 15.00 10.00")
	equal(t, "the orders", m.orders(), "Cheap refunded 22, Dear completed 25")
}

func TestAJoinedSellerIsLateByASimulatedClock(t *testing.T) {
	for _, c := range []struct{ name, goal, verdict, orders string }{
		{"in time for the goal", `"lamp"`, "success 10.00", "Cheap completed 22"},
		{"too late for it", `{"item": "lamp", "deliverBy": "2024-05-21"}`, "failure 0.00", "Cheap cancelled 22"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := lampMarket(t, simulated, "Cheap").Set(heraklion+"/agora.JSON", `{"replyTimeout": "2s"}`).
				Set(file("Cheap"), `{"conduct": {"late": 1, "lateBy": "20h"}}`)
			m := serve(t, w.Set(file("Xenos"), `{"goals": [`+c.goal+`]}`))
			m.open(m.options("Cheap"))
			equal(t, "the verdict", m.shop(), c.verdict)
			equal(t, "the orders", m.orders(), c.orders)
		})
	}
}

func TestAJoinedSellerDeliversOnTimeByARealClock(t *testing.T) {
	m := serve(t, lampMarket(t, `"clock": null`, "Cheap").Set(file("Cheap"), `{"leadTime": "1s"}`))
	m.open(m.options("Cheap"))
	equal(t, "the verdict", m.shop(), "success 10.00")
	order := must(m.executor.Order(m.ctx, heraklion, "r1"))
	equal(t, "delivered early", order.DeliveredAt.Before(order.DeliveryAt), false)
	equal(t, "on time", m.agent("Cheap").Reputation.OnTime, 1)
}

func TestARestartedBuyerAndSellerSeeTheirOrderThrough(t *testing.T) {
	m := serve(t, lampMarket(t, simulated, "Xenos", "Cheap"))
	forgetful := m.options("Cheap")
	forgetful.Agent.Conduct.NeverDelivers = 1
	stopSeller := m.open(forgetful)
	ctx, stopBuyer := context.WithCancel(m.ctx)
	stopped := make(chan error)
	go func() {
		_, err := Buy(ctx, m.options("Xenos"))
		stopped <- err
	}()
	m.await("the day of delivery", func() bool {
		return must(m.executor.Agora(m.ctx, heraklion)).Clock.Now.Day() == 21
	})
	stopBuyer()
	t.Log("the buyer has stopped:", <-stopped)
	stopSeller()

	m.open(m.options("Cheap"))
	m.awaitLog("msg=delivered", 1)
	m.buy(m.options("Xenos"))
	equal(t, "the verdict", verdict(must(m.executor.File(m.ctx, "Xenos", heraklion)).Summary), "success 10.00")
	equal(t, "the orders", m.orders(), "Cheap completed 21")
}

func TestGoodsThatNeverLeftAreOnSaleAgainOnce(t *testing.T) {
	lamps := []agora.Item{{Item: "lamp", Quantity: 2}}
	listing := agora.Listing{Catalog: []agora.Ware{{Item: agora.Item{Item: "lamp", Quantity: 1}, Stock: new(int64(5))}}}
	s := must(openSales(t.TempDir()+"/sales", listing, false))
	for _, err := range []error{
		s.add(agora.Receipt{ID: "r1", Items: lamps}), s.add(agora.Receipt{ID: "r2", Items: lamps}),
		s.takeBack(agora.Order{ID: "r1", Items: lamps}), s.takeBack(agora.Order{ID: "r1", Items: lamps}),
		s.add(agora.Receipt{ID: "r1", Items: lamps}), s.takeBack(agora.Order{ID: "r3", Items: lamps}),
	} {
		equal(t, "the error", err, nil)
	}
	equal(t, "the stock", *must(openSales(s.path, listing, false)).wares(s.Latest)[0].Stock, 3)
}
