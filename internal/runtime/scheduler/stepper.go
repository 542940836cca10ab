package scheduler

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/store"
)

// Stepper drives an agora in lockstep by hand. Nothing happens there but in Work and Commit: jobs do not run,
// timers do not ring, real time stands still, and what remote agents send waits in Arrivals. So the same calls
// with the same replies of models give the same run, however long the agents took.
//
// One goroutine at a time may call Read, Work and Commit.
type Stepper struct {
	agora  string
	agents []string
	market *Market

	wall     atomic.Int64 // in Unix microseconds
	rounds   int          // steps with Writes
	arrivals chan *Input
	closed   chan struct{}
	close    func()

	// gate is closed while jobs may run. Jobs that wait for it count as at work.
	gate atomic.Pointer[chan struct{}]
	// idle is raised when no job is at work.
	idle wakeUp
}

// Input is one thing that a remote agent does, or that is done to it: one of Message, Online and Pause.
type Input struct {
	// Agent is an id.
	Agent   string
	Message []byte
	// Waits says that the sender of Message waits for its replies, as over HTTP.
	Waits  bool
	Online *bool
	// Pause is the reason for which a buyer's conversation is paused.
	Pause string

	// done is nil unless the input has come through Arrivals.
	done  chan error
	taken exchange.Taken
}

// Step is one transaction.
type Step struct {
	// At is the real time that the market sees from now on. It counts whole microseconds.
	At time.Time
	// Start sets the hosted buyers running.
	Start bool
	// EndPeriod lets a simulated clock go on to the next period.
	EndPeriod bool
	// Writes commits the writes of the jobs that have worked, with the inputs among them in a seeded order.
	Writes bool
	Inputs []*Input
}

// NewStepper returns a stepper for an agora, in which the remote agents with the given names take part.
// A simulated clock stands still while one of them is a buyer that is to move.
func NewStepper(agoraName string, agents []string, at time.Time) *Stepper {
	s := &Stepper{
		agora: agora.ID(agoraName), agents: agents,
		arrivals: make(chan *Input), closed: make(chan struct{}), idle: make(wakeUp, 1),
	}
	s.close = sync.OnceFunc(func() { close(s.closed) })
	s.wall.Store(at.UnixMicro())
	s.gate.Store(new(make(chan struct{})))
	return s
}

type stepperKey struct{}

// Drive returns a context with which a scheduler in lockstep is made that this stepper drives.
// It goes by context since the executor's options are public, and this is for the lab alone.
func (s *Stepper) Drive(ctx context.Context) context.Context {
	return context.WithValue(ctx, stepperKey{}, s)
}

// stepperFor returns nil for an agora that runs by itself.
func (s *Scheduler) stepperFor(agoraID string) *Stepper {
	stepper, _ := s.background.Value(stepperKey{}).(*Stepper)
	if stepper == nil || stepper.agora != agoraID || !s.options.Lockstep || s.leases != nil {
		return nil
	}
	return stepper
}

// movers returns the ids of the buyers among the stepper's agents. A nil stepper has none.
func (s *Stepper) movers(a *config.Agora) (ids []string) {
	for _, who := range a.Agents {
		if s != nil && who.Role == agent.Buyer && slices.Contains(s.agents, who.Name) {
			ids = append(ids, agora.ID(who.Name))
		}
	}
	return ids
}

func (s *Stepper) attach(m *Market) {
	if s == nil {
		return
	}
	s.market = m
	// The last round closes by itself, so that its jobs can end.
	context.AfterFunc(m.scheduler.background, func() { m.rounds.join()() })
}

// now returns the real time as the market's turns see it.
func (m *Market) now() time.Time {
	if m.stepper != nil {
		return m.stepper.Now()
	}
	return m.scheduler.store.Now()
}

// Now returns the time of the last step.
func (s *Stepper) Now() time.Time { return time.UnixMicro(s.wall.Load()).UTC() }

// Arrivals brings what remote agents send. Each sender waits until its input has been in a Commit.
func (s *Stepper) Arrivals() <-chan *Input { return s.arrivals }

// Close turns away all inputs that have not been committed, and those to come.
func (s *Stepper) Close() { s.close() }

