package chaos

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/store"
)

// awaitOrders checks that every order ends though nobody acts on it any more.
func (w *world) awaitOrders() {
	w.orders.silent = true
	isOpen := func(order agora.Order) bool { return order.Status.Open() }
	needsSleeper := w.market.simulated && slices.ContainsFunc(w.storedOrders(), isOpen)
	if needsSleeper {
		w.network.send(sleeper, `"action": "WAIT", "until": "2000-01-03T00:00:00Z"`)
	}
	w.runUntil("every order has ended", func() bool {
		return w.isQuiet() && !slices.ContainsFunc(w.storedOrders(), isOpen)
	})
	if needsSleeper {
		w.network.send(sleeper, `"action": "LEAVE"`)
		w.runUntil("the sleeper has left", w.isQuiet)
	}
}

// checkLoneOrder has the only open order of an idle market run out, at times across a restart.
// Until now, any other timer that rang would also have made up for one that an order had failed to set.
func (w *world) checkLoneOrder() {
	query := w.network.send(sleeper, `"action": "QUERY", "targetAgent": "nikos", "topic": "olive"`)
	w.rest()
	w.pass(2 * lease) // the query's own timer has rung by then
	w.rest()
	if offers := w.orders.answers[query].Offers; len(offers) > 0 {
		w.network.send(sleeper, `"action": "BUY", "offerId": %q`, offers[0].ID)
		w.counts["lone order"]++
	}
	w.rest()
	if w.chance(50) {
		w.servers[0].crash()
		w.rest()
	}
	w.pass(w.market.escrow.DeliveryGrace + time.Second)
	w.rest()
	w.checkPunctual()
	w.network.send(sleeper, `"action": "LEAVE"`)
	w.awaitOrders()
}

// limitAfter returns when an order must leave the status that it has after some steps, by the seed's own terms.
// It is the zero time for a closed one.
func (w *world) limitAfter(order agora.Order, steps int) time.Time {
	status := order.Timeline[steps-1].Status
	first := slices.IndexFunc(order.Timeline, func(step agora.OrderStep) bool { return step.Status == status })
	switch terms, entered := w.market.escrow, order.Timeline[first].At; status {
	case agora.OrderPaid:
		return order.DeliveryAt.Add(terms.DeliveryGrace)
	case agora.OrderDelivered:
		return entered.Add(terms.InspectionTime)
	case agora.OrderDisputed:
		return entered.Add(terms.DisputeTimeout)
	}
	return time.Time{}
}

// checkPunctual is for servers in real time that are at rest: no order may then be past its time.
func (w *world) checkPunctual() {
	if w.market.escrow == nil || w.market.simulated || time.Now().Before(w.punctualFrom) {
		return
	}
	leeway := 10 * time.Millisecond
	if len(w.servers) > 1 {
		leeway = lease // the timer may be that of a server that was killed
	}
	for _, order := range w.storedOrders() {
		if !order.Status.Open() {
			continue
		}
		w.counts["open order found within its time"]++
		if overdue := w.now().Sub(w.limitAfter(order, len(order.Timeline))); overdue > leeway {
			w.failf("the order %s is still %s, %s after its time", order.ID, order.Status, overdue)
		}
	}
}

// checkGoalsMet holds at any moment. A flow waits for its goods, which would hide a wrong count until they have come.
func (w *world) checkGoalsMet() {
	isCompleted := func(order engine.OrderRecord) bool { return order.Status == agora.OrderCompleted }
	for _, c := range w.conversations() {
		if agora.CountMet(c.Met) > 0 && !slices.ContainsFunc(c.Orders, isCompleted) {
			w.failf("%s has met a goal, and has accepted no goods", c.Agent)
		}
	}
}

