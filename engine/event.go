package engine

import (
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// Moment is the agora and the time in which a step takes place.
type Moment struct {
	Rules agora.Rules
	// Now is market time, and Wall real time.
	Now, Wall time.Time
	// Backlog is the real time at which the oldest reply arrived that has yet to be heard, or zero if there is none.
	Backlog time.Time
}

// isOverdue reports whether a reply that was due by a real time can no longer come in time.
func (at Moment) isOverdue(replyBy time.Time) bool {
	mayBeQueued := !at.Backlog.IsZero() && !at.Backlog.After(replyBy)
	return !replyBy.IsZero() && !at.Wall.Before(replyBy) && !mayBeQueued
}

// Event is something that happens to a conversation.
type Event interface{ apply(*step) error }

// Effects is what the caller has to do after a step.
type Effects struct {
	// Entries are to be stored with the conversation, in one transaction.
	Entries []Entry
	// Send is to be handed to the market. Within the same transaction, the next
	// event must be Routed.
	Send *agent.Proposal
	// Void names the approvals whose holds, and the auctions whose bids, are to be released.
	Void []string
}

// Call asks for one more plan, or for all of them, and ends a pause.
type Call struct{ Drive Drive }

// Pause stops the conversation until the next Call.
type Pause struct {
	Reason string
	// Fault says that the cause may pass, such as a provider that is down.
	Fault bool
}

// Fire fires a trigger from outside.
type Fire struct{ Trigger string }

// Tick says that time has passed.
type Tick struct{}

// Evaluated brings the result of the evaluation that was wanted at an attempt.
// A stale one is dropped.
type Evaluated struct {
	Attempt int64
	// Evaluation is nil if no model was asked. If it has a Problem, the model is asked again.
	Evaluation *Evaluation
	// LastChance says that after this Problem the model is asked once more at most.
	LastChance bool
	// Mandate, if set, completes the conversation's. Otherwise ToolCalls
	// are made if there are any, and else Plan is run.
	Mandate   *agent.Mandate
	ToolCalls []agent.ToolCall
	Plan      agent.Plan
	// Fault says why there is no result. It pauses the conversation.
	Fault error
}

// Routed is the market's report on Effects.Send.
type Routed struct {
	// Message is what was sent, as the market stamped it.
	Message agora.Message
	// Replies came at once. An ERROR among them means that it was refused.
	Replies []agora.Message
	Awaited []Awaited
	// Hold is set for a BUY that waits for a person.
	Hold *Hold
	// Standing is set for a BID that has not traded at once.
	Standing *agora.Offer
	// Yield, if set, stops the plan after this action, until a Resumed comes.
	Yield *Yield
}

// Heard brings a later message of a seller or the market, as the market stamped it.
type Heard struct{ Message agora.Message }

// Decided brings the market's messages on one held purchase: a refusal, or a receipt for each offer.
// They are heard together, so that the flow never sees a part of a basket.
type Decided struct{ Messages []agora.Message }
