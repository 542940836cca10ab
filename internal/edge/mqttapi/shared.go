package mqttapi

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/internal/runtime/duty"
	"github.com/agora/agora/internal/timing"
)

// SeatPlaceholder in a user name stands for the number of a seat. It gives each
// session a user of its own, for a broker that takes the user name for the client id.
const SeatPlaceholder = "{n}"

// Servers on one broker each lease a seat: a persistent session
// in one shared subscription. A broker goes on dealing messages to a
// session whose server is gone, so another empties that and unsubscribes it.
const (
	seatPrefix = "seat/"

	// The progress of a seat.
	emptied    = 0
	subscribed = 1

	// settling is how long a session must bring nothing to count as empty.
	settling      = 500 * time.Millisecond
	mostEvictions = 3
)

// ownSession returns how to connect and subscribe, and a context that ends with the right to.
func (b *Bridge) ownSession(
	ctx context.Context,
) (session mqtt.ClientOptions, topics string, lifetime context.Context, err error) {
	session = *b.session
	if b.duties == nil {
		return session, agentTopics, b.working, nil
	}
	for n := 1; b.seat == nil || b.seat.Err() != nil; n++ {
		b.seat.Release()
		b.seat, err = b.duties.Take(b.working, fmt.Sprint(seatPrefix, n), emptied)
		if err != nil {
			return session, "", b.working, err
		}
		b.seatUsed = b.seat != nil && b.seat.Progress() == subscribed
	}
	// On record before the session can exist, or nobody would look into it after a crash.
	b.seat.SetProgress(subscribed)
	err = b.seat.Save(ctx)
	if err == nil {
		session, topics, err = b.sessionOf(b.seat)
	}
	return session, topics, b.seat, err
}

// leaveRefusedSeat takes the outcome of an attempt to connect. It gives up a seat whose user
// the broker does not know, so that the next attempt can take a lower one, and so that no
// server goes on trying to empty a session that never existed.
func (b *Bridge) leaveRefusedSeat(err error, user string) error {
	if b.seat == nil || !isRefusedLogin(err) {
		b.seatUsed = b.seatUsed || !isUnreachable(err)
		return err
	}
	if !b.seatUsed {
		b.seat.SetProgress(emptied)
	}
	b.seat.Release()
	return fmt.Errorf("the user %q: %w", user, err)
}

// sessionOf puts a secret in the client id and in the group's name. An agent that knew
// the one could end the session, and with the other it would be dealt others' messages.
func (b *Bridge) sessionOf(seat *duty.Held) (session mqtt.ClientOptions, topics string, err error) {
	secret, err := b.duties.Secret(seat)
	session = *b.session
	number := strings.TrimPrefix(seat.Name, seatPrefix)
	session.ClientID = fmt.Sprintf("agora-%s-%s", secret, number)
	session.Username = strings.ReplaceAll(session.Username, SeatPlaceholder, number)
	return session, "$share/agora-" + secret + "/" + agentTopics, err
}

// emptySeats takes what the broker has kept for servers that are gone.
func (b *Bridge) emptySeats(ctx context.Context) error {
	vacancies, err := b.duties.Vacancies(ctx)
	for _, seat := range vacancies {
		abandoned := strings.HasPrefix(seat.Name, seatPrefix) && seat.Progress == subscribed
		if abandoned && ctx.Err() == nil && b.evictions < mostEvictions {
			// One seat that cannot be emptied must not keep the others waiting.
			err = errors.Join(err, b.emptySeat(ctx, seat.Name))
			b.noteEviction(ctx.Err() != nil && b.open.Err() == nil)
		}
	}
	timing.Sleep(ctx, duty.Poll)
	return err
}

// noteEviction gives up on a broker at which a second connection ends the first.
func (b *Bridge) noteEviction(evicted bool) {
	if !evicted {
		b.evictions = 0
		return
	}
	b.evictions++
	if b.evictions == mostEvictions {
		b.log.Error(
			"the broker seems to ignore client ids, so messages for a server that is gone must wait for its return: " +
				"give each server a user of its own, with " + SeatPlaceholder + " in the user name")
	}
}

func (b *Bridge) emptySeat(ctx context.Context, name string) error {
	seat, err := b.duties.Take(ctx, name, subscribed)
	if seat == nil {
		return err
	}
	defer seat.Release()
	session, topics, err := b.sessionOf(seat)
	if err != nil {
		return err
	}
	l := newLink(seat, session, b.take)
	defer l.close()
	if err := l.await(seat, l.client.Connect()); err != nil {
		return err
	}
	unsubscribe := func() error { return l.await(seat, l.client.Unsubscribe(topics)) }
	err = unsubscribe()
	for before := int64(-1); err == nil && (before != l.taken.Load() || b.inbox.hasAnyFrom(l)); {
		before = l.taken.Load()
		timing.Sleep(seat, settling)
		// Repeated as a round trip, behind which all that the broker has sent has arrived.
		err = unsubscribe()
	}
	if err != nil {
		return err
	}
	seat.SetProgress(emptied)
	b.log.Info("emptied the session of a server that is gone", "session", name, "messages", l.taken.Load())
	return nil
}

// publishOnDuty waits until no other server publishes an agora's outbox and events,
// which keeps them in order, and then does for as long as it may.
func (b *Bridge) publishOnDuty(ctx context.Context, l *link, f *feed) error {
	held, err := b.duties.Take(ctx, "publish/"+f.agora, f.last)
	if held == nil {
		if a, err := b.executor.Agora(ctx, f.agora); err == nil {
			f.noteTime(a.Clock.Now)
		}
		timing.Sleep(ctx, duty.Poll)
		return err
	}
	defer held.Release()
	f.last = held.Progress()
	b.publishFeed(held, l, f, held.SetProgress)
	return nil
}
