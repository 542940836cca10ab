//go:build unix

package main

import (
	"flag"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/agora/agora/engine"
)

var (
	kills    = flag.Int("kills", 8, "how often TestKillsLoseNothing kills a server that is at work")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of the moments at which it does")
)

func TestKillsLoseNothing(t *testing.T) {
	const (
		buyers = 200
		// A buyer makes about eight plans, so there is work left at the last kill.
		plansBeforeTheEnd = 5 * buyers
	)
	c, random := newCrowd(t, buyers), rand.New(rand.NewPCG(*killSeed, 0))
	w, duringStart := c.newWitness(), 0
	for kill := range *kills {
		began := time.Now()
		s := c.serve("only")
		startUp := time.Since(began)
		wait := w.watch(s, c.buyers()[w.begun.Load():]...)
		if kill == *kills/4 {
			// From here on all compete, and nobody is asked to go on again.
			s.await("all to begin", func() bool { return w.begun.Load() == buyers })
		}
		// The kill comes before, while or after the server stores these replies.
		onePlan := c.timeOnePlan(s)
		c.model.answer(1 + random.IntN(min(1 + 2*plansBeforeTheEnd / *kills, buyers)))
		s.await("more work", func() bool { return len(c.model.calls()) > 0 })
		time.Sleep(time.Duration(random.Int64N(int64(2 * onePlan))))
		s.kill()
		wait()
		if kill%4 == 3 {
			recovering := launch(t, c.serveCommand("only"))
			time.Sleep(time.Duration(random.Int64N(int64(startUp))))
			recovering.kill()
			duringStart++
		}
		c.model.awaitNoCalls()
	}

	s := c.serve("only")
	before := s.summaries()
	c.model.hurry()
	c.awaitEnd(s)
	c.checkBooks(s)
	w.checkNothingLost(s)
	stored := plansIn(s.summaries())
	lost := c.model.answered.Load() - stored
	t.Logf("%d kills at work and %d at start-up; %d of %d plans were stored before the last, "+
		"and %d replies were cut off and asked for again; %d sellers and %d of %d receipts were acknowledged between kills",
		*kills, duringStart, plansIn(before), stored, lost, len(w.guests), len(w.receipts), len(s.receipts()))
	// A few kills leave this to chance.
	if *kills >= 50 && (lost <= 0 || len(w.receipts) < len(s.receipts())/4) {
		t.Error("no kill came between a reply and its commit, or little was bought between kills")
	}
	s.stop()
	c.audit()
}

// timeOnePlan answers a call, and returns how long the server takes to store the plan.
func (c *crowd) timeOnePlan(s *server) time.Duration {
	c.t.Helper()
	s.await("a call", func() bool { return len(c.model.calls()) > 0 })
	call := c.model.calls()[0]
	steps := func() any { return s.call(200, "GET "+fair+"/conversations/"+call.buyer)["steps"] }
	before, began := steps(), time.Now()
	for call.reply <- ""; steps() == before; time.Sleep(time.Millisecond) {
		if time.Since(began) > patience {
			c.t.Fatalf("the plan of %s is not stored", call.buyer)
		}
	}
	return time.Since(began)
}

func plansIn(summaries []engine.Summary) (plans int64) {
	for _, summary := range summaries {
		plans += int64(summary.Steps)
	}
	return plans
}

func TestTerminationDrainsAndLeavesTheFilesCurrent(t *testing.T) {
	c := newCrowd(t, 20)
	s := c.serve("only")
	waiter := make(chan int, 1)
	go func() {
		status, _, _ := s.send(runRequest("b000") + "?wait=true")
		waiter <- status
	}()
	s.await("the waiting call", func() bool { return len(s.summaries()) == 1 })
	c.runAll(s)
	// No buyer ends on so few plans, so no file is written at once.
	c.model.answer(3)
	s.await("the plans", func() bool { return plansIn(s.summaries()) == 3 })
	s.signal(syscall.SIGTERM)
	s.awaitExit(exitDone, "Stopping.")
	equal(t, "the answer to the call that was waiting", <-waiter, 503)
	files := c.onDisk()
	c.audit()

	c.model.awaitNoCalls()
	s = c.serve("only")
	c.checkFiles(s, files)
	c.model.hurry()
	c.awaitEnd(s)
	c.checkBooks(s)
}

func (b *background) signal(signal syscall.Signal) {
	b.t.Helper()
	if err := b.cmd.Process.Signal(signal); err != nil {
		b.t.Fatal(err)
	}
}
