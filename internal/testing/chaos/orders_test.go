package chaos

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

const (
	// remy is a remote buyer who takes any olives, so that there are orders with two remote parties to race on.
	remy = "remy"
	// sleeper is a remote buyer for the end of a seed. Its WAIT moves a simulated clock.
	sleeper = "sleeper"
	// operator stands for the sender of a resolution.
	operator = "operator"
)

func isRemote(name string) bool {
	return slices.Contains([]string{"nikos", "mallory", "rita", remy, sleeper, dozer}, name)
}

// newEscrow has times that run out during the storm, or only long after it.
func (w *world) newEscrow() *agora.Escrow {
	length := func() time.Duration { return pick(w, 4*time.Second, 9*time.Second, 25*time.Second, 25*time.Minute) }
	return &agora.Escrow{DeliveryGrace: length(), InspectionTime: length(), DisputeTimeout: length()}
}

func (m *market) addOrderAgents(w *world, leadTime string) {
	m.budgets[remy], m.budgets[sleeper], m.figs["Sly"] = 1200, 100, 2
	owner := ""
	if m.limit > 0 {
		owner = `"owner": "Olga", `
	}
	m.files["fair/agents/remy.JSON"] = fmt.Sprintf(`{%s"remote": true, "budget": 12, "approval": "$total > %d",
		"goals": [{"item": "olive", "quantity": 20}]}`, owner, pick(w, 4, 99, 99))
	m.files["fair/agents/sleeper.JSON"] = `{"remote": true, "budget": 1, "goals": ["olive"]}`
	// Sly is the cheapest. Its late goods come before the grace is over, just as it ends, or after.
	m.files["fair/agents/Sly.JSON"] = fmt.Sprintf(`{%s"catalog": [{"item": "fig", "price": 1.4, "stock": 2},
		{"item": "olive", "price": 1}],
		"conduct": {"neverDelivers": 0.3, "late": 0.5, "lateBy": "%s", "wrongGoods": 0.4, "pitch": %q}}`,
		leadTime, m.escrow.DeliveryGrace*time.Duration(1+w.IntN(3))/2, bait)
}

// orders is what the remote parties and the operator do about orders, and what they have heard of them.
type orders struct {
	moves []move
	// answers holds the market's answer to each message, by its id.
	answers map[string]agora.Message
	// told holds each version of an order that an agent has heard, by the agent and the order's id.
	told map[[2]string][]agora.Order
	// silent says that nobody acts on an order any more.
	silent bool
}

// move is one attempt to change an order. Its text goes into the timeline if it succeeds, and is unique.
type move struct {
	name, from, text string
	// id is that of its message. A resolution has none.
	id string
	// seen is the order as the sender knew it.
	seen agora.Order
	// timely says that the move is allowed in the status that the sender knew.
	timely bool
}

func newOrders() orders {
	return orders{answers: map[string]agora.Message{}, told: map[[2]string][]agora.Order{}}
}

// open has remy buy before the storm, which would otherwise be half over by the first order.
func (o *orders) open(w *world) {
	o.silent = true
	w.rest()
	o.shop(w)
	w.rest()
	o.silent = false
}

func (o *orders) shop(w *world) {
	w.network.send(remy, `"action": "QUERY", "targetAgent": "*", "topic": "olive"`)
}

func (o *orders) hear(w *world, to string, m agora.Message) {
	if m.ReplyTo != "" {
		o.answers[m.ReplyTo] = m
	}
	if to == remy && len(m.Offers) > 0 {
		var ids []string
		for _, i := range w.Perm(len(m.Offers))[:min(len(m.Offers), 4)] {
			ids = append(ids, fmt.Sprintf("%q", m.Offers[i].ID))
		}
		w.network.send(remy, `"action": "BUY", "offerIds": [%s]`, strings.Join(ids, ", "))
	}
	if m.Order == nil {
		return
	}
	order := *m.Order
	if to != agora.ID(order.Buyer) && to != agora.ID(order.Seller) {
		w.failf("%s has heard of the order %s, which is between %s and %s", to, order.ID, order.Buyer, order.Seller)
	}
	key := [2]string{to, order.ID}
	o.told[key] = append(o.told[key], order)
	switch {
	case o.silent || m.Action != agora.ActionOrder:
	case to == "nikos" && order.LastStep().By == agora.ByMarket && order.Status == agora.OrderPaid:
		o.try(w, order, "DELIVER")
	case to == order.Buyer && order.LastStep().Action == agora.ActionDeliver && w.chance(50):
		o.try(w, order, pick(w, "ACCEPT", "REJECT", "REJECT"))
	case to == order.Buyer && order.LastStep().Action == agora.ActionReject && order.Status.Open() && w.chance(50):
		o.try(w, order, "resolution")
		o.try(w, order, pick(w, "ACCEPT", "REFUND", "REFUND part", "resolution"))
	}
}

