package outside

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/lab/report"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// lastMail is how long sellers may go on once the market rests, to read their last receipts.
const lastMail = 500 * time.Millisecond

var errStuck = errors.New("the market is not at rest, and has nothing to wait for")

// director decides which step comes next. It runs on one goroutine.
type director struct {
	stepper *scheduler.Stepper
	ports   *listeners
	tape    *recorder
	members []*member
	byID    map[string]*member
	exits   chan *member

	// now is the market's real time, which passes only in wait.
	now time.Time
	// started says that the buyers were started, and worked that hosted agents have worked since the last step.
	started, worked bool
	outlook
	periods periods
}

// outlook is how the market stood after the last step.
type outlook struct {
	atRest bool
	// alarm is the real time of its next timer, or zero.
	alarm        time.Time
	replyTimeout time.Duration
}

func newDirector(r Run, stepper *scheduler.Stepper, ports *listeners, tape *recorder) *director {
	d := &director{
		stepper: stepper, ports: ports, tape: tape, now: stepper.Now(),
		byID: map[string]*member{}, exits: make(chan *member, 2*len(r.Agents)),
	}
	for _, a := range r.Agents {
		m := &member{Agent: a, id: agora.ID(a.Name), token: ports.tokens[a.Name], limits: r.Limits}
		d.members, d.byID[m.id] = append(d.members, m), m
	}
	return d
}

func (d *director) direct(ctx context.Context) error {
	err := d.launch(agent.Seller)
	for ended := false; err == nil && !ended; {
		d.gather()
		for _, m := range d.members {
			m.judge()
		}
		ended, err = d.proceed(ctx)
		if err == nil {
			err = ctx.Err()
		}
	}
	if err != nil {
		return err
	}
	return d.finish(ctx)
}

func (d *director) launch(role agent.Role) (err error) {
	for _, m := range d.members {
		if m.Role != role {
			continue
		}
		m.program, err = startProgram(m.Agent, d.ports, func() { d.exits <- m })
		if err != nil {
			return fmt.Errorf("the command of %s cannot be started: %w", m.Name, err)
		}
	}
	return nil
}

// proceed does the most urgent thing that there is to do.
func (d *director) proceed(ctx context.Context) (ended bool, _ error) {
	due, written := d.stepper.Jobs()
	urgent := slices.IndexFunc(d.members, hasUrgentInput)
	awaitsAgent := slices.ContainsFunc(d.members, (*member).isAwaited)
	// The buyers wait for a seller that is gone as they would on a server: until the replyTimeout.
	awaitsReply := slices.ContainsFunc(d.members, func(m *member) bool { return m.owes })
	switch {
	case urgent >= 0:
		return false, d.commit(ctx, scheduler.Step{Inputs: []*scheduler.Input{d.members[urgent].next()}})
	case !d.alarm.IsZero() && !d.alarm.After(d.now):
		return false, d.commit(ctx, scheduler.Step{})
	case !d.started && !awaitsAgent:
		d.started = true
		return false, errors.Join(d.launch(agent.Buyer), d.commit(ctx, scheduler.Step{Start: true}))
	case due > 0 && !awaitsReply:
		d.worked = true
		return false, d.stepper.Work(ctx)
	case awaitsAgent || awaitsReply:
		return false, d.wait(ctx, d.patience())
	case written > 0 || slices.ContainsFunc(d.members, func(m *member) bool { return len(m.queue) > 0 }):
		return false, d.commit(ctx, d.round())
	case d.atRest && d.periods.mayEnd():
		d.periods.releasedAt = d.periods.now
		return false, d.commit(ctx, scheduler.Step{EndPeriod: true})
	case d.atRest:
		return true, nil
	case d.alarm.IsZero():
		return false, errStuck
	}
	return false, d.wait(ctx, d.patience())
}

// hasUrgentInput reports whether an agent's next input need not wait for a round: only a buyer's moves do.
func hasUrgentInput(m *member) bool {
	return len(m.queue) > 0 && (!m.isBuyer() || m.queue[0].Online != nil)
}

func (d *director) round() scheduler.Step {
	round := scheduler.Step{Writes: true}
	for _, m := range d.members {
		if len(m.queue) > 0 {
			round.Inputs = append(round.Inputs, m.next())
		}
	}
	return round
}

