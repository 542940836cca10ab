package executor

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/runtime/scheduler"
)

// Agora describes an agora. One that is not served has only a name, an id and an error.
type Agora struct {
	Name      string `json:"name"`
	ID        string `json:"id"`
	Fault     string `json:"fault,omitempty"`
	Title     string `json:"title,omitempty"`
	Currency  string `json:"currency,omitempty"`
	Timezone  string `json:"timezone,omitempty"`
	Directory string `json:"directory,omitempty"`
	Clock     *Clock `json:"clock,omitempty"`
	// Period is set once a repeated market has started.
	Period *agora.Period `json:"period,omitempty"`
	// LastEvent is the id of the newest event.
	LastEvent int64            `json:"lastEvent"`
	Flow      *engine.FlowSpec `json:"flow,omitempty"`
	// Detailed says that its files or its agents use sellers' terms, or the details of goods and goals.
	Detailed bool `json:"-"`
	// HasOrders says that it has escrow, or orders from when it had. ShowsReputation says that buyers are
	// told of sellers' reputations, and HasOwners that its agora.JSON lists owners, who may have limits.
	HasOrders       bool `json:"hasOrders,omitempty"`
	ShowsReputation bool `json:"-"`
	HasOwners       bool `json:"hasOwners,omitempty"`
	// HasAuctions says that it has an auction, open or not.
	HasAuctions bool `json:"hasAuctions,omitempty"`
	// HasPeriods says that it is repeated, also before it has started.
	HasPeriods bool `json:"-"`
}

// Clock is an agora's market time.
type Clock struct {
	Now       time.Time `json:"now"`
	Simulated bool      `json:"simulated"`
}

// Agoras returns all agoras of the workspace, in the order of their ids.
func (e *Executor) Agoras(ctx context.Context) ([]Agora, error) {
	agoras := []Agora{}
	// In this order, since a reload serves an agora before it drops its error.
	broken, markets := *e.unserved.Load(), e.scheduler.Markets()
	for id, a := range broken {
		if markets[id] == nil {
			agoras = append(agoras, Agora{Name: a.name, ID: id, Fault: a.err.Error()})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(markets)) {
		served, err := e.Agora(ctx, id)
		if err != nil {
			return nil, err
		}
		agoras = append(agoras, served)
	}
	slices.SortFunc(agoras, func(a, b Agora) int { return strings.Compare(a.ID, b.ID) })
	return agoras, nil
}

// Agora returns an agora that is served.
func (e *Executor) Agora(ctx context.Context, agoraName string) (a Agora, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return a, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		rules := t.Rules
		a = Agora{
			Name: m.Config().Name, ID: agora.ID(m.Config().Name), Title: rules.Title, Currency: rules.Currency.String(),
			Timezone: rules.Zone.String(), Directory: rules.Directory, Clock: &Clock{t.Now, rules.Simulated()},
			LastEvent: t.LastEvent(), Flow: new(m.Config().Flow.Spec()), Detailed: t.Agents.UseDetails(),
			HasOrders: rules.Escrow != nil || t.Orders.Exist(), ShowsReputation: rules.ShowsReputation(),
			HasOwners: len(rules.Owners) > 0, HasAuctions: t.Auctions.Exist(),
			Period: t.Periods.Current(), HasPeriods: rules.Periods != nil,
		}
		return nil
	})
	return a, err
}

// RunAll starts all hosted buyers of an agora at the same market time, and returns
// their summaries when nothing more happens unasked.
func (e *Executor) RunAll(ctx context.Context, agoraName string) (summaries []Summary, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return nil, err
	}
	buyers, err := startAll(ctx, m, nil, func(*exchange.Turn) []string { return nil })
	if err != nil {
		return nil, err
	}
	err = m.Until(ctx, scheduler.AnyChange, func(t *exchange.Turn) (bool, error) {
		if !t.Clock.AtRest() {
			return false, nil
		}
		summaries = nil
		for _, buyer := range buyers {
			if c := t.Conversations.Stored(buyer); c != nil {
				summaries = append(summaries, c.Summary())
			}
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	return summaries, m.Files.Update(ctx, buyers...)
}

// Reset puts an agora with a simulated clock back to its start: its conversations,
// receipts, stock and clock. Its agents stay.
func (e *Executor) Reset(ctx context.Context, agoraName string) error {
	m, err := e.market(agoraName)
	if err != nil {
		return err
	}
	if err := m.Exchange().CheckReset(); err != nil {
		return err
	}
	return m.Files.RemoveAll(ctx, func() error {
		var done bool
		err := m.WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) error {
			done = first
			if !first {
				return nil
			}
			t.Clock.Reset()
			return t.Auctions.OpenConfigured()
		})
		if err == nil && done {
			e.evaluator.Tools.ClearAll(m.Config().Name)
		}
		return err
	})
}

// Import takes in a buyer's conversation file from elsewhere, to be continued with
// its spending counted. A file in its place is set aside, not overwritten.
func (e *Executor) Import(ctx context.Context, file File) (Summary, error) {
	if file.Format != engine.Format {
		return Summary{}, agora.Errorf(agora.CodeInvalid, "the file has format %d, and this version reads format %d",
			file.Format, engine.Format)
	}
	m, err := e.marketOf(file.Agent, file.Agora)
	if err != nil {
		return Summary{}, err
	}
	var c *engine.Conversation
	err = m.Write(ctx, func(t *exchange.Turn) (err error) {
		c, err = t.Conversations.Import(file)
		if err != nil {
			return err
		}
		return m.Files.SetAside(c.Agent)
	})
	if err != nil {
		return Summary{}, err
	}
	return report(ctx, m, c), nil
}
