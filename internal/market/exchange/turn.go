package exchange

import (
	"cmp"
	"strconv"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// Turn is the market during one transaction.
type Turn struct {
	*Market
	engine.Moment
	Outcome
	Roster *roster.Roster
	Ledger ledger.Ledger

	Conversations Conversations
	Agents        Agents
	Ownerships    Ownerships
	Presence      Presence
	Mail          Mail
	Mailboxes     Mailboxes
	Sellers       Sellers
	Approvals     Approvals
	Orders        Orders
	Reputations   Reputations
	Auctions      Auctions
	Periods       Periods
	Clock         Clock
	Views         Views
	Cells         Cells

	books         *store.Books
	work          work
	found         found
	pendingQuotes []pendingQuotes
	period        periodMemo
	processSteps  int
	recorder      recorder
	processes     processes
	remoteBuyers  remoteBuyers
	webhooks      webhooks
}

func newTurn(m *Market, books *store.Books, wall time.Time) *Turn {
	rules := m.Config.Rules
	t := &Turn{Market: m, books: books, Roster: m.roster.In(books), Ledger: ledger.Of(books)}
	t.work.unbounded = m.Lockstep
	t.Moment = engine.Moment{Rules: rules, Wall: wall, Now: wall.Truncate(time.Millisecond)}
	if rules.Simulated() {
		t.Now = cmp.Or(books.Clock, rules.Start)
	}
	t.Now = t.Now.In(rules.Zone)
	t.Conversations, t.recorder, t.Views, t.Cells = Conversations{t}, recorder{t}, Views{t}, Cells{t}
	t.Agents, t.Presence, t.Sellers = Agents{t}, Presence{t}, Sellers{t}
	t.Orders, t.Reputations = Orders{t}, Reputations{t}
	t.Ownerships, t.Auctions = Ownerships{t}, Auctions{t}
	t.Periods = Periods{t}
	t.Mail, t.Mailboxes, t.remoteBuyers = Mail{t}, Mailboxes{t}, remoteBuyers{t}
	t.Approvals, t.processes, t.Clock = Approvals{t}, processes{t, process.In(books)}, Clock{t}
	t.webhooks = webhooks{t}
	return t
}

// Outcome is what the caller has to act on once a turn is committed.
type Outcome struct {
	// Changed holds the conversations that were stored, in order. Nothing changes them afterwards.
	Changed []*engine.Conversation
	// Cleared holds the ids of agents whose conversations, if they had any, are gone.
	Cleared []string
	// Deleted holds the ids of agents that were taken off the agora.
	Deleted []string
	// Posted holds the id of its agent for each new message in the outbox, and for each last will.
	Posted []string
	// Webhooks holds the key of its webhook for each new delivery.
	Webhooks []string
	// Alarm is a real time by which Clock.RunTimers is needed, besides those of the changed conversations.
	Alarm time.Time
	// Headlines are the summaries that have changed enough for an event. Their long lists are cut short.
	Headlines []*engine.Summary
	// Steps, Sales and Refusals are for metrics.
	Steps, Sales int
	Refusals     []agora.Code
}

// Latest returns the last stored state of each changed conversation, by agent id.
func (o Outcome) Latest() map[string]*engine.Conversation {
	latest := make(map[string]*engine.Conversation, len(o.Changed))
	for _, c := range o.Changed {
		latest[agora.ID(c.Agent)] = c
	}
	return latest
}

// Open notes the currency, the flow and the owners as a server starts.
func (t *Turn) Open() error {
	t.books.Jobs.TakeOnlyIn(t.Rules.Currency.String())
	t.books.Flows.Save(t.Config.Flow)
	t.recorder.adopt()
	return t.Ownerships.followFiles(t.Roster, t.Config.Agents)
}

// Events returns up to limit events after the one with an id.
func (t *Turn) Events(after int64, limit int) []store.Event {
	return t.books.Events.After(after, limit)
}

// LastEvent returns the id of the newest event.
func (t *Turn) LastEvent() int64 { return t.books.LastEvent }

func (t *Turn) announce(event store.Event) {
	event.Now = t.Now
	t.books.Events.Add(event, t.Wall)
}

// announceTo is announce for an event that is no part of a conversation, and so must say which owners may see it.
func (t *Turn) announceTo(audience string, event store.Event) {
	event.Now = t.Now
	t.books.Events.AddFor(audience, event, t.Wall)
}

// announceAgent tells all owners what became of a seller, and a buyer's owner what became of that.
func (t *Turn) announceAgent(who *agent.Definition, change string) {
	audience := store.AllOwners
	if who.Role != agent.Seller {
		audience = t.books.Ownerships.Get(agora.ID(who.Name)).Owner
	}
	t.announceTo(audience, store.Event{Type: store.EventAgent, Agent: who.Name, Change: change})
}

// stamp gives a message its id, its sender and the time.
func (t *Turn) stamp(m agora.Message, from string) agora.Message {
	if m.Action == agora.ActionError && from == agora.Market {
		t.Refusals = append(t.Refusals, m.Code)
	}
	t.books.LastMessage++
	m.ID, m.From, m.Now = "m"+strconv.FormatInt(t.books.LastMessage, 10), from, t.Now
	return m
}
