// Package mqttapi connects an executor to an MQTT broker. It stores what remote
// agents say before it acknowledges that, and publishes the outbox and the
// event feeds.
package mqttapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/runtime/duty"
	"github.com/agora/agora/internal/timing"
)

// closeGrace is how long Close lets the work in hand go on.
const closeGrace = 2 * time.Second

var errClosed = errors.New("the MQTT bridge is closed")

// Bridge carries messages between an executor and a broker.
type Bridge struct {
	executor *executor.Executor
	session  *mqtt.ClientOptions
	log      *slog.Logger
	limits   *mailbox.Limits
	inbox    *inbox
	notices  chan publication
	// feeds is replaced whole when a reload adds an agora.
	feeds      atomic.Pointer[map[string]*feed]
	watched    func(agoraID string) bool
	turnedAway *prometheus.CounterVec
	// duties is nil for a server that has the broker to itself, and seat is then unused.
	duties *duty.Roster
	seat   *duty.Held
	// seatUsed says that the broker may have a session for the seat.
	seatUsed bool
	// evictions counts the links in a row that were lost while another seat was being emptied.
	evictions int
	takeovers takeovers
	// contested is set while the bridge backs off from a rival with its client id.
	contested atomic.Bool
	// link is the last one that worked, or else the first that failed.
	link atomic.Pointer[link]

	// open ends when no new work is taken, and working when that in hand is given up.
	open, working        context.Context
	stopTaking, stopWork context.CancelFunc
	stopped              chan struct{}
}

// Connect returns once the bridge is subscribed, and fails if the broker cannot be
// reached, unless it is to be patient. From then on it reconnects by itself until
// Close, whatever becomes of ctx.
func Connect(ctx context.Context, e *executor.Executor, o Options) (*Bridge, error) {
	b, err := newBridge(ctx, e, o)
	if err != nil {
		return nil, err
	}
	l, err := b.connect(ctx)
	if err != nil && (!o.Patient || needsOperator(err) || ctx.Err() != nil) {
		b.stopWork()
		b.inbox.close()
		b.seat.Release()
		return nil, fmt.Errorf("cannot use the MQTT broker at %s: %w", b.session.Servers[0].Host, err)
	}
	b.link.Store(l)
	go b.run()
	return b, nil
}

func newBridge(ctx context.Context, e *executor.Executor, o Options) (b *Bridge, err error) {
	b = &Bridge{
		executor: e, log: cmp.Or(o.Logger, slog.Default()).With("part", "mqtt"), stopped: make(chan struct{}),
		limits: cmp.Or(o.Limits, mailbox.NewLimits(0)), notices: make(chan publication, maxNotices), watched: o.Watched,
	}
	b.session, err = o.sessionOptions()
	if err != nil {
		return nil, err
	}
	if o.Shared == nil && strings.Contains(b.session.Username, SeatPlaceholder) {
		return nil, fmt.Errorf("%s in the broker's user name is only for servers that share a database", SeatPlaceholder)
	}
	b.feeds.Store(&map[string]*feed{})
	_, err = b.addFeeds(ctx)
	if err != nil {
		return nil, err
	}
	b.working, b.stopWork = context.WithCancel(context.WithoutCancel(ctx))
	b.open, b.stopTaking = context.WithCancel(b.working)
	b.inbox = newInbox(b.handle)
	if o.Shared != nil {
		b.duties = duty.NewRoster(o.Shared)
	}
	return b, b.registerMetrics(o.Metrics)
}

// Ready returns nil while the bridge is connected and subscribed.
func (b *Bridge) Ready() error {
	if b.open.Err() != nil {
		return errClosed
	}
	if b.contested.Load() {
		return errSameClientID
	}
	if err := b.link.Load().err(); err != nil {
		return fmt.Errorf("not connected to the MQTT broker: %w", err)
	}
	return nil
}

