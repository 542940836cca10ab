package engine

import (
	"time"

	"github.com/agora/agora/agora"
)

// Timers says when a conversation needs a Tick. A zero time is never.
type Timers struct {
	// Wake is in market time.
	Wake time.Time
	// Pulls says that a simulated clock should be moved on for this conversation.
	Pulls bool
	// ReplyBy is in real time: for a remote seller's answer, or a person's approval.
	ReplyBy time.Time
}

// Timers returns the conversation's timers. Of one that is paused or has yielded, only the holds expire.
func (c *Conversation) Timers() Timers {
	if !c.live() || c.Yielded() {
		return Timers{ReplyBy: c.holdsExpireAt()}
	}
	if c.Computing != nil {
		return Timers{ReplyBy: agora.Earliest(c.replyBy(), c.holdsExpireAt())}
	}
	// A remote buyer that is not in a WAIT is thinking, however long that takes.
	thinks := c.Remote && !c.sleeping() && !c.isLeaving() && (!c.awaitsGoods() || c.limitReached() == "")
	own, asleep := c.wakeAt(), c.Drive != "" && !c.Holding() && !thinks
	return Timers{
		Wake: agora.Earliest(own, c.deadlineAt()), Pulls: asleep && (!own.IsZero() || c.awaitsGoods()),
		ReplyBy: agora.Earliest(c.replyBy(), c.holdsExpireAt()),
	}
}

func (c *Conversation) replyBy() (at time.Time) {
	for a := range c.awaited {
		at = agora.Earliest(at, a.ReplyBy)
	}
	return at
}

// wakeAt returns when a WAIT or the state's timeout will move the conversation.
func (c *Conversation) wakeAt() time.Time {
	at := c.TimeoutAt
	if c.Round != nil && !c.awaiting() {
		at = agora.Earliest(at, c.Round.Until)
	}
	if at.IsZero() {
		return at
	}
	return agora.Earliest(at, c.deadlineAt())
}

// deadlineAt returns when the deadline ends the mission. An agent that has work
// to do may still use the very moment of its deadline.
func (c *Conversation) deadlineAt() time.Time {
	deadline := c.Mandate.Deadline
	switch {
	case deadline.IsZero() || c.Ending.isLimit():
		return time.Time{}
	case c.Due && c.Round == nil || c.Round != nil && !c.sleeping():
		return deadline.Add(time.Millisecond)
	}
	return deadline
}

func (s *step) pastDeadline() bool {
	return !s.Mandate.Deadline.IsZero() && s.Now.After(s.Mandate.Deadline)
}

// runTimer runs the earliest timer that is due, and reports whether there was one.
func (s *step) runTimer() bool {
	roundEnd, deadline := s.roundEnd(), s.deadlineAt()
	first := agora.Earliest(roundEnd, s.TimeoutAt, deadline)
	switch {
	case first.IsZero() || first.After(s.Now):
		return false
	case first.Equal(roundEnd) && !s.pastDeadline():
		s.finishRound()
	case first.Equal(s.TimeoutAt):
		s.try(s.timeOut)
	default:
		s.end(EndedByDeadline)
	}
	return true
}

func (s *step) roundEnd() time.Time {
	switch {
	case s.Round == nil || !s.Round.Sent || s.Round.ForGoods:
		return time.Time{}
	case s.Round.Leaving:
	case s.awaiting() || s.Holding() && !s.sleeping():
		return time.Time{}
	case s.sleeping() && s.limitReached() == "":
		return s.Round.Until
	}
	return s.Now
}

func (s *step) finishRound() {
	round := s.Round
	if s.mustAwaitGoods() || s.mustAwaitAuctions() {
		round.ForGoods, round.Until = true, time.Time{}
		return
	}
	s.Round = nil
	// The count bounds what a model costs, and a remote buyer pays for its own.
	s.Fruitless++
	if round.Fruitful || s.Remote {
		s.Fruitless = 0
	}
	switch {
	case round.Leaving:
		s.end(EndedByLeave)
	case s.Holding():
		s.Round = &Round{Sent: true} // only the WAIT is over
	case s.limitReached() != "":
		s.end(s.limitReached())
	default:
		s.Firing = Replied
	}
}

func (s *step) timeOut() error {
	s.TimeoutAt, s.TimeoutHeld = time.Time{}, s.defersTimeout()
	if s.TimeoutHeld {
		return nil
	}
	s.Timeouts++
	switch {
	case s.Timeouts <= maxTimeouts:
		return s.interrupt(s.flow.states[s.State].OnTimeout)
	case !s.Ending.isLimit():
		s.end(EndedByStall)
	}
	return nil
}
