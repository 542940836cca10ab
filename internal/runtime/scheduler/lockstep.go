package scheduler

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// lockstep holds back the jobs' writes until no job is at work, and then commits
// them together in a seeded order. So every job of a round sees the same market.
type lockstep struct {
	market *Market

	mu      sync.Mutex
	working int
	parked  []*parkedWrite
}

type parkedWrite struct {
	rank   string
	change txChange
	done   chan error
}

// join keeps the round open until leave is called. A nil lockstep has no rounds.
func (l *lockstep) join() (leave func()) {
	if l == nil {
		return func() {}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.working++
	return l.leave
}

func (l *lockstep) leave() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.working--
	switch stepper := l.market.stepper; {
	case l.working > 0:
	case stepper != nil && l.market.scheduler.background.Err() == nil:
		stepper.idle.raise()
	case len(l.parked) > 0:
		go l.applyThroughGate(l.unpark())
	}
}

// unpark returns the parked writes, whose jobs are at work again from here on. The caller holds the lock.
func (l *lockstep) unpark() []*parkedWrite {
	round := l.parked
	l.parked, l.working = nil, l.working+len(round)
	return round
}

func (l *lockstep) commit(ctx context.Context, job *Job, change txChange) error {
	write := &parkedWrite{rank: l.rank(job), done: make(chan error, 1),
		change: func(tx *store.Tx, t *exchange.Turn) error {
			if ctx.Err() != nil {
				return nil
			}
			return change(tx, t)
		}}
	l.mu.Lock()
	l.parked = append(l.parked, write)
	l.mu.Unlock()
	l.leave()
	err := <-write.done
	l.market.stepper.awaitWork()
	if err != nil {
		return err
	}
	return ctx.Err()
}

// rank draws a job's place in its round. In arrival order, a quick seller is quick for everyone.
func (l *lockstep) rank(job *Job) string {
	market := l.market.Exchange()
	var delay string
	if job.Asked != nil && market.Config.Rules.ArrivalOrder {
		delay = fmt.Sprintf("%016x%s", market.Order.Delay(job.Asked.Seller), agora.ID(job.Asked.Seller))
	}
	return fmt.Sprintf("%s\x00%x", delay, sha256.Sum256(fmt.Append(nil, market.Seed, "/", job.Name())))
}

func (l *lockstep) apply(round []*parkedWrite) {
	slices.SortFunc(round, func(a, b *parkedWrite) int { return strings.Compare(a.rank, b.rank) })
	ctx := l.market.scheduler.background
	errs := make([]error, len(round))
	together := l.market.writeTx(ctx, func(tx *store.Tx, t *exchange.Turn) error {
		for _, write := range round {
			if err := write.change(tx, t); err != nil {
				return err
			}
		}
		// Closing makes jobs skip their writes, and half of a round would change the run.
		return ctx.Err()
	})
	// One write's error must not become that of the others.
	for i := 0; together != nil && i < len(round); i++ {
		errs[i] = l.market.writeTx(ctx, round[i].change)
	}
	for i, write := range round {
		write.done <- errs[i]
	}
}
