package engine

import (
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Acted brings a remote buyer's message, which is a plan of one action. It joins
// a round that is still open, and ends a WAIT. The caller must have checked CanAct,
// and have resumed a plan that has yielded.
type Acted struct{ Message agora.Message }

func (a Acted) apply(s *step) error {
	if s.Round == nil {
		s.Round = &Round{}
	}
	s.beginPlan()
	s.Drive, s.Round.ForGoods = ToTheEnd, false
	s.Round.Pending = []agent.Proposal{{Message: a.Message}}
	s.Round.Sent, s.Round.Unsure, s.Round.Until = false, false, time.Time{}
	return nil
}

// CanAct says why a remote buyer's message cannot be taken now, or returns nil.
func (c *Conversation) CanAct() error {
	switch {
	case c.Finished:
		reason := c.Reason
		if c.Remote && c.Mandate.ScoreOnly {
			reason = c.endingReport(c.Ending) // the whole reason names the goals
		}
		return agora.Errorf(agora.CodeFinished, "your conversation has finished in the state %s: %s", c.State, reason)
	case c.Pause != "":
		return agora.Errorf(agora.CodePaused, "your conversation is paused: %s", c.Pause)
	case c.isLeaving():
		return agora.Errorf(agora.CodeFinished, "you have left, and your mission ends once your bids are decided")
	case c.Ending.isLimit():
		return agora.Errorf(agora.CodeFinished, "your mission has ended: %s", c.endingReport(c.Ending))
	case c.limitReached() != "":
		return agora.Errorf(agora.CodeFinished, "your mission is ending: %s", c.endingReport(c.limitReached()))
	}
	return nil
}

// Request is a remote buyer's message that has not had its last reply. The
// engine only keeps it for the caller.
type Request struct {
	// ID is the market's id for the message, and OwnID the buyer's.
	ID     string       `json:"id"`
	OwnID  string       `json:"ownId"`
	Action agora.Action `json:"action"`
	// Gathers says that the replies are collected in Replies, to be sent together.
	Gathers bool            `json:"gathers,omitempty"`
	Replies []agora.Message `json:"replies,omitempty"`
}

// Outstanding reports whether a request, which is the last one or not, has a reply to come.
func (c *Conversation) Outstanding(r Request, last bool) bool {
	if r.Action == agora.ActionWait {
		return last && c.sleeping()
	}
	if slices.ContainsFunc(c.Holds, func(h Hold) bool { return h.Buy == r.ID }) {
		return true
	}
	if c.Round == nil {
		return false
	}
	if y := c.Round.Yield; y != nil && y.Question != nil && y.Question.ID == r.ID {
		return true
	}
	for a := range c.awaited {
		if a.Question.ID == r.ID {
			return true
		}
	}
	return false
}
