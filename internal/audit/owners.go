package audit

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

// charge is a purchase that counts against an owner's limit.
type charge struct {
	ledger.Allowance
	// amount is net of refunds. paidAt is in microseconds, and unset while the purchase is held.
	amount, paidAt int64
}

// charges are those of one owner. The paid ones are in the order of their times.
type charges struct{ paid, held []charge }

func (c charges) paidIn(start, end int64) []charge {
	first := func(from int64) int {
		i, _ := slices.BinarySearchFunc(c.paid, from, func(c charge, at int64) int { return cmp.Compare(c.paidAt, at) })
		return i
	}
	return c.paid[first(start):first(max(start, end))]
}

func sumOf(charges []charge) (sum int64) {
	for _, c := range charges {
		sum += c.amount
	}
	return sum
}

// checkFiling compares a receipt with the columns by which filters and limits find it.
func (a *audit) checkFiling(row ledger.ReceiptRow, receipt agora.Receipt) {
	if row.Buyer != agora.ID(receipt.Buyer) || row.Seller != agora.ID(receipt.Seller) || row.At != receipt.At.UnixMicro() {
		a.violation(Money, "the receipt %s is filed under another buyer, seller or time than its own", receipt.ID)
	}
}

// checkOwners recomputes each owner's account, and checks each purchase against the limit that held for it.
// So a limit that was lowered since is not a violation.
func (a *audit) checkOwners() {
	byOwner := a.readCharges()
	accounts := map[string]ledger.OwnerRow{}
	for _, account := range ledger.Of(a.books).Owners.Rows() {
		accounts[account.Owner] = account
		own := byOwner[account.Owner]
		spent, held := sumOf(own.paidIn(account.Start, account.End)), sumOf(own.held)
		if account.Spent != spent {
			a.violation(Limit, "the account of the owner %s shows %s spent in its period, and the receipts %s",
				account.Owner, a.money(account.Spent), a.money(spent))
		}
		if account.Held != held {
			a.violation(Limit, "the account of the owner %s shows %s held, and the pending holds %s",
				account.Owner, a.money(account.Held), a.money(held))
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(byOwner)) {
		if _, found := accounts[owner]; !found {
			a.violation(Limit, "the owner %s has purchases, and no account", owner)
		}
		a.checkLimits(byOwner[owner])
	}
}

// readCharges returns them by owner id. It passes over holds that cannot be read, which checkHolds reports.
func (a *audit) readCharges() map[string]charges {
	byOwner := map[string]charges{}
	for _, row := range a.ledger.Receipts {
		var allowance ledger.Allowance
		if json.Unmarshal(row.Allowance, &allowance) != nil || agora.ID(allowance.Owner) != row.Owner {
			a.violation(Limit, "the receipt r%d is filed under the owner %q, and was bought for %q",
				row.Seq, row.Owner, allowance.Owner)
		} else if own := byOwner[row.Owner]; row.Owner != "" {
			own.paid = append(own.paid, charge{allowance, row.Total - a.ledger.Refunded[row.Seq], row.At})
			byOwner[row.Owner] = own
		}
	}
	for _, own := range byOwner {
		slices.SortStableFunc(own.paid, func(x, y charge) int { return cmp.Compare(x.paidAt, y.paidAt) })
	}
	held := slices.Clone(a.bids)
	for _, hold := range a.ledger.Holds {
		var legs []ledger.Leg
		if hold.Status == ledger.Pending && json.Unmarshal(hold.Legs, &legs) == nil {
			held = append(held, legs...)
		}
	}
	for _, leg := range held {
		if leg.Allowance != nil {
			own := byOwner[agora.ID(leg.Allowance.Owner)]
			own.held = append(own.held, charge{Allowance: *leg.Allowance, amount: leg.Receipt.Total.Minor()})
			byOwner[agora.ID(leg.Allowance.Owner)] = own
		}
	}
	return byOwner
}

// terms are a limit and its period, as they are stored.
type terms struct{ limit, start, end int64 }

// termsOf reports false for a charge without a limit.
func termsOf(c charge) (terms, bool) {
	if c.Limit == nil {
		return terms{}, false
	}
	start, end := c.Micros()
	return terms{c.Limit.Minor(), start, end}, true
}

// checkLimits looks at the last purchase that was reserved under each limit and period. All that was reserved before
// it, and is paid in that period or still held, was counted against it then. Refunds since can only lower that sum.
func (a *audit) checkLimits(own charges) {
	var all []terms
	last := map[terms]charge{}
	for _, c := range slices.Concat(own.paid, own.held) {
		t, limited := termsOf(c)
		// What costs nothing passes any limit.
		if !limited || c.amount == 0 {
			continue
		}
		earlier, known := last[t]
		if !known {
			all = append(all, t)
		}
		if !known || c.After > earlier.After {
			last[t] = c
		}
	}
	for _, t := range all {
		final := last[t]
		counted := slices.DeleteFunc(slices.Concat(own.paidIn(t.start, t.end), own.held), func(c charge) bool {
			// Of the purchases that were reserved between the same two receipts, the order is not known.
			other, _ := termsOf(c)
			return c.After > final.After || c.After == final.After && other != t
		})
		if sum := sumOf(counted); sum > t.limit {
			a.violation(Limit, "the buyers of %s have spent or hold %s%s, of a limit of %s",
				final.Owner, a.money(sum), describePeriod(final.Allowance), a.money(t.limit))
		}
	}
}

func describePeriod(a ledger.Allowance) string {
	if a.Per == "" {
		return ""
	}
	return " in the " + a.Per + " of " + a.Start.Format(time.DateOnly)
}