func (s *Stepper) submit(ctx context.Context, in *Input) (exchange.Taken, error) {
	in.done = make(chan error, 1)
	for arrivals := s.arrivals; ; {
		select {
		case arrivals <- in:
			arrivals = nil
		case err := <-in.done:
			return in.taken, err
		case <-ctx.Done():
			return exchange.Taken{}, ctx.Err()
		case <-s.closed:
			if in.Waits {
				return exchange.Taken{}, ErrClosed
			}
			// A bridge would try again and again.
			return exchange.Taken{}, nil
		}
	}
}

// Read runs a function on a snapshot.
func (s *Stepper) Read(ctx context.Context, read func(*exchange.Turn) error) error {
	return s.market.Read(ctx, read)
}

// Jobs counts the jobs that wait for Work, and those whose writes wait for a Commit.
func (s *Stepper) Jobs() (due, written int) {
	l := s.market.rounds
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.working, len(l.parked)
}

// Work lets the jobs run, all at once, until each has ended or has a write to commit.
func (s *Stepper) Work(ctx context.Context) error {
	close(*s.gate.Load())
	defer s.gate.Store(new(make(chan struct{})))
	for {
		if due, _ := s.Jobs(); due == 0 {
			return nil
		}
		select {
		case <-s.idle:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// awaitWork holds a job back until the next Work. A nil stepper holds none.
func (s *Stepper) awaitWork() {
	if s != nil {
		select {
		case <-*s.gate.Load():
		case <-s.market.scheduler.background.Done():
		}
	}
}

// Commit takes a step, and then runs the timers that are due. After an error the run cannot go on.
func (s *Stepper) Commit(ctx context.Context, step Step) error {
	s.wall.Store(step.At.UnixMicro())
	// No rank of a job comes before the empty one, or after this.
	const last = "\xff"
	own := []*parkedWrite{turnAt(last, func(t *exchange.Turn) error { return t.Clock.RunTimers() })}
	if step.Start {
		own = append(own, turnAt("", func(t *exchange.Turn) error { return t.Conversations.StartAll() }))
	}
	if step.EndPeriod {
		own = append(own, turnAt("", func(t *exchange.Turn) error {
			t.Periods.Release()
			return nil
		}))
	}
	for _, in := range step.Inputs {
		change, err := s.changeFor(ctx, in)
		if err != nil {
			return err
		}
		lot := sha256.Sum256(fmt.Append(nil, s.market.Exchange().Seed, "/", in.Agent, "/", s.rounds))
		own = append(own, turnAt(fmt.Sprintf("\x00%x", lot), change))
	}
	round := slices.Clone(own)
	if step.Writes {
		s.market.rounds.mu.Lock()
		round = append(round, s.market.rounds.unpark()...)
		s.market.rounds.mu.Unlock()
		s.rounds++
	}
	s.market.rounds.apply(round)
	var err error
	for _, write := range own {
		err = errors.Join(err, <-write.done)
	}
	for _, in := range step.Inputs {
		if in.done != nil {
			in.done <- err
		}
	}
	return err
}

func turnAt(rank string, change func(*exchange.Turn) error) *parkedWrite {
	return &parkedWrite{
		rank: rank, done: make(chan error, 1), change: func(_ *store.Tx, t *exchange.Turn) error { return change(t) },
	}
}

func (s *Stepper) changeFor(ctx context.Context, in *Input) (change func(*exchange.Turn) error, err error) {
	switch {
	case in.Online != nil:
		return func(t *exchange.Turn) error {
			t.Presence.Set(in.Agent, *in.Online)
			return nil
		}, nil
	case in.Pause != "":
		return func(t *exchange.Turn) error { return t.Conversations.Pause(in.Agent, in.Pause) }, nil
	}
	incoming := s.market.Exchange().ReadIncoming(in.Agent, in.Message)
	incoming.Waits = in.Waits
	if incoming.NeedsTask() {
		incoming.Task, err = s.market.taskOf(ctx, in.Agent)
	}
	return func(t *exchange.Turn) (err error) {
		in.taken, err = t.Mail.Receive(incoming)
		return err
	}, err
}