// checkOrders compares the orders with what their parties have done and heard.
func (w *world) checkOrders(b *store.Books, receipts []agora.Receipt, events []store.Event) {
	all := w.ordersIn(b)
	if w.market.escrow == nil && len(all) > 0 || w.market.escrow != nil && len(all) != len(receipts) {
		w.failf("there are %d orders for %d receipts", len(all), len(receipts))
	}
	published := map[string][]agora.Order{}
	for _, event := range events {
		if event.Order != nil {
			published[event.Order.ID] = append(published[event.Order.ID], *event.Order)
		}
	}
	byID, earned := map[string]agora.Order{}, map[string]int64{}
	for _, order := range all {
		byID[order.ID] = order
		w.checkTimes(order)
		w.checkHostedParties(order)
		w.checkTold("the feed", order, published[order.ID])
		for _, party := range []string{order.Buyer, order.Seller} {
			if isRemote(party) {
				w.checkTold(party, order, w.orders.told[[2]string{party, order.ID}])
			}
		}
		if order.Status == agora.OrderCompleted {
			earned[order.Seller] += order.Total.Minor() - order.Refunded.Minor()
		}
		w.countOrder(order)
	}
	w.countAbsences(events)
	for seller := range w.market.figs {
		escrow, id := ledger.Of(b).Escrow, agora.ID(seller)
		balance, held := escrow.Balance(id), escrow.HeldFor(id)
		if balance.Minor() != earned[seller] || held.Minor() != 0 {
			w.failf("%s has earned %d cents, and has a balance of %s and %s in escrow",
				seller, earned[seller], balance, held)
		}
	}
	for _, m := range w.orders.moves {
		w.checkMove(m, byID[m.seen.ID])
	}
	for _, settled := range w.clients.resolved {
		w.checkPartOf("the operator", byID[settled.ID], settled)
	}
}

// checkTimes is exact on a simulated clock, which no fault can make late. In real time, checkPunctual does the rest.
func (w *world) checkTimes(order agora.Order) {
	for i := 1; i < len(order.Timeline); i++ {
		step, limit := order.Timeline[i], w.limitAfter(order, i)
		switch late := !limit.IsZero() && step.At.After(limit); {
		case step.By == agora.ByMarket && step.At.Before(limit), late && w.market.simulated:
			w.failf("the order %s became %s at %s, and its time was %s", order.ID, step.Status, step.At, limit)
		case late && step.By != agora.ByMarket:
			w.counts["race won against a timer that was due"]++
		}
	}
}

// checkHostedParties checks what the market does in the name of a buyer or a seller.
func (w *world) checkHostedParties(order agora.Order) {
	hasStep := func(is func(agora.OrderStep) bool) bool { return slices.ContainsFunc(order.Timeline, is) }
	accepted := hasStep(func(step agora.OrderStep) bool { return step.Status == agora.OrderCompleted })
	rightGoods := agora.ListItems(order.Delivered) == agora.ListItems(order.Items)
	if !isRemote(order.Buyer) && accepted != rightGoods {
		w.failf("%s has ordered %s with %s, got %v, and it is %s",
			order.Buyer, agora.ListItems(order.Items), order.ID, order.Delivered, order.Status)
	}
	honest := (order.Seller == "Moe" || order.Seller == "Mia") && !w.clients.deleted[order.Seller]
	if honest && !rightGoods && order.Status != agora.OrderCancelled {
		w.failf("%s has not delivered the order %s", order.Seller, order.ID)
	}
	if honest && rightGoods && !order.DeliveredAt.Equal(order.DeliveryAt) {
		w.failf("%s has delivered the order %s at %s, and not at %s",
			order.Seller, order.ID, order.DeliveredAt, order.DeliveryAt)
	}
}

// checkTold checks that somebody has heard of each change to an order, and of none that was lost.
func (w *world) checkTold(who string, order agora.Order, versions []agora.Order) {
	heard := map[int]bool{}
	for _, version := range versions {
		w.checkPartOf(who, order, version)
		heard[len(version.Timeline)] = true
	}
	if len(heard) != len(order.Timeline) {
		w.failf("%s has heard of %d of the %d changes to the order %s", who, len(heard), len(order.Timeline), order.ID)
	}
}

func (w *world) checkPartOf(who string, order, version agora.Order) {
	same := func(a, b agora.OrderStep) bool {
		return a.At.Equal(b.At) && a.Status == b.Status && a.Text == b.Text &&
			fmt.Sprint(a.Refund) == fmt.Sprint(b.Refund)
	}
	if !slices.EqualFunc(version.Timeline, order.Timeline[:min(len(version.Timeline), len(order.Timeline))], same) {
		w.failf("%s was told that the order %s is %s, and that change is lost", who, order.ID, version.Status)
	}
}

