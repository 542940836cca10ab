package store

import (
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// EventType says what an event is about.
type EventType string

// The types of event.
const (
	EventMessage      EventType = "message"
	EventReceipt      EventType = "receipt"
	EventEvaluation   EventType = "evaluation"
	EventTool         EventType = "tool"
	EventTransition   EventType = "transition"
	EventConversation EventType = "conversation"
	EventApproval     EventType = "approval"
	EventCleared      EventType = "cleared"
	EventDamaged      EventType = "damaged"
	EventAgent        EventType = "agent"
	EventClock        EventType = "clock"
	EventReset        EventType = "reset"
)

// Event is one item of an agora's feed.
type Event struct {
	// ID counts up from 1 within an agora.
	ID   int64     `json:"id"`
	Type EventType `json:"type"`
	// Now is market time.
	Now time.Time `json:"now"`
	// Agent is the one whose conversation or listing the event belongs to.
	Agent      string          `json:"agent,omitempty"`
	Message    *agora.Message  `json:"message,omitempty"`
	Deferred   bool            `json:"deferred,omitempty"`
	Transition *engine.Move    `json:"transition,omitempty"`
	Evaluation *EvaluationNote `json:"evaluation,omitempty"`
	// Tool is a use of a tool, without what it displayed.
	Tool     *agent.ToolUse  `json:"tool,omitempty"`
	Summary  *engine.Summary `json:"summary,omitempty"`
	Approval *agora.Approval `json:"approval,omitempty"`
	// Change says what became of an agent: put, deleted, registered, left, online or offline.
	Change string `json:"change,omitempty"`
}

// EvaluationNote is an evaluation step without its prompt and reply.
type EvaluationNote struct {
	Model          string `json:"model"`
	Purpose        string `json:"purpose,omitempty"`
	PromptTokens   int    `json:"prompttokens"`
	ResponseTokens int    `json:"responsetokens"`
	Problem        string `json:"problem,omitempty"`
}

// Events are the agora's feed.
type Events struct{ table }

// Add gives an event its id and stores it.
func (t Events) Add(e Event, wall time.Time) {
	t.books.LastEvent++
	e.ID = t.books.LastEvent
	t.Exec(`INSERT INTO events (agora, seq, body, at) VALUES ($1, $2, $3, $4)`, t.agora, e.ID, t.Encode(e), Micros(wall))
}

// After returns a Batch of up to limit events after the one with an id.
func (t Events) After(after int64, limit int) []Event {
	return Batch[Event](t.Tx, limit, `SELECT body FROM events WHERE agora = $1 AND seq > $2 ORDER BY seq`, t.agora, after)
}
