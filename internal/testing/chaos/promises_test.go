package chaos

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing/synctest"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

func (w *world) openStore(s *server) *store.Store {
	opened, err := store.OpenAsGuest(store.WithTestbed(context.Background(), w.testbed()), store.Place{Workspace: s.dir})
	if err != nil {
		w.failf("%v", err)
	}
	return opened
}

// look reads the database past the servers.
func (w *world) look(read func(*store.Books)) {
	if w.market.observer == nil {
		w.market.observer = w.openStore(w.servers[0])
	}
	err := w.market.observer.Read(context.Background(), func(tx *store.Tx) error {
		read(tx.Books(fair))
		return nil
	})
	if err != nil {
		w.failf("%v", err)
	}
}

func (w *world) conversations() (all []*engine.Conversation) {
	w.look(func(b *store.Books) { all = b.Conversations.List("", 100) })
	return slices.DeleteFunc(all, func(c *engine.Conversation) bool { return c.Role != agent.Buyer })
}

func (w *world) describe() (text string) {
	for _, c := range w.conversations() {
		text += fmt.Sprintf("%s is %s in %s, driven %q: %s\n", c.Agent, c.Status(), c.State, c.Drive, c.Summary().Reason)
	}
	return text + fmt.Sprint("Requests: ", w.clients.waitingFor)
}

// calm checks that all work ends: first what was asked for in the storm, with nobody
// asking again, and then everything.
func (w *world) calm() {
	w.note("the faults stop")
	if len(w.servers) > 1 {
		// The others must do without it: its leases, its timers and its messages.
		w.servers[0].away = true
		w.servers[0].crash()
	}
	w.runUntil("every request is answered and every run has come to its end", func() bool {
		return len(w.clients.waitingFor) == 0 && !slices.ContainsFunc(w.conversations(), func(c *engine.Conversation) bool {
			return c.Busy() || len(c.Holds) > 0 || w.clients.runs[c.Agent] == c.Mission && !c.Finished && c.Pause == ""
		})
	})
	for _, c := range w.conversations() {
		sent := w.network.sentBy[c.Agent]
		if c.Agent == "Stepper" {
			sent = w.clients.plans
		}
		if c.Usage.Steps > sent && (c.Remote || c.Agent == "Stepper") {
			w.failf("%s has made %d plans for %d requests", c.Agent, c.Usage.Steps, sent)
		}
	}
	w.servers[0].away = false
	for _, who := range append(hosted, "rita") {
		w.clients.onConversation("run", who, (*executor.Executor).Start)
	}
	if len(w.servers) > 1 && w.chance(30) {
		w.checkSlowModel()
	}
	w.runUntil("every run is accepted", func() bool { return len(w.clients.waitingFor) == 0 })
	w.network.send("rita", `"action": "LEAVE"`)
	if w.market.escrow != nil {
		w.network.send(remy, `"action": "LEAVE"`)
	}
	w.runUntil("every conversation has finished and every letter is out", func() bool {
		return w.isQuiet() && !slices.ContainsFunc(w.conversations(), func(c *engine.Conversation) bool {
			stuck := strings.HasPrefix(c.Pause, "the deadline passed during a pause") ||
				c.Pause != "" && w.clients.deleted[c.Agent]
			return !c.Finished && !stuck
		})
	})
	if w.auctions != nil {
		w.auctions.silent = true
		w.awaitAuctions()
	}
	if w.market.escrow != nil {
		w.awaitOrders()
	}
	if w.market.escrow != nil && !w.market.simulated && len(w.servers) == 1 {
		w.checkLoneOrder()
	}
	for _, s := range w.servers {
		s.stop()
		for w.settle(); s.life != nil; w.settle() {
			w.gate.release(w, w.gate.waiting()[0])
		}
	}
}

// isQuiet reports whether every message is out and every request answered.
func (w *world) isQuiet() bool {
	var messages int64
	w.look(func(b *store.Books) { messages = b.Outbox.Count() })
	return messages == 0 && len(w.clients.waitingFor) == 0
}

// checkStale is for a write of a job that another server has taken since. Call its result afterwards.
func (w *world) checkStale(t *ticket) func() {
	lastEvent := func() (id int64) {
		w.look(func(b *store.Books) { id = b.LastEvent })
		return id
	}
	w.counts["stale write"]++
	before := lastEvent()
	return func() {
		synctest.Wait()
		if lastEvent() != before {
			w.failf("%s has committed work that %s has taken over", t.label, w.askedLast[t.work].name)
		}
	}
}