// Close disconnects. Call it before closing the broker or the executor. What is
// unfinished stays with the broker or in the outbox, for the next Connect.
func (b *Bridge) Close() {
	b.stopTaking()
	impatience := time.AfterFunc(closeGrace, b.stopWork)
	defer impatience.Stop()
	<-b.stopped
}

// connect returns a link even with an error, which is then its error.
func (b *Bridge) connect(ctx context.Context) (*link, error) {
	session, topics, lifetime, err := b.ownSession(ctx)
	l := newLink(lifetime, session, b.take)
	if err == nil {
		err = l.connect(ctx, topics)
		err = b.leaveRefusedSeat(err, session.Username)
	}
	if err != nil {
		l.drop(err)
		l.close()
	}
	return l, err
}

func (b *Bridge) reconnect() error {
	if b.inbox.crowded() {
		return errInboxFull
	}
	l, err := b.connect(b.open)
	if err == nil {
		b.link.Store(l)
	} else if isUnreachable(err) {
		// An outage explains the lost links.
		b.takeovers = takeovers{}
	}
	return err
}

func (b *Bridge) run() {
	defer close(b.stopped)
	defer b.stopWork()
	defer func() { b.seat.Release() }()
	for {
		l := b.link.Load()
		b.publishOver(l)
		if b.open.Err() != nil || !b.replace(l) {
			b.inbox.close()
			l.close()
			return
		}
	}
}

// publishOver returns when the link is lost or the bridge is closing.
func (b *Bridge) publishOver(l *link) {
	ctx, cancel := l.bound(b.open)
	defer cancel()
	var publishers sync.WaitGroup
	publish := func(feeds map[string]*feed) {
		for _, f := range feeds {
			if b.duties == nil {
				publishers.Go(func() { b.publishFeed(ctx, l, f, func(int64) {}) })
			} else {
				publishers.Go(func() {
					b.repeat(ctx, "take turns at publishing", func() error { return b.publishOnDuty(ctx, l, f) })
				})
			}
		}
	}
	publish(*b.feeds.Load())
	publishers.Go(func() { b.followAgoras(ctx, publish) })
	if b.duties != nil {
		publishers.Go(func() {
			b.repeat(ctx, "take over the session of a server that is gone", func() error { return b.emptySeats(ctx) })
		})
	}
	b.sendNotices(ctx, l)
	publishers.Wait()
}

// publishFeed sends an agora's outbox and events until ctx ends, and reports the last event that is out.
func (b *Bridge) publishFeed(ctx context.Context, l *link, f *feed, progress func(int64)) {
	var outbox sync.WaitGroup
	defer outbox.Wait()
	outbox.Go(func() { b.repeat(ctx, "send messages", func() error { return b.sendOutbox(ctx, l, f.agora) }) })
	b.repeat(ctx, "send events", func() error {
		defer func() { progress(f.last) }()
		return b.sendEvents(ctx, l, f)
	})
}

// replace connects again, and returns false if the bridge is closed first.
func (b *Bridge) replace(lost *link) bool {
	if !b.backOff(lost) || !b.retry(b.open, "connect to the broker", b.reconnect) {
		return false
	}
	b.log.Info("connected to the broker")
	return true
}

// backOff closes a lost link and waits, longer each time that the broker ends one early.
// It returns false if the bridge is closed first.
func (b *Bridge) backOff(lost *link) bool {
	cause, lasted := lost.err(), time.Since(lost.began)
	lost.close()
	if errors.Is(cause, errInboxFull) || isUnreachable(cause) {
		b.takeovers = takeovers{}
	}
	pause := b.takeovers.note(lasted)
	if b.takeovers.suspected() {
		b.log.Error(errSameClientID.Error(), "user", b.session.Username, "error", cause, "pause", pause)
		b.contested.Store(true)
		defer b.contested.Store(false)
	} else {
		b.log.Warn("no connection to the broker", "error", cause)
	}
	return timing.Sleep(b.open, pause)
}
