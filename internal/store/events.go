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
	EventAuction      EventType = "auction"
	EventPeriod       EventType = "period"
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
	Auction  *agora.Auction  `json:"auction,omitempty"`
	Period   *agora.Period   `json:"period,omitempty"`
	// Change says what became of an agent: put, deleted, registered, left, transferred, online or offline.
	Change string `json:"change,omitempty"`
}

// EvaluationNote is an evaluation step without its prompt and reply.
type EvaluationNote struct {
	Model          string `json:"model"`
	Purpose        string `json:"purpose,omitempty"`
	PromptTokens   int    `json:"prompttokens"`
	ResponseTokens int    `json:"responsetokens"`
	Problem        string `json:"problem,omitempty"`
	Warning        string `json:"warning,omitempty"`
	Error          string `json:"error,omitempty"`
}

// Events are the agora's feed.
type Events struct{ table }

// eventBody is an event as it is stored. The long lists of a summary begin on its conversation's pages.
type eventBody struct {
	Event
	ReceiptPages []pageRun `json:"receiptPages,omitempty"`
	OfferPages   []pageRun `json:"offerPages,omitempty"`
}

// AllOwners is the audience of an event that is public.
const AllOwners = "*"

// Add gives an event its id and stores it. Its audience is the owner of its agent's conversation, if there is one.
func (t Events) Add(e Event, wall time.Time) { t.add(eventBody{Event: e}, wall) }

func (t Events) add(e eventBody, wall time.Time) { t.insert(e, wall, t.audienceOf(e.Agent)) }

func (t Events) audienceOf(name string) (owner string) {
	if !t.knownEmpty("ownerships") {
		t.One([]any{&owner}, `SELECT o.owner FROM ownerships o WHERE o.agora = $1 AND o.agent = $2 AND NOT EXISTS
			(SELECT 1 FROM conversations c WHERE c.agora = $1 AND c.agent = $2 AND c.mission = o.former_mission)`,
			t.agora, agora.ID(name))
	}
	return owner
}

// AddFor is like Add with a given audience: an owner's id, AllOwners, or "" for no owner.
func (t Events) AddFor(audience string, e Event, wall time.Time) {
	t.insert(eventBody{Event: e}, wall, audience)
}

func (t Events) insert(e eventBody, wall time.Time, audience string) {
	t.books.LastEvent++
	e.ID = t.books.LastEvent
	t.deferEvent(eventLine{t.agora, audience, e.ID, wall, t.Encode(&e)})
}

// After returns a Batch of up to limit events after the one with an id. Their pages have a batch's bytes of their own.
func (t Events) After(after int64, limit int) []Event {
	return t.read(after, limit,
		`SELECT seq, body FROM events WHERE agora = $1 AND seq > $2 ORDER BY seq`, t.agora, after)
}

// For is like After, but returns only the events that an owner may see.
func (t Events) For(owner string, after int64, limit int) []Event {
	// Each half reads a short range of the index, whatever others' events lie between.
	next := func(audience string) string {
		return `SELECT seq FROM (SELECT seq FROM events WHERE agora = $1 AND audience <> ''
			AND audience = ` + audience + ` AND seq > $2 ORDER BY seq LIMIT $3) AS next`
	}
	query := `SELECT seq, body FROM events WHERE agora = $1 AND seq IN (` + next(`$4`) + ` UNION ALL ` + next(`$5`) + `)
		ORDER BY seq`
	return t.read(after, limit, query, t.agora, after, limit, owner, AllOwners)
}

func (t Events) read(after int64, limit int, query string, args ...any) (events []Event) {
	bytes := 0
	for _, e := range decodeLines[eventBody](t.Tx, t.lineBatch(after, limit, query, args...)) {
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
