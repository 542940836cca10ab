package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/spell"
)

// Step applies an event to a conversation that follows this flow, and changes it
// in place. After an error the conversation must be discarded. A finished
// conversation changes only with its orders.
func (f *Flow) Step(c *Conversation, at Moment, event Event) (Effects, error) {
	if c.Finished {
		if fire, ok := event.(Fire); ok {
			return Effects{}, f.checkTrigger(fire.Trigger)
		}
		if changed, ok := event.(OrderChanged); ok {
			return changed.noteLater(c), nil
		}
		return Effects{}, nil
	}
	s := &step{Conversation: c, Moment: at, flow: f}
	c.dropExpiredOffers(at.Now)
	steps, timedOut := c.Usage.Steps, c.Timeouts > 0
	if err := event.apply(s); err != nil {
		return Effects{}, err
	}
	if evaluated, ok := event.(Evaluated); ok && c.Usage.Steps > steps {
		s.notePlan(evaluated.Plan, timedOut)
	}
	for s.live() && s.Send == nil {
		if !s.advance() {
			s.rest()
			break
		}
	}
	if s.Finished {
		s.voidHolds()
		s.voidBids()
		s.Offers, s.Restocks, s.Heard, s.Workings, s.Kernels = nil, nil, nil, agent.Workings{}, nil
		s.Passed, s.OrderNews = nil, nil
	}
	return s.Effects, nil
}

type step struct {
	*Conversation
	Moment
	Effects
	flow *Flow
	work expr.Budget // shared by all expressions of the step
}

func (s *step) record(entry Entry) { s.Effects.Entries = append(s.Effects.Entries, entry) }

// advance does the next thing that needs no event, and reports whether there was one.
func (s *step) advance() bool {
	switch {
	case s.State == "":
		s.try(s.enterInitial)
	case s.Firing == Ended && len(s.Holds) > 0:
		s.voidHolds()
	case s.Firing != "" && s.Computing == nil:
		s.try(s.fireOwn)
	case s.Yielded():
		return false
	case s.Round != nil && !s.Round.Sent && !s.pastDeadline():
		s.sendNext()
	case s.replyOverdue():
		s.giveUpOnReplies()
	case s.Computing != nil:
		return false
	case len(s.OrderTriggers) > 0:
		s.try(s.fireOrderTrigger)
	case s.Due && s.Round == nil && s.limitReached() != "":
		s.end(s.limitReached())
	default:
		return s.runTimer()
	}
	return true
}

// rest decides what a conversation that cannot go on by itself is waiting for.
func (s *step) rest() {
	s.Reason = ""
	timed := !s.wakeAt().IsZero()
	switch {
	case s.Unconfirmed():
		s.Reason, s.Drive = s.unconfirmedReason(), ""
		return
	case s.Due && s.Round == nil || s.awaiting() || s.Computing != nil || s.Yielded():
		return
	case s.Holding():
		s.Reason, timed = "waiting for the approval "+s.Holds[0].ApprovalID, false
	case s.awaitsGoods():
		s.Reason, timed = "waiting for "+s.awaitedName(), true
	case s.Remote && !s.sleeping() && !s.Ending.isLimit():
		return
	case timed:
		s.Reason = "waiting until " + s.wakeAt().In(s.Rules.Zone).Format("Monday 2006-01-02 15:04:05")
	case len(s.flow.Triggers(s.State)) > 0:
		s.Reason = "waiting for the trigger " + strings.Join(s.flow.Triggers(s.State), " or ")
	default:
		s.pause(s.stuckReason(), false)
	}
	// Only a simulated clock can be moved on for a caller who is waiting.
	if s.Drive == OnePlan && (!timed || !s.Rules.Simulated()) {
		s.Drive = ""
	}
}

func (s *step) stuckReason() string {
	if s.Ignored != "" {
		return fmt.Sprintf("no transition takes the trigger %q in the state %q, so the conversation can never move",
			s.Ignored, s.State)
	}
	return fmt.Sprintf("nothing is evaluated in the state %q and no timeout or trigger leaves it, "+
		"so the conversation can never move", s.State)
}

func (s *step) pause(reason string, transient bool) {
	s.Pause, s.Faulted, s.Drive = reason, transient, ""
	s.Attempt++
}

func (Tick) apply(*step) error { return nil }

const missedDeadline = "the deadline passed during a pause, so clear the conversation to begin again; the pause: "

func (call Call) apply(s *step) error {
	// Going on now would count a provider's error as a failed mission.
	if s.Faulted && s.pastDeadline() {
		if !s.MissedDeadline {
			s.Pause, s.MissedDeadline = missedDeadline+s.Pause, true
		}
		return nil
	}
	if s.Pause != "" {
		s.Pause, s.Faulted, s.MissedDeadline, s.Unusable = "", false, false, 0
	}
	if s.Drive != ToTheEnd {
		s.Drive = call.Drive
	}
	return nil
}

func (p Pause) apply(s *step) error {
	if s.Pause == "" {
		s.pause(p.Reason, p.Fault)
	}
	return nil
}

func (fire Fire) apply(s *step) error {
	if err := s.flow.checkTrigger(fire.Trigger); err != nil {
		return err
	}
	if len(s.Waiting) >= maxWaiting {
		return agora.Errorf(agora.CodeConflict,
			"the conversation waits for a computation, with the limit of %d callbacks and triggers behind it", maxWaiting)
	}
	if err := s.interrupt([]Callback{{Trigger: fire.Trigger}}); err != nil {
		return agora.Errorf(agora.CodeInvalid, "%v", err)
	}
	return nil
}

func (f *Flow) checkTrigger(trigger string) error {
	known := f.Triggers(AnyState)
	switch {
	case isEngineTrigger(trigger):
		return agora.Errorf(agora.CodeNotAllowed, "only the engine fires the trigger %q", trigger)
	case !slices.Contains(known, trigger):
		return agora.Errorf(agora.CodeUnknownTrigger, "the conversation's flow has no trigger %q%s",
			trigger, spell.Hint(trigger, known))
	}
	return nil
}