func (d *director) commit(ctx context.Context, s scheduler.Step) error {
	began := time.Now()
	s.At = d.now.Truncate(time.Microsecond)
	if err := d.tape.add(recorded(s, d.worked)); err != nil {
		return err
	}
	d.worked = false
	if err := d.stepper.Commit(ctx, s); err != nil {
		return err
	}
	err := d.stepper.Read(ctx, d.survey)
	// An agent that never stops talking is never waited for, and must come to its limit all the same.
	for _, in := range s.Inputs {
		d.byID[in.Agent].used += time.Since(began)
	}
	if err != nil {
		return err
	}
	return d.relaunch()
}

func (d *director) survey(t *exchange.Turn) error {
	d.outlook = outlook{atRest: t.Clock.AtRest(), replyTimeout: t.Rules.ReplyTimeout}
	d.periods.survey(t)
	// Each step runs the timers that are due, so only later ones count. Steps are at whole microseconds.
	if alarm := t.Clock.NextAlarm(); alarm.After(t.Wall) {
		d.alarm = alarm.Add(time.Microsecond - 1).Truncate(time.Microsecond)
	}
	var owing, delivering map[string]bool
	for _, m := range d.members {
		if m.isBuyer() {
			c := t.Conversations.Stored(m.id)
			m.standing = standing{
				toMove: t.Conversations.ToMove(m.id), over: c != nil && c.CanAct() != nil, holding: c != nil && c.Holding(),
				asleep: c != nil && c.Timers().Pulls && !t.Rules.Simulated(),
			}
			continue
		}
		if owing == nil {
			owing, delivering = t.Conversations.Owing(), t.Orders.Owing()
		}
		// To deliver nothing is a seller's choice, and no failure of its command.
		m.owes = owing[m.id] || delivering[m.id]
		m.unanswered = m.unanswered || owing[m.id] && len(m.queue) == 0
		m.registered = m.registered || t.Roster.ByID(m.id).Listing != nil
	}
	return nil
}

// patience returns the time until a timer rings or the market gives up on an agent.
func (d *director) patience() time.Duration {
	shortest := time.Duration(math.MaxInt64)
	if !d.alarm.IsZero() {
		shortest = d.alarm.Sub(d.now)
	}
	for _, m := range d.members {
		if m.isAwaited() {
			shortest = min(shortest, m.patience())
		} else if m.asleep && !m.isDone() {
			shortest = min(shortest, m.limits.Total-m.used)
		}
	}
	return shortest
}

// wait lets time pass until something comes from an agent, for so long at most.
func (d *director) wait(ctx context.Context, longest time.Duration) error {
	began, timer := time.Now(), time.NewTimer(longest)
	defer timer.Stop()
	select {
	case in := <-d.stepper.Arrivals():
		d.pass(min(time.Since(began), longest))
		d.hear(in)
	case m := <-d.exits:
		d.pass(min(time.Since(began), longest))
		m.noteExit()
	case <-timer.C:
		d.pass(longest)
	case <-ctx.Done():
		return ctx.Err()
	}
	return nil
}

func (d *director) pass(elapsed time.Duration) {
	d.now = d.now.Add(elapsed)
	for _, m := range d.members {
		if m.isAwaited() {
			m.quiet, m.used = m.quiet+elapsed, m.used+elapsed
		} else if m.asleep {
			m.used += elapsed
		}
	}
}

// gather takes what has come while the market was at work, so that nobody is judged who has been heard.
func (d *director) gather() {
	for {
		select {
		case in := <-d.stepper.Arrivals():
			d.hear(in)
		case m := <-d.exits:
			m.noteExit()
		default:
			return
		}
	}
}

func (d *director) hear(in *scheduler.Input) {
	if m := d.byID[in.Agent]; m != nil {
		m.hear(in)
	}
}

// finish gives the verdicts on those that are still there.
func (d *director) finish(ctx context.Context) error {
	isSelling := func(m *member) bool { return !m.isBuyer() && !m.isDone() && !m.exited }
	for end := d.now.Add(lastMail); d.now.Before(end) && slices.ContainsFunc(d.members, isSelling); {
		if err := d.wait(ctx, end.Sub(d.now)); err != nil {
			return err
		}
	}
	for _, m := range d.members {
		m.concludeAtEnd(d.replyTimeout)
	}
	return nil
}

// dismiss stops every command, and waits until nothing is left of them.
func (d *director) dismiss() (err error) {
	started := slices.DeleteFunc(slices.Clone(d.members), func(m *member) bool { return m.program == nil })
	for _, m := range started {
		m.program.Stop()
	}
	for _, m := range started {
		<-m.program.gone
		err = errors.Join(err, m.program.err)
	}
	return err
}

func (d *director) reports() (all []report.Agent) {
	for _, m := range d.members {
		all = append(all, m.report())
	}
	return all
}
