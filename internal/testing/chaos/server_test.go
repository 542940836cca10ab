package chaos

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing/synctest"
	"time"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/timing"
	"github.com/agora/agora/llm"
)

// lease is odd, so that its beats fall on no other timer.
const lease = 8*time.Second + 52*time.Microsecond

// server is a workspace, and the executor that has it now, if any.
type server struct {
	w     *world
	name  string
	dir   string
	lives int
	// away keeps it from being started again.
	away bool
	life *life
}

// life is a server from its start to its end.
type life struct {
	server *server
	name   string
	ctx    context.Context
	alive  context.Context
	die    context.CancelFunc
	// executor is nil until it is open, and again once it is being closed.
	executor     *executor.Executor
	close        func() error
	afterCommit  error
	stalledUntil time.Time
	publishing   bool
}

func (w *world) newServer(n int) *server {
	s := &server{w: w, name: fmt.Sprint("s", n+1), dir: filepath.Join(w.dir, fmt.Sprint("server", n+1))}
	w.market.write(w, s.dir)
	return s
}

// testbed is how a store of this world is opened.
func (w *world) testbed() *store.Testbed {
	bed := &store.Testbed{
		BeforeWrite: func(context.Context) error { return nil }, BeforeRead: func() error { return nil },
		AfterCommit: func() error { return nil },
		Skew:        func() time.Duration { return time.Duration(w.skew.Load()) },
		Woken:       stagger,
	}
	if len(w.servers) > 1 {
		bed.SharedWorkspace = w.dir
	}
	return bed
}

// stagger keeps the order of background work from being left to chance. On the fake clock even
// the shortest sleep lets whoever woke it finish first, and following comes before the leasing that it sets off.
func stagger(ctx context.Context) {
	pause := time.Nanosecond
	switch work, _ := pprof.Label(ctx, "work"); work {
	case fair + "/follow":
		pause = 70 * time.Microsecond
	case "leases":
		pause = 250 * time.Microsecond
	}
	timing.Sleep(ctx, pause)
}

// choices are what could happen next at a server, besides what waits at the gate.
func (s *server) choices() (choices []func()) {
	switch l := s.life; {
	case l == nil && s.away:
		return nil
	case l == nil:
		return []func(){s.start}
	case l.executor == nil:
		return nil
	case !l.publishing:
		choices = append(choices, func() { s.w.network.publish(s.w, l) })
	}
	if s.w.network.hasWaiting() {
		choices = append(choices, func() { s.w.network.deliver(s.w, s.life, s.w.IntN(len(s.w.network.waiting))) })
	}
	if len(s.w.clients.unanswered) > 0 {
		choices = append(choices, func() { s.w.clients.retry(s.w, s.life, s.w.IntN(len(s.w.clients.unanswered))) })
	}
	return choices
}

func (s *server) start() {
	s.lives++
	w, l := s.w, &life{server: s, name: fmt.Sprint(s.name, ".", s.lives)}
	l.alive, l.die = context.WithCancel(context.Background())
	bed := w.testbed()
	bed.AfterCommit = func() error { return l.afterCommit }
	bed.BeforeWrite = func(ctx context.Context) error {
		_, err := w.gate.wait(ctx, l, nil)
		return err
	}
	bed.BeforeRead = func() error {
		if l.alive.Err() != nil {
			return errInjected
		}
		return nil
	}
	l.ctx, s.life = store.WithTestbed(context.Background(), bed), l
	options := executor.Options{
		Lease: lease, Retention: -1,
		Logger: slog.New(slog.NewTextHandler(faultLog{w}, &slog.HandlerOptions{Level: slog.LevelWarn})),
		Intercept: func(
			ctx context.Context, call executor.ModelCall, _ func(context.Context) (llm.Result, error),
		) (llm.Result, error) {
			return w.gate.wait(ctx, l, &call)
		},
	}
	call(w, l, "open", func(ctx context.Context) (*executor.Executor, error) { return executor.Open(ctx, s.dir, options) },
		func(e *executor.Executor, err error) {
			if err == nil {
				l.executor, l.close = e, e.Close
			} else if s.life == l {
				s.life = nil
			}
		})
}

// kill leaves the executor able to neither read nor write, and then clears it away.
func (l *life) kill() {
	l.die()
	l.executor = nil
	if l.close != nil {
		_ = l.close()
	}
	synctest.Wait()
	l.server.life = nil
}

func (s *server) crash() {
	if s.life != nil {
		s.w.inject("crash", s.life.name)
		s.life.kill()
	}
}

// endAfterWrite kills a server that has just committed, before it has heard so.
func (s *server) endAfterWrite() {
	synctest.Wait()
	s.life.kill()
}

// stop is an orderly shutdown.
func (s *server) stop() {
	l := s.life
	if l == nil || l.executor == nil {
		return
	}
	l.executor = nil
	call(s.w, l, "close", func(context.Context) (any, error) { return nil, l.close() }, func(any, error) {
		if s.life == l {
			s.life = nil
		}
	})
}

func (s *server) stall() {
	if s.life != nil {
		s.life.stalledUntil = time.Now().Add(pick(s.w, lease/2, 2*lease))
		s.w.inject("stall", s.life.name)
		// Leases run out only if time passes.
		s.w.pass(pick(s.w, 0, lease+time.Second))
	}
}

// alertness is how long a server may take to notice that the clock was set forward.
func (s *server) alertness() time.Duration {
	if len(s.w.servers) > 1 {
		return lease / 2
	}
	return time.Minute
}

// faultLog fails the seed for any fault that was not injected.
type faultLog struct{ w *world }

func (f faultLog) Write(line []byte) (int, error) {
	// A reload rightly reports a server that is stalled or was killed.
	missesPeer := len(f.w.servers) > 1 && strings.Contains(string(line), "has not answered in time")
	hidesFile := strings.Contains(string(line), "is ignored, because the agent was deleted")
	if !missesPeer && !hidesFile && !strings.Contains(string(line), "injected") {
		f.w.t.Errorf("a server logs %s", line)
	}
	return len(line), nil
}
