// Package scheduler commits an agora's turns, and then sets off what follows from them: jobs, timers
// and conversation files.
//
// Nothing acts on a change before it is on disk, and all that is still to do is stored with the
// conversations. So after a crash, or a commit whose answer was lost, the scheduler only has to read
// that again. It starts jobs in one of three ways:
//
//   - Local: the server has the database to itself, and starts each job as its turn commits.
//   - Leased: servers share the database. Jobs are rows, and each server leases as many as it has room for.
//   - Lockstep: as local, but the jobs' writes are held back and committed in rounds, in a seeded order.
//     With remote agents, a Stepper says when.
//
// What a job does is up to the Runner.
package scheduler

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"runtime/pprof"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/keyed"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/metrics"
	"github.com/agora/agora/internal/store"
)

// ErrClosed is the refusal of a scheduler that is shutting down.
var ErrClosed = agora.Errorf(agora.CodeUnavailable, "the server is shutting down")

// Runner does the jobs.
type Runner interface {
	// Run does a job and commits its result through it. After an error the job is tried again.
	Run(context.Context, *Job) error
	// Capacity returns how many calls a model may have in flight, or 0 for what is no model.
	Capacity(model string) int
	// Forget drops what is kept for an agent whose conversation is gone. It must be quick.
	Forget(agoraName, agentID string)
}

// Options are those of executor.Options that decide when things happen.
type Options struct {
	Lockstep, Passive bool
	Retention         time.Duration
	Metrics           *metrics.Metrics
	Logger            *slog.Logger
}

// Scheduler runs the agoras of one store. It is safe for concurrent use once it has been started.
type Scheduler struct {
	options Options
	store   *store.Store
	runner  Runner
	// markets is replaced whole when an agora is added.
	markets atomic.Pointer[map[string]*Market]
	started bool
	leases  *leases // nil unless the database is shared
	peers   *Peers  // nil unless it has joined others
	keys    keyed.Mutex
	// configured is raised when an agora is opened or reconfigured.
	configured keyed.Signal

	background context.Context
	stop       context.CancelFunc
	workers    workers
	// tasks reaches the helpers that are idle.
	tasks chan func()
}

// New returns a scheduler with no agoras. Its background work has the values of ctx, and does not end with it.
func New(ctx context.Context, s *store.Store, runner Runner, options Options) *Scheduler {
	scheduler := &Scheduler{options: options, store: s, runner: runner, tasks: make(chan func())}
	scheduler.markets.Store(&map[string]*Market{})
	scheduler.background, scheduler.stop = context.WithCancel(context.WithoutCancel(ctx))
	if s.Shared() {
		scheduler.leases = newLeases(scheduler)
	}
	scheduler.tellObserver(ctx)
	return scheduler
}

// Markets returns the agoras that are served, by id. The caller must not change the map.
func (s *Scheduler) Markets() map[string]*Market { return *s.markets.Load() }

func (s *Scheduler) sortedMarkets() []*Market {
	return slices.SortedFunc(maps.Values(s.Markets()), func(a, b *Market) int { return strings.Compare(a.id, b.id) })
}

// Start takes up the work that is stored. An agora that is opened afterwards starts at once.
func (s *Scheduler) Start() {
	s.started = true
	for _, m := range s.Markets() {
		m.start()
	}
	if s.options.Passive {
		return
	}
	s.workers.start(s.keepPruned)
	if s.leases != nil {
		s.shareWork()
	}
}

// Stop ends all work and waits for it. A job that is cut off is done again after the next start.
func (s *Scheduler) Stop() {
	s.stop()
	s.workers.wait()
}

// Flush gives up this server's leases and brings every conversation file up to date. It follows Stop.
func (s *Scheduler) Flush() error {
	if s.leases != nil {
		s.leases.release()
	}
	var errs []error
	for _, m := range s.sortedMarkets() {
		errs = append(errs, m.Files.flush())
	}
	return errors.Join(errs...)
}

// Do runs a caller's work that Stop must end and wait for.
func (s *Scheduler) Do(ctx context.Context, work func(context.Context) error) error {
	if !s.workers.enter() {
		return ErrClosed
	}
	defer s.workers.leave()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.background, cancel)()
	err := work(ctx)
	if err != nil && s.background.Err() != nil {
		return ErrClosed
	}
	return err
}

// Ready returns nil if the database takes writes.
func (s *Scheduler) Ready(ctx context.Context) error {
	if !s.workers.enter() {
		return ErrClosed
	}
	defer s.workers.leave()
	err := s.store.Ready(ctx)
	for _, m := range s.Markets() {
		// Another server may have fixed the currency since this one started.
		if err == nil && m.Shared() {
			err = m.Read(ctx, (*exchange.Turn).CheckCurrency)
		}
	}
	return err
}

func (s *Scheduler) write(ctx context.Context, lane string, write func(*store.Tx) error) error {
	return s.writeFor(ctx, store.Share{Lane: lane}, write)
}

func (s *Scheduler) writeFor(ctx context.Context, share store.Share, write func(*store.Tx) error) error {
	if !s.workers.enter() {
		return ErrClosed
	}
	defer s.workers.leave()
	err := s.store.WriteFor(ctx, share, write)
	if errors.Is(err, store.ErrFailed) {
		s.options.Metrics.DatabaseFailures.Inc()
	}
	return err
}

func (s *Scheduler) read(ctx context.Context, read func(*store.Tx) error) error {
	if !s.workers.enter() {
		return ErrClosed
	}
	defer s.workers.leave()
	return s.store.Read(ctx, read)
}

// labelled names background work in profiles.
func labelled(ctx context.Context, work string) context.Context {
	return pprof.WithLabels(ctx, pprof.Labels("work", work))
}
