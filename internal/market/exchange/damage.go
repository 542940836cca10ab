package exchange

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

// Panic is a bug that Blame has caught.
type Panic struct {
	Cause any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint("internal error: ", p.Cause) }

// Blame runs work that nobody has asked for just now, such as a timer. Since that
// would be tried again for ever, its error becomes the conversation's *store.Damage.
func Blame(c *engine.Conversation, work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Panic: // it has come from another goroutine
			err = cause
		default:
			err = &Panic{cause, debug.Stack()}
		}
		if _, known := errors.AsType[*store.Damage](err); err != nil && !known {
			err = store.Damaged(c, err)
		}
	}()
	return work()
}

// SetAside takes a damaged conversation off the market and releases its holds, in a turn of its own.
// It reports whether that was still to do. The clock waits for the next turn, since moving it may meet other damage.
func (m *Market) SetAside(tx *store.Tx, wall time.Time, damage *store.Damage) (Outcome, bool) {
	t := m.Look(tx, wall)
	done := t.books.Damages.SetAside(damage)
	if done {
		t.Cleared = append(t.Cleared, damage.Agent)
		t.announce(store.Event{Type: store.EventDamaged, Agent: damage.Agent})
		t.remoteBuyers.dismissDamaged(damage.Agent)
	}
	t.processes.abandonAll(damage.Mission)
	t.books.Save()
	tx.Notify(t.books.Agora())
	return t.Outcome, done
}

// Damaged returns the ids of the agents whose conversations are set aside.
func (t Conversations) Damaged() (ids []string) {
	for _, damage := range t.books.Damages.All() {
		ids = append(ids, damage.Agent)
	}
	return ids
}

// checkNewcomer refuses to take an agent for new to the market, and so to give it
// a fresh budget, if there are signs of a conversation that cannot be continued.
func (t Conversations) checkNewcomer(name string) error {
	if damage := t.books.Damages.Of(agora.ID(name)); damage != nil {
		return agora.Errorf(agora.CodeConflict,
			"%v, and is set aside: continue it from its file with `agora-server import conversation`, or clear it", damage)
	}
	// Its file may still be here if another server has cleared it.
	if _, known := t.books.Changes.FormerName(agora.ID(name)); known {
		return nil
	}
	return t.checkAbsent(name)
}

// withLedger adds to the file of a damaged conversation the receipts and refunds that it is behind by.
func (t Conversations) withLedger(from engine.Summary) engine.Summary {
	damage := t.books.Damages.Of(agora.ID(from.Agent))
	if damage == nil {
		return from
	}
	from.Receipts = slices.Clone(from.Receipts)
	receipts := t.Ledger.Receipts.Of(damage.Mission)
	for _, paid := range receipts {
		if !slices.ContainsFunc(from.Receipts, func(r agora.Receipt) bool { return r.ID == paid.ID && r.At.Equal(paid.At) }) {
			from.Receipts, from.Spent = append(from.Receipts, paid), from.Spent.Add(paid.Total)
		}
	}
	if from.Refunded != nil {
		from.Spent = from.Spent.Add(*from.Refunded)
	}
	from.Orders = t.Orders.current(receipts)
	for _, order := range from.Orders {
		from.Spent = from.Spent.Sub(order.Refunded)
	}
	return from
}
