// Package exchange is the market at work. Within one transaction, a Turn, it steps
// conversations, stamps, checks and records their messages, has the directory and the built-in
// sellers answer, takes purchases to the ledger, runs processes and moves the clock. It starts no
// goroutine and reads no clock: what must happen after the commit is in the turn's Outcome.
//
// A Turn has a part for each of these jobs. A buyer's action goes from Conversations.Step through
// the engine to a request, whose replies go back into the engine, until the plan has run out.
package exchange

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/store"
)

// Settings say what a market is and how it is run.
type Settings struct {
	Workspace *config.Workspace
	Config    *config.Agora
	// Seed decides the order in which sellers and offers are shown.
	Seed int64
	// HoldClockOnFault keeps a simulated clock from running past the deadline of
	// a conversation that a transient error has paused.
	HoldClockOnFault bool
	// Lockstep says that nothing yields: the order of messages must depend on the seed alone.
	Lockstep bool
	// Movers are the ids of remote buyers for which a simulated clock stands still while they are to move.
	Movers []string
}

// Market is one agora. It is safe for concurrent use.
type Market struct {
	Settings
	Order Order
	// Actions are those that this agora's agents may send.
	Actions action.Table
	// Fingerprint takes long for a large catalog, so its first call should not be the writer's.
	Fingerprint func() int64

	// checkAbsent refuses an agent whose conversation file exists, as a conversation begins.
	checkAbsent func(name string) error
	digests     func() digests
	roster      roster.Cache
	buyers      atomic.Pointer[hostedBuyers]
	flows       sync.Map // *engine.Flow by id, for conversations that began under an earlier one
}

// New returns a market. checkAbsent is asked before an agent's first conversation begins.
func New(settings Settings, checkAbsent func(name string) error) *Market {
	rules := settings.Config.Rules
	actions := actionsFor(rules.Escrow != nil, len(settings.Config.Auctions) > 0)
	return &Market{
		Settings: settings, Order: NewOrder(settings.Seed, rules), Actions: actions,
		Fingerprint: sync.OnceValue(func() int64 { return fingerprint(settings.Config) }),
		digests:     sync.OnceValue(func() digests { return digestsOf(settings.Config) }),
		checkAbsent: checkAbsent, roster: roster.Cache{Workspace: settings.Workspace, Config: settings.Config},
	}
}

// Look returns a turn that only reads. wall is the real time.
func (m *Market) Look(tx *store.Tx, wall time.Time) *Turn {
	return newTurn(m, tx.Books(agora.ID(m.Config.Name)), wall)
}

// Change runs a turn that writes, and then moves a simulated clock as far as it may go.
func (m *Market) Change(tx *store.Tx, wall time.Time, change func(*Turn) error) (Outcome, error) {
	t := m.Look(tx, wall)
	stored := t.books.Currency
	if err := t.useCurrency(); err != nil {
		return Outcome{}, err
	}
	if err := change(t); err != nil {
		return Outcome{}, err
	}
	if err := t.Auctions.answerQuotes(); err != nil {
		return Outcome{}, err
	}
	if err := t.Clock.advance(); err != nil {
		return Outcome{}, err
	}
	if stored != "" && t.books.LastMission == 0 {
		// Until a currency is fixed, two servers would otherwise wake each other for ever by storing their own.
		t.books.Currency = stored
	}
	if t.books.Save() || len(t.Changed) > 0 {
		tx.Notify(t.books.Agora())
	}
	return t.Outcome, nil
}
