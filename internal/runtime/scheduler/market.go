package scheduler

import (
	"context"
	"log/slog"
	"maps"
	"sync/atomic"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// Market is one agora with the work that follows from its commits.
type Market struct {
	// Writer is for turns that are no agent's in particular.
	Writer
	Files *Files
	Log   *slog.Logger

	// exchange is replaced by a reload.
	exchange  atomic.Pointer[exchange.Market]
	id        string
	scheduler *Scheduler
	changes   keyed.Signal
	timers    *timers
	jobs      localJobs
	arrivals  arrivals
	rounds    *lockstep // nil unless the option is set
	stepper   *Stepper  // nil unless the lab drives the rounds
	follower  *follower // nil unless the database is shared
}

// Open adds an agora, once its stored data is known to fit its configuration. The caller must not run two at once.
func (s *Scheduler) Open(ctx context.Context, settings exchange.Settings) error {
	name := settings.Config.Name
	m := &Market{Log: s.options.Logger.With("agora", name), id: agora.ID(name), scheduler: s}
	m.Writer = Writer{market: m}
	m.Files, m.timers = newFiles(m, name), &timers{market: m, alarm: newAlarm()}
	m.stepper = s.stepperFor(m.id)
	m.exchange.Store(m.newExchange(settings))
	if s.leases != nil {
		m.follower = &follower{market: m, news: make(wakeUp, 1)}
	} else if s.options.Lockstep {
		m.rounds = &lockstep{market: m}
		m.stepper.attach(m)
	}
	m.prepareFingerprint(m.Exchange())
	var differs bool
	err := m.Write(ctx, func(t *exchange.Turn) error {
		differs = !s.options.Passive && t.Reconfigures()
		if m.follower != nil {
			m.follower.lastOutgoing = t.Mailboxes.End()
		}
		err := t.Open()
		if err != nil || s.options.Passive {
			return err
		}
		return t.Auctions.OpenConfigured()
	})
	if err != nil {
		return err
	}
	if differs {
		m.Log.Warn("the configuration is not that of the last server to start on this database: give all the same files, " +
			"and reload or restart the others")
	}
	if !s.options.Passive {
		if err := m.loadRoster(ctx); err != nil {
			return err
		}
	}
	markets := maps.Clone(s.Markets())
	markets[m.id] = m
	s.markets.Store(&markets)
	s.configured.Raise("")
	if s.started {
		m.start()
	}
	return nil
}

func (m *Market) newExchange(settings exchange.Settings) *exchange.Market {
	settings.Lockstep = m.scheduler.options.Lockstep && m.scheduler.leases == nil
	settings.Movers = m.stepper.movers(settings.Config)
	return exchange.New(settings, m.Files.stored.CheckAbsent)
}

// loadRoster indexes every catalog on a snapshot. Otherwise the first message would have the writer do that.
func (m *Market) loadRoster(ctx context.Context) error {
	return m.Read(ctx, func(t *exchange.Turn) error {
		t.Roster.Load()
		for _, warning := range t.Roster.HiddenFiles() {
			m.Log.Warn(warning)
		}
		return nil
	})
}

// start takes up the agora's stored work. A crash may have left any work undone, and any file behind.
func (m *Market) start() {
	s := m.scheduler
	m.timers.recoverSoon(0)
	if s.options.Passive {
		return
	}
	if m.stepper == nil {
		s.workers.start(m.timers.run)
	}
	s.workers.start(m.Files.run)
	if m.follower != nil {
		s.workers.start(m.follower.run)
	}
}

// Exchange returns the agora's rules at work, for what needs no transaction.
func (m *Market) Exchange() *exchange.Market { return m.exchange.Load() }

// Config returns the configuration that is in force now. Within a turn, use the turn's own.
func (m *Market) Config() *config.Agora { return m.Exchange().Config }

// Shared reports whether other servers may write to the agora too.
func (m *Market) Shared() bool { return m.follower != nil }

// Read runs a function on one snapshot, if the request in the context is allowed there. So does each write.
func (m *Market) Read(ctx context.Context, read func(*exchange.Turn) error) error {
	return m.aroundDamage(ctx, func() error {
		return m.scheduler.read(ctx, func(tx *store.Tx) error {
			t := m.look(tx)
			if err := t.Authorize(access.RequestIn(ctx)); err != nil {
				return err
			}
			return read(t)
		})
	})
}

func (m *Market) look(tx *store.Tx) *exchange.Turn {
	return m.Exchange().Look(tx, m.now())
}

// Delivered notes that a message and all earlier ones are published. Nothing follows from that.
func (m *Market) Delivered(ctx context.Context, seq int64) error {
	return m.scheduler.write(ctx, m.id, func(tx *store.Tx) error {
		tx.Books(m.id).Outbox.MarkPublished(seq)
		return nil
	})
}

// committed is called one at a time, in the order of the commits.
func (m *Market) committed(outcome exchange.Outcome) {
	// A round must not close before all of its jobs have been started.
	defer m.rounds.join()()
	m.observe(outcome)
	leases := m.scheduler.leases
	if leases != nil {
		leases.review.raise()
	}
	for _, id := range outcome.Cleared {
		m.jobs.keep(id, nil)
		m.scheduler.runner.Forget(m.Config().Name, id)
		m.signalConversation(id, false)
	}
	for _, id := range outcome.Deleted {
		m.scheduler.runner.Forget(m.Config().Name, id)
	}
	for id, c := range outcome.Latest() {
		if leases == nil && !m.scheduler.options.Passive {
			m.dispatch(c)
		}
		m.timers.ringBy(m.Exchange().AlarmFor(c.Timers()))
		if c.Yielded() {
			m.Files.stale.addWithin(yieldedFileLag, id)
		} else {
			m.Files.stale.add(c.Finished, id)
		}
		m.signalConversation(id, c.Busy())
	}
	m.timers.ringBy(outcome.Alarm)
	m.signalMail(outcome.Posted)
	if len(outcome.Posted) > 0 {
		m.changes.Raise(string(Outgoing))
	}
	m.SignalDeliveries(outcome.Webhooks...)
	m.changes.Raise(string(AnyChange))
}
