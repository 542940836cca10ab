package scheduler

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/timing"
)

const (
	// beatsPerLease is how often a lease is renewed, and the database looked at unasked, within its length.
	beatsPerLease = 4
	// mostBuiltinJobs is a server's room for jobs that ask no model.
	mostBuiltinJobs = 16
)

// leases is a server's share of the jobs in a shared database. It takes no more
// for a model than it may have calls in flight, which leaves the rest to others.
type leases struct {
	scheduler *Scheduler
	// review is raised when there may be a job to take or to drop.
	review  wakeUp
	renewed time.Time

	mu      sync.Mutex
	running map[store.Job]*Job
}

func newLeases(s *Scheduler) *leases {
	return &leases{scheduler: s, review: make(wakeUp, 1), running: map[store.Job]*Job{}}
}

func (s *Scheduler) beat() time.Duration { return s.store.Lease / beatsPerLease }

func (l *leases) run() {
	s := l.scheduler
	ctx := labelled(s.background, "leases")
	s.repeat(ctx, l.review, func() {
		if err := l.reconcile(ctx); err != nil && ctx.Err() == nil {
			s.options.Logger.Error("leasing work failed and will be tried again", "error", err)
			timing.Sleep(ctx, min(retryAfter, s.beat()))
			l.review.raise()
		}
	})
}

// reconcile makes the jobs in flight those that the database says this server holds, and claims more.
func (l *leases) reconcile(ctx context.Context) error {
	s := l.scheduler
	// Noted before the read, so that a job which ends meanwhile is not taken for one that is lost.
	l.mu.Lock()
	running := maps.Clone(l.running)
	l.mu.Unlock()
	var held []store.Job
	var queues []store.Queue
	var leasesEnd int64
	err := s.read(ctx, func(tx *store.Tx) error {
		held, queues, leasesEnd = tx.HeldJobs(), tx.Queues(), tx.LeasesEnd()
		return nil
	})
	if err != nil {
		return err
	}
	for lease, j := range running {
		if slices.Contains(held, lease) {
			j.leaseEnd.Store(leasesEnd)
			continue
		}
		// A job that is gone before its lease has ended was dropped, and so can never be claimed.
		if j.unrivalledAt(s.store.Now()) {
			j.leaseEnd.Store(math.MaxInt64)
		}
		j.cancel()
	}
	claimed, err := l.renewAndClaim(ctx, held, queues)
	if err != nil {
		return err
	}
	for _, lease := range slices.Concat(held, claimed) {
		if running[lease] == nil {
			if err := l.start(ctx, lease); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *leases) renewAndClaim(
	ctx context.Context, held []store.Job, queues []store.Queue,
) (claimed []store.Job, err error) {
	s := l.scheduler
	if len(held) == 0 {
		l.renewed = time.Now()
	}
	queues = slices.DeleteFunc(queues, func(q store.Queue) bool {
		return s.Markets()[q.Agora] == nil || l.room(q.Model, held) <= 0
	})
	renew := time.Since(l.renewed) >= s.beat()
	if !renew && len(queues) == 0 {
		return nil, nil
	}
	began := time.Now()
	err = s.write(ctx, store.Unordered, func(tx *store.Tx) error {
		// Renewing first keeps a server from claiming its own overdue jobs anew.
		tx.RenewJobs()
		for _, q := range queues {
			claimed = append(claimed, tx.ClaimJobs(q, max(l.room(q.Model, slices.Concat(held, claimed)), 0))...)
		}
		return nil
	})
	if err == nil {
		l.renewed = began
	}
	return claimed, err
}

func (l *leases) room(modelName string, held []store.Job) int {
	room := cmp.Or(l.scheduler.runner.Capacity(strings.TrimSuffix(modelName, exchange.SellerQueue)), mostBuiltinJobs)
	for _, j := range held {
		if j.Model == modelName {
			room--
		}
	}
	return room
}

// start does nothing for a job that has passed to another server, or is no longer wanted.
func (l *leases) start(ctx context.Context, lease store.Job) error {
	m := l.scheduler.Markets()[lease.Agora]
	j := &Job{Market: m, lease: &lease}
	err := m.aroundDamage(ctx, func() error {
		return l.scheduler.read(ctx, func(tx *store.Tx) error {
			if tx.HasLease(lease) {
				j.Buyer = tx.Books(m.id).Conversations.Get(lease.Agent)
				j.leaseEnd.Store(tx.LeasesEnd())
			}
			return nil
		})
	})
	if err != nil || j.Buyer == nil {
		return err
	}
	wanted := exchange.JobsOf(j.Buyer)
	i := slices.IndexFunc(wanted, func(w exchange.Job) bool { return w.ID == lease.ID })
	if i < 0 {
		return nil
	}
	j.Job = wanted[i]
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running[lease] = j
	j.start(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, lease)
		l.review.raise()
	})
	return nil
}

// release lets other servers go on with this one's jobs at once.
func (l *leases) release() {
	s := l.scheduler
	// If this fails, the leases run out.
	_ = s.store.Write(labelled(context.Background(), "leases"), store.Unordered, func(tx *store.Tx) error {
		tx.ReleaseJobs()
		tx.Retire()
		tx.Notify("")
		return nil
	})
}
