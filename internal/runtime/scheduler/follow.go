package scheduler

import (
	"context"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/timing"
)

// shareWork starts what a server needs beside others on one database.
func (s *Scheduler) shareWork() {
	s.workers.start(s.leases.run)
	s.workers.start(func() {
		s.store.Listen(s.background, func(agoraID string) {
			if s.peers != nil && (agoraID == reloadNews || agoraID == "") {
				s.peers.news.raise()
			}
			for id, m := range s.Markets() {
				if id == agoraID || agoraID == "" {
					m.follower.news.raise()
				}
			}
		})
	})
	s.workers.start(func() {
		for timing.Sleep(s.background, s.beat()) {
			_ = s.store.SetClock(s.background) // the last setting will do
		}
	})
}

// follower acts on what other servers commit, as Market.committed does on this one's.
type follower struct {
	market *Market
	// news is raised when another server has committed, and through is the last change that was read.
	news    wakeUp
	through int64
	// lastOutgoing is the end of the outbox when the news was last read, or when the agora was opened.
	lastOutgoing int64
	// webhooks holds their marks when the news was last read.
	webhooks map[string]store.WebhookMark
}

func (f *follower) run() {
	m, s := f.market, f.market.scheduler
	ctx := labelled(s.background, m.id+"/follow")
	s.repeat(ctx, f.news, func() {
		if err := f.readNews(ctx); err != nil && ctx.Err() == nil {
			m.Log.Error("following the other servers failed and will be tried again", "error", err)
		}
		s.leases.review.raise()
		m.changes.Raise(string(Outgoing))
		m.changes.Raise(string(AnyChange))
	})
}

func (f *follower) readNews(ctx context.Context) error {
	m := f.market
	var changes []store.Change
	var alarm time.Time
	var addressees []string
	var lastOutgoing int64
	var webhooks map[string]store.WebhookMark
	// Not through Market.Read, since this is also the last read of a server that is closing.
	err := m.scheduler.store.Read(ctx, func(tx *store.Tx) error {
		t := m.look(tx)
		books := tx.Books(m.id)
		changes, alarm = books.Changes.After(f.through), t.Clock.NextAlarm()
		if lastOutgoing = books.LastOutgoing; lastOutgoing > f.lastOutgoing {
			addressees = books.Outbox.Addressees(f.lastOutgoing)
		}
		if len(t.Config.Webhooks) > 0 {
			webhooks = tx.WebhookMarks(m.id)
		}
		t.Roster.Load()
		return nil
	})
	if err != nil {
		return err
	}
	m.timers.ringBy(alarm)
	m.signalMail(addressees)
	for key, mark := range webhooks {
		if mark != f.webhooks[key] {
			m.SignalDeliveries(key)
		}
	}
	f.lastOutgoing, f.webhooks = lastOutgoing, webhooks
	for _, change := range changes {
		id := agora.ID(change.Agent)
		f.through = change.Seq
		if change.Gone {
			m.scheduler.runner.Forget(m.Config().Name, id)
		}
		m.Files.stale.add(change.Ended, id)
		m.signalConversation(id, false)
	}
	return nil
}
