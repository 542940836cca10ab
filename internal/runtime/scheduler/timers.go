package scheduler

import (
	"sync/atomic"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// retryAfter is the pause before work that the database refused is taken up again.
const retryAfter = time.Second

const (
	longestAlarm = time.Minute
	// backlogPause is how soon a timer that has had to wait for queued replies is looked at again.
	backlogPause = 20 * time.Millisecond
)

// timers runs an agora's stored timers. At the start, and after the database has
// failed, it also takes up the work that is stored but that nobody is doing.
type timers struct {
	market *Market
	alarm  *alarm
	// lost says that something may have been committed and not acted on.
	lost atomic.Bool
}

// ringBy takes a time by the database's clock. A long wait is cut short, since
// that clock may be set forward meanwhile.
func (ts *timers) ringBy(at time.Time) {
	if !at.IsZero() {
		wait := min(ts.market.scheduler.store.Until(at), longestAlarm)
		ts.alarm.setNoLaterThan(time.Now().Add(wait))
	}
}

// recoverSoon has all stored work looked at again.
func (ts *timers) recoverSoon(after time.Duration) {
	ts.lost.Store(true)
	ts.alarm.setNoLaterThan(time.Now().Add(after))
}

func (ts *timers) run() {
	m := ts.market
	ctx := labelled(m.scheduler.background, m.id+"/timers")
	for ts.alarm.wait(ctx) {
		m.scheduler.store.Woken(ctx)
		ts.alarm.reset()
		lost := ts.lost.Swap(false)
		err := Writer{m, "/timers"}.writeTx(ctx, func(tx *store.Tx, t *exchange.Turn) error {
			if lost {
				ts.recover(tx, t)
			}
			err := t.Clock.RunTimers()
			next := t.Clock.NextAlarm()
			if !t.Backlog.IsZero() && !next.Before(t.Backlog) && !next.After(t.Wall) {
				next = t.Wall.Add(backlogPause)
			}
			t.Alarm = agora.Earliest(t.Alarm, next)
			return err
		})
		if err != nil && (lost || ctx.Err() == nil) {
			ts.recoverSoon(retryAfter)
		}
		if err != nil && ctx.Err() == nil {
			m.Log.Error("running timers failed and will be tried again", "error", err)
		}
	}
}

// recover treats every busy conversation as just changed, which starts its jobs unless they are running.
func (ts *timers) recover(tx *store.Tx, t *exchange.Turn) {
	m := ts.market
	if m.Shared() {
		tx.OnCommit(m.follower.news.raise)
		return
	}
	conversations := tx.Books(m.id).Conversations
	everyone := conversations.Agents()
	t.Changed = conversations.Busy()
	tx.OnCommit(func() {
		m.Files.stale.add(true, everyone...)
		m.changes.RaiseAll()
	})
}
