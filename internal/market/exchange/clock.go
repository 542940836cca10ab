package exchange

import (
	"fmt"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// Clock runs the timers of conversations and processes, and moves simulated time.
type Clock struct{ *Turn }

// RunTimers steps what has a timer that is due. Processes come first, since conversations wait for them.
// Once the turn has done its share of work, it sets the alarm for the rest.
func (t Clock) RunTimers() error {
	if err := t.Conversations.StartMore(); err != nil {
		return err
	}
	if err := t.processes.runTimers(); err != nil {
		return err
	}
	for _, id := range t.due() {
		if t.work.exhausted() {
			break
		}
		if c := t.books.Conversations.Get(id); c != nil {
			if err := Blame(c, func() error { return t.tick(c) }); err != nil {
				return err
			}
		}
	}
	if t.work.exhausted() {
		t.Alarm = agora.Earliest(t.Alarm, t.Wall)
	}
	return nil
}

// due returns more agents with a timer than the turn can see to. A replyTimeout waits for the replies that are queued.
func (t Clock) due() []string {
	heardThrough := t.Wall
	if !t.Backlog.IsZero() {
		heardThrough = agora.Earliest(t.Wall, t.Backlog.Add(-time.Microsecond))
	}
	return t.books.Schedule.Due(t.Now, heardThrough, t.work.timers())
}

func (t Clock) tick(c *engine.Conversation) error {
	for _, hold := range c.Holds {
		// Its process would have ended it by now, and without one its timer would ring for ever.
		if !t.Wall.Before(hold.Expires) {
			return fmt.Errorf("it waits for the approval %s, which is not pending", hold.ApprovalID)
		}
	}
	return t.Conversations.Step(c, engine.Tick{})
}

// NextAlarm returns the real time at which RunTimers is next needed, or the zero time.
func (t Clock) NextAlarm() time.Time { return t.AlarmFor(t.nextTimers()) }

func (t Clock) nextTimers() engine.Timers {
	wake, due := t.processes.table.NextTimers()
	schedule := t.books.Schedule
	return engine.Timers{
		Wake: agora.Earliest(wake, schedule.NextWake()), ReplyBy: agora.Earliest(due, schedule.NextReplyBy()),
	}
}

// AlarmFor returns the real time at which timers need RunTimers, or the zero time.
func (m *Market) AlarmFor(timers engine.Timers) time.Time {
	if m.Config.Rules.Simulated() || timers.Wake.IsZero() {
		return timers.ReplyBy
	}
	// Market time counts whole milliseconds.
	return agora.Earliest(timers.Wake.Add(time.Millisecond), timers.ReplyBy)
}

// advance moves a simulated clock from timer to timer for as long as someone
// who was asked to go on sleeps, nobody has work due, and no purchase waits for a person or a remote agent.
func (t Clock) advance() error {
	if !t.Rules.Simulated() || t.Conversations.Starting() || len(t.Changed) > 0 && t.Changed[len(t.Changed)-1].Busy() {
		return nil
	}
	for t.shouldAdvance() && !t.books.Schedule.AnyBusy() && (!t.HoldClockOnFault || !t.books.Schedule.AnyFaulted()) {
		if t.Conversations.anyToMove() || t.Approvals.AnyPending() || t.awaitsRemoteAgent() {
			return nil
		}
		if next := t.nextTimers().Wake; next.After(t.Now) {
			t.books.Clock, t.Now = next, next.In(t.Rules.Zone)
			t.announceTo(store.AllOwners, store.Event{Type: store.EventClock})
		}
		steps, events := len(t.Changed)+t.processSteps, t.books.LastEvent
		err := t.RunTimers()
		if err != nil || len(t.Changed)+t.processSteps == steps && t.books.LastEvent == events {
			return err
		}
	}
	return nil
}

func (t Clock) awaitsRemoteAgent() bool { return t.Orders.blockClock() || t.Auctions.blockClock() }

// shouldAdvance reports whether a sleeper or the end of a period waits for a simulated clock.
func (t Clock) shouldAdvance() bool { return t.books.Schedule.AnySleeping() || t.Periods.awaitEnd() }

// AtRest reports whether nothing more will happen unless someone asks.
func (t Clock) AtRest() bool {
	if t.Conversations.Starting() || t.books.Schedule.AnyBusy() {
		return false
	}
	if t.Rules.Simulated() {
		wake, held := t.nextTimers().Wake, t.awaitsRemoteAgent() && (t.books.Schedule.AnySleeping() || t.Periods.remain())
		return !held && (wake.IsZero() || wake.After(t.Now))
	}
	return !t.books.Schedule.AnySleeping() && !t.Periods.remain()
}

// CheckReset refuses to reset an agora that runs in real time.
func (m *Market) CheckReset() error {
	if !m.Config.Rules.Simulated() {
		return agora.Errorf(agora.CodeConflict,
			"the agora %s runs in real time, and only one with a simulated clock can be reset", m.Config.Name)
	}
	return nil
}

// Reset puts conversations, ledger, stock and clock back to the start. The agents stay.
func (t Clock) Reset() {
	for _, id := range t.books.Conversations.Agents() {
		if c := t.books.Conversations.Get(id); c != nil {
			t.remoteBuyers.dismiss(c)
		}
		t.Cleared = append(t.Cleared, id)
	}
	t.books.Reset()
	t.period = periodMemo{}
	t.Now = t.Rules.Start.In(t.Rules.Zone)
	t.announceTo(store.AllOwners, store.Event{Type: store.EventReset})
}