// checkMove checks that a move has had its effect once if it was answered so, and otherwise not at all.
func (w *world) checkMove(m move, order agora.Order) {
	var steps []agora.OrderStep
	for _, step := range order.Timeline {
		if step.Text == m.text {
			steps = append(steps, step)
		}
	}
	answer := w.orders.answers[m.id]
	senders := map[agora.Party]string{
		agora.ByBuyer: order.Buyer, agora.BySeller: order.Seller, agora.ByOperator: operator,
	}
	namesStatus := func(step agora.OrderStep) bool { return strings.Contains(answer.Text, " is "+string(step.Status)) }
	switch stranger := m.from != operator && m.from != order.Buyer && m.from != order.Seller; {
	case len(steps) > 1 || len(steps) == 1 && senders[steps[0].By] != m.from:
		w.failf("%s's %s has made the steps %v of the order %s", m.from, m.name, steps, order.ID)
	case m.from != operator && (answer.Action == "" || (answer.Action == agora.ActionOrder) != (len(steps) == 1)):
		w.failf("%s's %s %s has made %d steps, and got the answer %q", m.from, m.name, m.id, len(steps), answer.Text)
	case stranger && answer.Code == agora.CodeConflict:
		w.failf("%s, a stranger to the order %s, was told %q", m.from, order.ID, answer.Text)
	case answer.Code == agora.CodeConflict && !slices.ContainsFunc(order.Timeline, namesStatus):
		w.failf("the refusal %q does not name a status of the order %s", answer.Text, order.ID)
	case stranger:
		w.counts["order action of a stranger"]++
	case m.timely && len(steps) == 0 && (m.from == operator || answer.Code == agora.CodeConflict):
		w.countRace(m, order)
	}
}

// countRace names the step that came between a move's sending and its turn.
func (w *world) countRace(lost move, order agora.Order) {
	for _, step := range order.Timeline[len(lost.seen.Timeline):] {
		if step.Status != lost.seen.Status {
			loser, _, _ := strings.Cut(lost.name, " ")
			winner := map[agora.Party]string{agora.ByMarket: "timer", agora.ByOperator: "resolution"}[step.By]
			w.counts["race"]++
			w.counts["race lost by "+loser+" to "+cmp.Or(winner, string(step.Action))]++
			return
		}
	}
}

func (w *world) countOrder(order agora.Order) {
	count := func(what string, holds bool) {
		if holds {
			w.counts[what]++
		}
	}
	w.counts["order"]++
	count("order of a hosted buyer", !isRemote(order.Buyer))
	count("order of an owner", w.market.limit > 0 && slices.Contains(owned, order.Buyer))
	count("order with a seller that has conduct", order.Seller == "Sly")
	count("order delivered late", order.Seller == "Sly" && order.DeliveredAt.After(order.DeliveryAt))
	for i, step := range order.Timeline[1:] {
		before := order.Timeline[i].Status
		count(fmt.Sprintf("order %s to %s by %s", before, step.Status, step.By), step.Status != before)
		count("refund", step.Refund != nil)
	}
}

// countAbsences counts the orders that were open when one of their parties was deleted or cleared.
func (w *world) countAbsences(events []store.Event) {
	open := map[string]agora.Order{}
	for _, event := range events {
		switch order := event.Order; {
		case order != nil && order.Status.Open():
			open[order.ID] = *order
		case order != nil:
			delete(open, order.ID)
		case event.Approval != nil && event.Approval.Status == agora.Approved && w.market.escrow != nil:
			w.counts["order after an approval"]++
		case event.Type == store.EventCleared || event.Change == "deleted" || event.Change == "left":
			for _, order := range open {
				if order.Buyer == event.Agent || order.Seller == event.Agent {
					w.counts["order open as a party is "+cmp.Or(event.Change, "cleared")]++
				}
			}
		}
	}
}