// checkSlowModel has one call outlast a lease, which its server must keep.
func (w *world) checkSlowModel() {
	for w.progress() || w.stirs() {
		waiting := w.gate.waiting()
		if i := slices.IndexFunc(waiting, func(t *ticket) bool { return t.seen }); i >= 0 {
			slow := waiting[i]
			slow.slow = true
			w.counts["slow model"]++
			for range 6 {
				w.pass(lease / 4)
				w.rest()
			}
			slow.slow = false
			if w.askedLast[slow.work] != slow.life {
				w.failf("%s was taken from a server that is alive", slow.label)
			}
			return
		}
	}
}

// audit holds at any moment. Once the servers have stopped, no file may be behind.
func (w *world) audit(s *server, stopped bool) {
	opened := w.openStore(s)
	defer opened.Close()
	report, err := audit.Run(context.Background(), opened)
	if err != nil || len(report.Violations) > 0 {
		w.failf("the audit of %s: %v %v", s.name, report.Violations, err)
	}
	if stopped && report.Agoras[0].FilesBehind > 0 {
		w.failf("%s has stopped with %d files behind", s.name, report.Agoras[0].FilesBehind)
	}
}

// checkBooks compares what is stored with what the world knows by itself.
func (w *world) checkBooks() {
	for _, s := range w.servers {
		w.audit(s, true)
	}
	w.look(func(b *store.Books) {
		receipts := ledger.Of(b).Receipts.After(0, 1000)
		events := allEvents(b)
		w.checkTrade(b, receipts, events)
		w.checkNothingLost(b, receipts)
		w.checkOrders(b, receipts, events)
		if w.auctions != nil {
			w.checkAuctions(b, receipts)
		}
		for i, event := range events {
			if event.ID != int64(i+1) {
				w.failf("the event %d is missing", i+1)
			}
			if m := event.Message; m != nil && m.Action == agora.ActionError {
				w.counts["refusal "+string(m.Code)]++
			}
			if m := event.Message; m != nil && m.Receipt != nil && len(m.OfferIDs) > 1 {
				w.counts["basket"]++
				for _, id := range m.OfferIDs {
					if !slices.ContainsFunc(receipts, func(r agora.Receipt) bool { return r.OfferID == id }) {
						w.failf("the basket %v was bought without %s", m.OfferIDs, id)
					}
				}
			}
		}
		feed, _ := json.Marshal(events)
		w.note("the events are %x", sha256.Sum256(feed))
		w.counts["receipt"] += len(receipts)
		w.counts["reload"] += w.clients.reloads
		w.counts["hold"] += int(b.LastApproval)
	})
	for _, c := range w.conversations() {
		w.counts[c.State]++
		if c.Summary().Reason == "" {
			w.failf("%s has stopped without a reason", c.Agent)
		}
	}
}

func allEvents(b *store.Books) (events []store.Event) {
	for {
		batch := b.Events.After(int64(len(events)), 1e6)
		if len(batch) == 0 {
			return events
		}
		events = append(events, batch...)
	}
}

func (w *world) checkNothingLost(b *store.Books, receipts []agora.Receipt) {
	told := w.clients
	for who, summary := range told.summaries {
		c := b.Conversations.Get(agora.ID(who))
		gone := c == nil || c.Mission != summary.Mission
		if gone && !told.cleared[who] || !gone && c.Revision < summary.Revision {
			w.failf("the revision %d of %s was acknowledged and is lost", summary.Revision, who)
		}
	}
	for _, receipt := range told.receipts {
		if !slices.ContainsFunc(receipts, func(r agora.Receipt) bool {
			return r.ID == receipt.ID && r.OfferID == receipt.OfferID
		}) {
			w.failf("the receipt %s was acknowledged and is lost", receipt.ID)
		}
	}
	for _, approval := range told.decided {
		row, _ := process.In(b).Get(process.Key{Kind: process.KindApproval, ID: approval.ID})
		if stored := approvalIn(row); stored.Status != approval.Status {
			w.failf("the approval %s was acknowledged as %s and is %s", approval.ID, approval.Status, stored.Status)
		}
	}
	if stored := len(b.Agents.All()); stored < len(told.guests) {
		w.failf("%d agents were acknowledged and %d are stored", len(told.guests), stored)
	}
	for _, p := range w.network.stored {
		if _, found := b.Inbox.Get(p.from, p.id); !found {
			w.failf("the message %s was acknowledged and is lost", p.payload)
		}
	}
}
