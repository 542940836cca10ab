package scheduler

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/timing"
)

const (
	// reloadNews is notified in place of an agora's id, which cannot have a slash.
	reloadNews = "/reload"
	// reloadPatience is how long a reload waits for another server that is alive, and reloadPoll how often it looks.
	reloadPatience = time.Minute
	reloadPoll     = 50 * time.Millisecond
)

// Peers is this server's place among those that share a database. Each keeps a row alive. A reload is a
// number that one of them raises there; every server that sees it reloads, and stores its report in its row.
type Peers struct {
	// Name tells people which server this is.
	Name string
	// Joined is the last reload before this server started.
	Joined int64

	scheduler *Scheduler
	news      wakeUp
}

// Join returns nil unless the database is shared. It comes before Start. From then on asked is
// called with the number of the last reload, at least whenever that has grown.
func (s *Scheduler) Join(ctx context.Context, asked func(ctx context.Context, reload int64)) (*Peers, error) {
	if s.leases == nil || s.options.Passive {
		return nil, nil
	}
	host, _ := os.Hostname() // the rest of the name will do
	p := &Peers{Name: fmt.Sprintf("%s, process %d", host, os.Getpid()), scheduler: s, news: make(wakeUp, 1)}
	err := s.write(ctx, store.Unordered, func(tx *store.Tx) error {
		p.Joined = tx.LastReload()
		tx.KeepAlive(p.Name)
		tx.ForgetDeadServers()
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.peers = p
	s.workers.start(p.keepAlive)
	s.workers.start(func() { p.watch(asked) })
	return p, nil
}

// keepAlive has a goroutine of its own, since a reload may take longer than a lease.
func (p *Peers) keepAlive() {
	s := p.scheduler
	ctx := labelled(s.background, "peers/alive")
	for timing.Sleep(ctx, s.beat()) {
		s.store.Woken(ctx)
		// Other work reports a database that is down.
		_ = s.write(ctx, store.Unordered, func(tx *store.Tx) error {
			tx.KeepAlive(p.Name)
			return nil
		})
	}
}

func (p *Peers) watch(asked func(context.Context, int64)) {
	s := p.scheduler
	ctx := labelled(s.background, "peers/watch")
	s.repeat(ctx, p.news, func() {
		var last int64
		err := s.read(ctx, func(tx *store.Tx) error {
			last = tx.LastReload()
			return nil
		})
		if err == nil {
			asked(ctx, last)
		}
	})
}

// Ask has all other servers reload, and returns that reload's number.
func (p *Peers) Ask(ctx context.Context) (reload int64, err error) {
	err = p.scheduler.write(ctx, store.Unordered, func(tx *store.Tx) error {
		tx.KeepAlive(p.Name)
		reload = tx.AskForReload()
		tx.Notify(reloadNews)
		return nil
	})
	return reload, err
}

// Report stores what has come of a reload here.
func (p *Peers) Report(ctx context.Context, reload int64, report string) error {
	return p.scheduler.write(ctx, store.Unordered, func(tx *store.Tx) error {
		tx.ReportReload(reload, report)
		return nil
	})
}

// Await returns the other servers once each has made a reload or died, or after reloadPatience.
func (p *Peers) Await(ctx context.Context, reload int64) (others []store.Server, err error) {
	for deadline := time.Now().Add(reloadPatience); ; {
		err = p.scheduler.read(ctx, func(tx *store.Tx) error {
			others = tx.OtherServers()
			return nil
		})
		behind := slices.ContainsFunc(others, func(s store.Server) bool { return s.Done < reload })
		if err != nil || !behind || time.Now().After(deadline) {
			return others, err
		}
		if !timing.Sleep(ctx, reloadPoll) {
			return nil, ctx.Err()
		}
	}
}
