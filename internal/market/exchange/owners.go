package exchange

import (
	"errors"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

// allowanceOf returns that of the owner whom a buyer has now, or nil. Every leg of a purchase must carry it.
func (t *Turn) allowanceOf(buyer string) *ledger.Allowance {
	member := t.Roster.ByID(agora.ID(buyer))
	if member == nil {
		return nil
	}
	return ledger.AllowanceOf(t.Rules, member.Owner, t.Now)
}

// limitOf says how the limit of a buyer's owner stands, or returns nil if there is none. It only reads.
// It is for that buyer's eyes, and so leaves out the sealed bids of the owner's other buyers.
func (t *Turn) limitOf(buyer string) *agora.Spending {
	allowance := t.allowanceOf(buyer)
	if allowance == nil || allowance.Limit == nil {
		return nil
	}
	s := t.Ledger.Owners.Spending(allowance, t.Rules.Currency)
	if sealed := t.Ledger.Quotes().SealedFrom(agora.ID(buyer), allowance); sealed > 0 {
		s.Held = s.Held.Sub(t.Rules.Currency.FromMinor(sealed))
		s.Left = new(t.Rules.Currency.FromMinor(max(s.Limit.Sub(s.Spent).Sub(s.Held).Minor(), 0)))
	}
	return &s
}

// openLimitOf is limitOf for the writer. It keeps the period's sum, so that a buyer who asks often costs little.
func (t *Turn) openLimitOf(buyer string) *agora.Spending {
	if allowance := t.allowanceOf(buyer); allowance != nil && allowance.Limit != nil {
		t.Ledger.Owners.Open(allowance)
	}
	return t.limitOf(buyer)
}

// explainLimit adds to an over_limit refusal how the limit stands. If a new period would allow
// the purchase, that is its availableAt, which is also where a WAIT without a time then ends.
func explainLimit(refusal *agora.Message, cause error) {
	over, isOver := errors.AsType[*ledger.LimitError](cause)
	if !isOver {
		return
	}
	refusal.OwnerLimit = &over.Spending
	if over.Fits {
		refusal.AvailableAt = over.PeriodEnd
	}
}

// OwnerNames returns, by their ids, the owners that agora.JSON lists, that a buyer has, or that have bought.
func (t Views) OwnerNames() map[string]string {
	names := t.Ledger.Owners.Names()
	for _, member := range t.Roster.Members() {
		if member.Owner != "" {
			names[agora.ID(member.Owner)] = member.Owner
		}
	}
	for id, owner := range t.Rules.Owners {
		names[id] = owner.Name
	}
	return names
}

// Spending says how the limit of the owner with a name stands now.
func (t Views) Spending(owner string) agora.Spending {
	return t.Ledger.Owners.Spending(ledger.AllowanceOf(t.Rules, owner, t.Now), t.Rules.Currency)
}