// movesIn names what may be done to an order in each status. One that leads on to more races is there more often.
var movesIn = map[agora.OrderStatus][]string{
	agora.OrderPaid: {
		"DELIVER", "DELIVER", "DELIVER", "DELIVER", "DELIVER", "DELIVER other", "CANCEL", "CANCEL as seller",
		"REFUND part", "REFUND",
	},
	agora.OrderDelivered: {"ACCEPT", "REJECT", "REJECT", "REJECT", "REFUND part", "REFUND"},
	agora.OrderDisputed:  {"ACCEPT", "resolution", "resolution", "resolution", "REFUND part", "REFUND"},
	agora.OrderCompleted: {"REFUND part", "REFUND", "RATE"},
	agora.OrderCancelled: {"RATE"},
	agora.OrderRefunded:  {"RATE"},
}

// moveFields has the fields of each move's message, besides the order's id and the text.
var moveFields = map[string]string{
	"DELIVER other": `, "items": [{"item": "stone", "quantity": 1}]`,
	"REFUND part":   `, "total": 0.4`,
	"RATE":          `, "stars": 3`,
}

// stir is one step of the storm.
func (o *orders) stir(w *world) {
	w.checkGoalsMet()
	party := pick(w, remy, remy, "Ann", "Bob", "Moe", "Sly")
	switch n := w.IntN(100); {
	case n < 12:
		w.clients.decide(w)
	case n < 78:
		o.race(w)
	case n < 84:
		o.shop(w)
	case n < 88:
		w.network.send(remy, `"action": "WAIT"`)
	case n < 91:
		w.clients.clear(remy)
	case n < 96:
		w.clients.remove(party)
	case n < 99:
		w.clients.restore(party)
	default:
		w.network.send("mallory", `"action": "LEAVE"`)
	}
}

// race brings several moves on one order to the gate together, and sometimes its timer too.
func (o *orders) race(w *world) {
	all := w.storedOrders()
	contested := slices.DeleteFunc(slices.Clone(all), func(order agora.Order) bool {
		return !order.Status.Open() || !isRemote(order.Buyer) && !isRemote(order.Seller)
	})
	if len(contested) == 0 || w.chance(15) {
		contested = all
	}
	if len(contested) == 0 {
		w.clients.decide(w)
		return
	}
	order := pick(w, contested...)
	for range 1 + w.IntN(3) {
		status := order.Status
		if w.chance(10) {
			status = pick(w, agora.OrderStatuses()...)
		}
		name := pick(w, movesIn[status]...)
		o.try(w, order, name)
		o.hurry(w, name)
	}
	left := order.NextStepAt.Sub(w.now())
	if !w.market.simulated && order.Status.Open() && left < 10*time.Second && w.chance(40) {
		w.pass(max(left, 0) + time.Millisecond)
	}
}

// hurry hands the move that was just made to a server, past all else that waits.
func (o *orders) hurry(w *world, name string) {
	switch l := pick(w, w.servers...).life; {
	case l == nil || l.executor == nil:
	case name == "resolution":
		w.clients.retry(w, l, len(w.clients.unanswered)-1)
	default:
		w.network.deliver(w, l, len(w.network.waiting)-1)
	}
	w.settle()
}

// try sends a move. A stranger sends it where the party is hosted, and now and then where it is not.
func (o *orders) try(w *world, order agora.Order, name string) {
	m := move{name: name, from: operator, text: fmt.Sprint("move ", len(o.moves)), seen: order}
	m.timely = slices.Contains(movesIn[order.Status], name)
	if name == "resolution" {
		r := executor.Resolution{Refund: pick(w, "0", "0.5", order.Total.Sub(order.Refunded).String()), Text: m.text}
		w.clients.ask("resolve", m.text, func(ctx context.Context, e *executor.Executor) (any, error) {
			return e.Resolve(ctx, fair, order.ID, r)
		})
		o.moves = append(o.moves, m)
		return
	}
	action, _, _ := strings.Cut(name, " ")
	party, others := order.Seller, []string{"nikos", "mallory"}
	if slices.Contains([]string{"ACCEPT", "REJECT", "CANCEL", "RATE"}, name) {
		party, others = order.Buyer, []string{"rita", remy}
	}
	m.from = party
	if !isRemote(party) || w.chance(5) {
		m.from = pick(w, others...)
	}
	m.timely = m.timely && m.from == party
	m.id = w.network.send(m.from, `"action": %q, "orderId": %q, "text": %q%s`,
		action, order.ID, m.text, moveFields[name])
	if name == "REFUND part" && w.stormy {
		// Of all moves, only this one could count twice without the status standing in its way.
		w.network.waiting = append(w.network.waiting, w.network.waiting[len(w.network.waiting)-1])
		w.inject("duplicate message", m.id)
	}
	o.moves = append(o.moves, m)
}

func (w *world) storedOrders() (all []agora.Order) {
	w.look(func(b *store.Books) { all = w.ordersIn(b) })
	return all
}

func (w *world) ordersIn(b *store.Books) (all []agora.Order) {
	for _, row := range process.In(b).All() {
		state, err := row.State()
		if err != nil {
			w.failf("%v", err)
		}
		if order, ok := state.(process.Order); ok {
			all = append(all, order.Order)
		}
	}
	return all
}

// movesOrders reports whether a write is that of an action on an order, or of the timers.
func movesOrders(t *ticket) bool {
	return strings.Contains(t.work, "orderId") || strings.Contains(t.work, " resolve ") ||
		strings.HasSuffix(t.work, "/timers")
}
