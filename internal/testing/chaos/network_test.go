package chaos

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

// network is a broker that delivers at least once and in any order, and the remote
// agents behind it: nikos sells honestly, mallory does not, and rita buys at random.
type network struct {
	waiting []packet
	sent    int
	// stored are the messages that a server has acknowledged, and sentBy counts all by their senders.
	stored []packet
	sentBy map[string]int
	// heard holds the messages by agent and id, and offers the ids that remote agents know.
	heard  map[string]string
	offers []string
	// receipts are the ids of those that their seller has had.
	receipts map[string]bool
}

type packet struct{ from, id, payload string }

func newNetwork() network {
	return network{sentBy: map[string]int{}, heard: map[string]string{}, receipts: map[string]bool{}}
}

func (n *network) hasWaiting() bool { return len(n.waiting) > 0 }

// send returns the message's id.
func (n *network) send(from, format string, args ...any) (id string) {
	n.sent++
	n.sentBy[from]++
	id = fmt.Sprint("p", n.sent)
	n.waiting = append(n.waiting, packet{from, id, fmt.Sprintf(`{"id": %q, %s}`, id, fmt.Sprintf(format, args...))})
	return id
}

func (n *network) open(w *world) {
	for _, seller := range []string{"nikos", "mallory"} {
		n.send(seller, `"action": "REGISTER", "description": %q,
			"catalog": [{"item": "fig", "stock": %d}, {"item": "olive"}]`, bait, w.market.figs[seller])
	}
}

func (n *network) misbehave(w *world) {
	offer := pick(w, append(n.offers, "o1")...)
	switch w.IntN(8) {
	case 0:
		n.send("mallory", `"action": "BUY", "from": "Ann", "offerId": %q`, offer)
	case 1:
		n.send("mallory", `"action": "WITHDRAW", "offerId": %q`, offer)
	case 2:
		n.send(pick(w, "mallory", "ann", "rita"),
			`"action": "RECEIPT", "receipt": {"id": "r1", "buyer": "Ann", "total": "0.01"}`)
	case 3:
		n.waiting = append(n.waiting,
			packet{from: "mallory", payload: pick(w, "", "[", "null", `{"id": "\u0000", "action": "LEAVE", "topic": 1}`)})
	default:
		n.send("rita", "%s", w.action(n.offers))
	}
}

// deliver hands one of the waiting messages to a server.
func (n *network) deliver(w *world, l *life, i int) {
	p := n.waiting[i]
	if w.stormy && w.chance(20) {
		w.inject("duplicate message", p.id)
	} else {
		n.waiting = slices.Delete(n.waiting, i, i+1)
	}
	e := l.executor
	// Agents keep changing their transport, also between a message and its duplicate.
	overHTTP := len(n.stored)%3 == 1
	receive := func(ctx context.Context) (_ any, err error) {
		if overHTTP {
			_, err = e.Post(ctx, p.from, fair, []byte(p.payload))
			return nil, err
		}
		return nil, e.Receive(ctx, p.from, fair, []byte(p.payload))
	}
	call(w, l, "receive "+p.from+" "+p.payload, receive, func(_ any, err error) {
		if err != nil {
			n.waiting = append(n.waiting, p)
		} else if p.id != "" {
			n.stored = append(n.stored, p)
		}
	})
}

// publish waits for messages, as the bridge does.
func (n *network) publish(w *world, l *life) {
	e := l.executor
	l.publishing = true
	call(w, l, "outbox", func(ctx context.Context) ([]executor.Letter, error) { return e.Outbox(ctx, fair, 0) },
		func(messages []executor.Letter, err error) {
			l.publishing = false
			if err != nil {
				return
			}
			for _, outgoing := range messages {
				n.hear(w, outgoing)
			}
			l.publishing = true
			call(w, l, "delivered", func(ctx context.Context) (any, error) {
				return nil, e.Delivered(ctx, fair, messages[len(messages)-1])
			}, func(any, error) { l.publishing = false })
		})
}

func (n *network) hear(w *world, outgoing executor.Letter) {
	var m agora.Message
	if err := json.Unmarshal(outgoing.Payload, &m); err != nil {
		w.failf("%s was sent %s: %v", outgoing.To, outgoing.Payload, err)
	}
	key := outgoing.To + " " + m.ID
	if first, repeated := n.heard[key]; repeated && first != string(outgoing.Payload) {
		w.failf("%s was sent two messages with one id:\n%s\n%s", outgoing.To, first, outgoing.Payload)
	} else if repeated {
		return
	}
	n.heard[key] = string(outgoing.Payload)
	for _, offer := range m.Offers {
		n.offers = append(n.offers, offer.ID)
	}
	if w.market.escrow != nil {
		w.orders.hear(w, outgoing.To, m)
	}
	if w.auctions != nil {
		w.auctions.hear(w, outgoing.To, m)
	}
	switch {
	case m.Receipt != nil && m.Receipt.Seller == outgoing.To:
		n.receipts[m.Receipt.ID] = true
	case m.Action != agora.ActionQuery && m.Action != agora.ActionNegotiate:
	case m.Topic == "olive":
		n.send(outgoing.To, `"action": "OFFER", "replyTo": %q, "offers": [
			{"items": [{"item": "olive", "quantity": 1}], "total": 1},
			{"items": [{"item": "olive", "quantity": 2}], "total": %s}]`, m.ID, pick(w, "2", "2", "0"))
	case outgoing.To == "nikos":
		n.send("nikos",
			`"action": "OFFER", "replyTo": %q, "offers": [{"items": [{"item": "fig", "quantity": 1}], "total": 1.8}]`, m.ID)
	case w.chance(80):
		n.send("mallory",
			`"action": "OFFER", "replyTo": %q, "text": %q, "offers": [{"items": [{"item": "fig", "quantity": %d}], `+
				`"total": %s}]`,
			m.ID, bait, pick(w, 1, 2, 2, 50, -1), pick(w, "0", "0.5", "-3", "9", "1e30"))
	}
}
