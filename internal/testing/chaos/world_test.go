package chaos

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/pprof"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agora/agora/executor"
)

// world is one seed's servers, agents and clients. Only the goroutine that drives
// it draws on the seed, and only while all others are blocked.
type world struct {
	*rand.Rand
	t      *testing.T
	dir    string
	market market
	gate   gate
	calls  calls
	skew   atomic.Int64

	servers []*server
	network network
	clients clients
	orders  orders
	// auctions is nil in a world without any.
	auctions *auctions
	stormy   bool
	// punctualFrom is when the servers have had the time to get over the last fault or jump of the clock.
	punctualFrom time.Time
	// spared are the faults that this seed goes without, so that none hides what another would show.
	spared map[string]bool
	// asked counts the model's replies by ticket, and askedLast is who last asked for a job.
	asked     map[string]int
	askedLast map[string]*life

	trace  []string
	counts map[string]int
}

func newWorld(t *testing.T, seed uint64, dir string, withAuctions bool) *world {
	w := &world{
		Rand: rand.New(rand.NewPCG(seed, 0)), t: t, dir: dir, counts: map[string]int{}, network: newNetwork(),
		clients: newClients(),
	}
	w.orders = newOrders()
	w.spared, w.asked, w.askedLast = map[string]bool{}, map[string]int{}, map[string]*life{}
	for _, fault := range []string{
		"crash", "stop", "stall", "clock jump", "refused write", "lost acknowledgement", "model fault",
	} {
		w.spared[fault] = w.chance(35)
	}
	w.market = w.newMarket()
	if withAuctions {
		w.addAuctions()
	}
	for n := range []int{1, 1, 2, 3}[w.IntN(4)] {
		w.servers = append(w.servers, w.newServer(n))
	}
	return w
}

func (w *world) note(format string, args ...any) {
	w.trace = append(w.trace, fmt.Sprintf(format, args...))
}

func (w *world) inject(fault string, detail ...any) {
	w.counts[fault]++
	w.note("! %s %v", fault, detail)
}

func (w *world) failf(format string, args ...any) {
	w.t.Helper()
	shown := 15
	if *showTrace {
		shown = len(w.trace)
	}
	w.t.Fatalf("%s\nThe trace ends:\n%s",
		fmt.Sprintf(format, args...), strings.Join(w.trace[max(len(w.trace)-shown, 0):], "\n"))
}

func (w *world) chance(percent int) bool { return w.IntN(100) < percent }

func (w *world) may(fault string) bool { return w.stormy && !w.spared[fault] }

func pick[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

// settle lets every goroutine run until it is blocked, and takes the calls that have returned.
func (w *world) settle() {
	for more := true; more; {
		synctest.Wait()
		more = w.calls.collect()
	}
	for _, t := range w.gate.waiting() {
		// A seller may ask again within its job, so only a buyer's call tells of a new claim.
		if t.call != nil && !t.seen && t.call.Agent != "Mia" {
			t.seen, w.askedLast[t.work] = true, t.life
		}
	}
}

// pass moves time by about a length. The odd part keeps timers from falling on one instant.
func (w *world) pass(length time.Duration) {
	time.Sleep(length + time.Millisecond + time.Duration(w.IntN(1e6)))
	w.settle()
}

// storm has everything go wrong for a while.
func (w *world) storm() {
	w.network.open(w)
	if w.market.escrow != nil {
		w.orders.open(w)
	}
	if w.auctions != nil {
		w.auctions.begin(w)
	}
	w.stormy = true
	for _, who := range hosted[:1+w.IntN(3)] {
		w.clients.onConversation("run", who, (*executor.Executor).Start)
	}
	for range 100 + w.IntN(200) {
		s := pick(w, w.servers...)
		switch n := w.IntN(200); {
		case n >= 105 && n < 120 && w.auctions != nil:
			w.auctions.stir(w)
		case n < 120:
			if !w.progress() || w.chance(25) {
				w.pass(0)
			}
		case n >= 140 && n < 155 && w.market.escrow != nil:
			w.orders.stir(w)
		case n < 150:
			w.clients.act(w)
		case n < 165:
			w.network.misbehave(w)
		case n < 188:
			w.pass(pick(w, 0, 0, 300*time.Millisecond, 3*time.Second))
		case n < 189:
			w.audit(w.servers[0], false)
		case n < 192 && w.may("crash"):
			s.crash()
		case n == 192 && w.may("stop"):
			s.stop()
		case n > 192 && n < 198 && w.may("stall"):
			s.stall()
		case n >= 198 && w.may("clock jump"):
			jump := pick(w, -time.Hour, -3*time.Second, 3*time.Second, 10*time.Second, time.Minute, 40*time.Minute)
			w.jump(jump)
			w.inject("clock jump", jump)
		}
		w.settle()
	}
	w.stormy = false
	w.allowFor(lease)
}

// now is real time, as the servers see it.
func (w *world) now() time.Time { return time.Now().Add(time.Duration(w.skew.Load())) }

func (w *world) jump(length time.Duration) {
	w.skew.Add(int64(length))
	w.allowFor(w.servers[0].alertness())
}

func (w *world) allowFor(delay time.Duration) {
	if until := time.Now().Add(delay); until.After(w.punctualFrom) {
		w.punctualFrom = until
	}
}

// progress does one of the things that are waiting to happen, and reports whether there was one.
func (w *world) progress() bool {
	var choices []func()
	for _, s := range w.servers {
		choices = append(choices, s.choices()...)
	}
	for _, ticket := range w.gate.waiting() {
		if !ticket.slow && (!w.stormy || !time.Now().Before(ticket.life.stalledUntil)) {
			choices = append(choices, func() { w.gate.release(w, ticket) })
		}
	}
	if len(choices) > 0 {
		pick(w, choices...)()
		w.settle()
	}
	return len(choices) > 0
}

// runUntil goes on without faults. If nothing is to be done it lets time pass: long
// enough for leases and replies at first, and then by leaps.
func (w *world) runUntil(what string, done func() bool) {
	for round := range 200 {
		w.rest()
		w.checkPunctual()
		if done() {
			return
		}
		if round < 10 {
			w.pass(3 * time.Second)
			continue
		}
		w.jump(30 * time.Minute)
		w.pass(w.servers[0].alertness())
	}
	w.failf("the faults have stopped, and yet not %s:\n%s", what, w.describe())
}

func (w *world) rest() {
	for steps := 0; w.progress() || w.stirs(); steps++ {
		if steps > 5000 {
			w.failf("the servers never come to rest")
		}
	}
}

// stirs lets a moment pass, and reports whether that has brought anything to the gate.
func (w *world) stirs() bool {
	w.pass(0)
	return slices.ContainsFunc(w.gate.waiting(), func(t *ticket) bool { return !t.slow })
}

// end lets no goroutine outlive the seed, whatever has failed.
func (w *world) end() {
	for _, s := range w.servers {
		if s.life != nil {
			s.life.kill()
		}
	}
	synctest.Wait()
	if w.market.observer != nil {
		_ = w.market.observer.Close()
	}
}

// labelled names a call for the gate.
func labelled(ctx context.Context, name string) context.Context {
	return pprof.WithLabels(ctx, pprof.Labels("work", name))
}
