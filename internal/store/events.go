package store

import (
	"errors"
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
	EventOrder        EventType = "order"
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
	Order    *agora.Order    `json:"order,omitempty"`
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

// eventBody is an event as it is stored. The long lists of a summary begin on its conversation's pages.
type eventBody struct {
	Event
	ReceiptPages []pageRun `json:"receiptPages,omitempty"`
	OfferPages   []pageRun `json:"offerPages,omitempty"`
}

// Add gives an event its id and stores it.
func (t Events) Add(e Event, wall time.Time) { t.add(eventBody{Event: e}, wall) }

func (t Events) add(e eventBody, wall time.Time) {
	t.books.LastEvent++
	e.ID = t.books.LastEvent
	t.Exec(`INSERT INTO events (agora, seq, body, at) VALUES ($1, $2, $3, $4)`, t.agora, e.ID, t.Encode(e), Micros(wall))
}

// After returns a Batch of up to limit events after the one with an id. Their pages have a batch's bytes of their own.
func (t Events) After(after int64, limit int) (events []Event) {
	bytes := 0
	const query = `SELECT body FROM events WHERE agora = $1 AND seq > $2 ORDER BY seq`
	for _, e := range Batch[eventBody](t.Tx, limit, query, t.agora, after) {
		bytes += t.complete(e)
		events = append(events, e.Event)
		if bytes >= batchBytes {
			break
		}
	}
	return events
}

// complete reads the pages of an event's summary, and returns their size. If one is damaged, the
// summary goes without its lists, so that the feed goes on.
func (t Events) complete(e eventBody) (bytes int) {
	s := e.Summary
	if s == nil || len(e.ReceiptPages)+len(e.OfferPages) == 0 {
		return 0
	}
	receipts := pagedList{mission: s.Mission, name: receiptsList, index: pageIndex{Runs: e.ReceiptPages}}
	offers := pagedList{mission: s.Mission, name: offersList, index: pageIndex{Runs: e.OfferPages}}
	s.Receipts = readPages(t.books.Pages, &receipts, s.Receipts)
	s.Offers = readPages(t.books.Pages, &offers, s.Offers)
	if errors.Is(t.err, errUnreadable) {
		t.err, s.Receipts, s.Offers = nil, nil, nil
	}
	return receipts.bytes() + offers.bytes()
}
