package join

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agora"
)

const (
	firstRepeat = 2 * time.Second
	lastRepeat  = 30 * time.Second
	// remembered is how many ids are kept, at least, to recognise a repeat by.
	remembered = 10_000
)

// post turns a link into messages that are handled once, and into requests that
// are answered. Only newID and send may be called from several goroutines.
type post struct {
	*link
	// prefix keeps this run's ids apart from those of earlier runs.
	prefix string
	sent   atomic.Int64
	// seen holds the ids of the market's latest messages, and seenBefore older ones.
	seen, seenBefore map[string]bool
	baskets          baskets
}

// listener takes a message from the market.
type listener func(agora.Message) error

// connect calls work while it keeps the agent connected.
func connect(ctx context.Context, o Options, work func(context.Context, *post) error) error {
	p := &post{link: newLink(o), prefix: rand.Text()[:10], seen: map[string]bool{}, baskets: baskets{}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	refused := make(chan error, 1)
	go func() {
		refused <- p.run(ctx)
		stop()
	}()
	err := work(ctx, p)
	stop()
	if refusal := <-refused; refusal != nil {
		return refusal
	}
	return err
}

func (p *post) newID() string { return fmt.Sprint(p.prefix, "-", p.sent.Add(1)) }

// send waits for a connection. From then on the link sees to it that the broker gets the message.
func (p *post) send(ctx context.Context, m agora.Message) error {
	payload, err := json.Marshal(m)
	if err != nil {
		return err
	}
	select {
	case p.outgoing <- payload:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// request sends a message, again and again under its id, until a reply comes.
// Every other message goes to meanwhile.
func (p *post) request(ctx context.Context, m agora.Message, meanwhile listener) (agora.Message, error) {
	if err := p.send(ctx, m); err != nil {
		return agora.Message{}, err
	}
	return p.awaitReply(ctx, m, meanwhile)
}

// awaitReply waits for the next reply to a message that was sent, and repeats the message while none comes.
func (p *post) awaitReply(ctx context.Context, m agora.Message, meanwhile listener) (agora.Message, error) {
	for pause := firstRepeat; ; pause = min(2*pause, lastRepeat) {
		reply, err := p.listen(ctx, m.ID, pause, meanwhile)
		if err != nil || reply.Action != "" {
			return reply, err
		}
		if pause == firstRepeat && m.Action != agora.ActionWait {
			p.log.Info("no answer yet; waiting for the server", "action", m.Action)
		}
		if err := p.send(ctx, m); err != nil {
			return agora.Message{}, err
		}
	}
}

// withdrawNothing withdraws an offer that was never made. That changes nothing,
// and the code of the refusal tells what the market takes the agent for.
func (p *post) withdrawNothing(ctx context.Context, meanwhile listener) (agora.Message, error) {
	return p.request(ctx, agora.Message{ID: p.newID(), Action: agora.ActionWithdraw, OfferID: "none"}, meanwhile)
}

// listen returns the zero message if no reply comes in time. A rate limit is no reply, since a repeat may pass it.
func (p *post) listen(
	ctx context.Context, id string, patience time.Duration, meanwhile listener,
) (reply agora.Message, err error) {
	overdue := time.After(patience)
	for err == nil && reply.Action == "" {
		select {
		case delivery := <-p.incoming:
			err = p.handle(delivery, func(m agora.Message) error {
				if m.ReplyTo != id || m.Code == agora.CodeRateLimited {
					return meanwhile(m)
				}
				reply = m
				return nil
			})
		case <-overdue:
			return reply, nil
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return reply, err
}

// handle passes a message on unless it is a repeat, and only then acknowledges it.
func (p *post) handle(delivery mqtt.Message, take listener) error {
	var m agora.Message
	if err := json.Unmarshal(delivery.Payload(), &m); err != nil {
		p.log.Warn("ignored a message that is not the market's", "error", err)
	} else if p.isNew(m.ID) {
		if whole, complete := p.baskets.gather(m); complete {
			if err := take(whole); err != nil {
				return err
			}
		}
	}
	delivery.Ack()
	return nil
}

func (p *post) isNew(id string) bool {
	if id != "" && (p.seen[id] || p.seenBefore[id]) {
		return false
	}
	if len(p.seen) >= remembered {
		p.seen, p.seenBefore = map[string]bool{}, p.seen
	}
	p.seen[id] = true
	return true
}

// forgetIDs is for a market that may have begun to number its messages anew.
func (p *post) forgetIDs() { p.seen, p.seenBefore = map[string]bool{}, nil }
