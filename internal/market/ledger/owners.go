package ledger

import (
	"fmt"
	"math"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// noLimit keeps the sums of an owner without a limit within 64 bits.
const noLimit = math.MaxInt64 / 2

// Owners holds one account for each owner, across all of that owner's buyers and missions.
//
// A receipt counts in the period in which it was paid, and its refunds go back to that period. A hold counts in
// every period for as long as it is pending, so there is room for it whenever it is posted.
//
// The account has the sum for one period. A purchase in any other period, be it because time has passed or the
// configuration has changed, first has that sum made afresh from the new period's receipts.
type Owners struct {
	books *store.Books
	agora string
}

// periodSum is what the owner $2 has spent from $3 until before $4.
const periodSum = `SELECT CAST(COALESCE(SUM(total - (SELECT COALESCE(SUM(refunds.total), 0) FROM refunds
		WHERE refunds.agora = receipts.agora AND refunds.receipt = receipts.seq)), 0) AS BIGINT)
	FROM receipts WHERE agora = $1 AND owner = $2 AND owner <> '' AND at >= $3 AND at < $4`

// Open moves an owner's account to the period of an allowance, unless it is there already.
func (o Owners) Open(a *Allowance) {
	spent, _, current := o.sums(a)
	if current {
		return
	}
	start, end := a.Micros()
	o.books.Exec(`INSERT INTO owner_accounts (agora, owner, name, period_start, period_end, spent, held)
		VALUES ($1, $2, $3, $4, $5, $6, 0)
		ON CONFLICT (agora, owner) DO UPDATE SET name = excluded.name, period_start = excluded.period_start,
			period_end = excluded.period_end, spent = excluded.spent`, o.agora, a.ownerID(), a.Owner, start, end, spent)
}

// sums returns an owner's amounts for the period of an allowance, and whether the account is at that period.
func (o Owners) sums(a *Allowance) (spent, held int64, current bool) {
	start, end := a.Micros()
	o.books.One([]any{&spent, &held, &current},
		`SELECT spent, held, period_start = $3 AND period_end = $4 FROM owner_accounts WHERE agora = $1 AND owner = $2`,
		o.agora, a.ownerID(), start, end)
	if !current {
		spent = o.books.Number(periodSum, o.agora, a.ownerID(), start, end)
	}
	return spent, held, current
}

// Spending says how an allowance stands. It only reads.
func (o Owners) Spending(a *Allowance, currency agora.Currency) agora.Spending {
	spent, held, _ := o.sums(a)
	s := agora.Spending{
		Owner: a.Owner, Per: a.Per, PeriodStart: a.Start, PeriodEnd: a.End,
		Spent: currency.FromMinor(spent), Held: currency.FromMinor(held),
	}
	if a.Limit != nil {
		s.Limit, s.Left = new(*a.Limit), new(currency.FromMinor(max(a.Limit.Minor()-spent-held, 0)))
	}
	return s
}

// Names returns the names of the owners that have an account, by their ids.
func (o Owners) Names() map[string]string {
	names := map[string]string{}
	var id, name string
	o.books.Each([]any{&id, &name}, func() { names[id] = name },
		`SELECT owner, name FROM owner_accounts WHERE agora = $1`, o.agora)
	return names
}

// openAll must come before a purchase's savepoint, or else each refusal would undo the sum and cost a new one.
func (o Owners) openAll(legs []Leg) {
	for _, share := range sharesOf(legs) {
		o.Open(share.Allowance)
	}
}

// share is what one owner pays of a purchase.
type share struct {
	*Allowance
	total agora.Money
}

func sharesOf(legs []Leg) (shares []share) {
	places := map[string]int{}
	for _, leg := range legs {
		if leg.Allowance == nil {
			continue
		}
		place, known := places[leg.Allowance.ownerID()]
		if !known {
			place, places[leg.Allowance.ownerID()] = len(shares), len(shares)
			shares = append(shares, share{Allowance: leg.Allowance})
		}
		shares[place].total = shares[place].total.Add(leg.Receipt.Total)
	}
	return shares
}

// reserve takes each owner's share at once, so that a refusal tells what is left for the whole purchase.
// What costs nothing passes also where a lowered limit is exceeded.
func (o Owners) reserve(legs []Leg) error {
	for _, share := range sharesOf(legs) {
		limit := int64(noLimit)
		if share.Limit != nil {
			limit = share.Limit.Minor()
		}
		start, end := share.Micros()
		reserved := share.total.Minor() == 0 || o.books.Exec(`UPDATE owner_accounts SET held = held + $3
			WHERE agora = $1 AND owner = $2 AND period_start = $4 AND period_end = $5 AND spent + held + $3 <= $6`,
			o.agora, share.ownerID(), share.total.Minor(), start, end, limit)
		if !reserved {
			return o.refusal(share)
		}
	}
	for i, leg := range legs {
		if leg.Allowance != nil {
			legs[i].Allowance = new(*leg.Allowance)
			legs[i].Allowance.After = o.books.LastReceipt
		}
	}
	return nil
}

// spend leaves the account's sum alone if that is for another period than the receipt's.
func (o Owners) spend(leg Leg) {
	if leg.Allowance == nil {
		return
	}
	o.books.Exec(`UPDATE owner_accounts SET held = held - $3,
		spent = spent + CASE WHEN period_start <= $4 AND $4 < period_end THEN $3 ELSE 0 END
		WHERE agora = $1 AND owner = $2`,
		o.agora, leg.Allowance.ownerID(), leg.Receipt.Total.Minor(), leg.Receipt.At.UnixMicro())
}

func (o Owners) release(leg Leg) {
	if leg.Allowance == nil {
		return
	}
	o.books.Exec(`UPDATE owner_accounts SET held = held - $3 WHERE agora = $1 AND owner = $2`,
		o.agora, leg.Allowance.ownerID(), leg.Receipt.Total.Minor())
}

func (o Owners) refund(receipt, amount int64) {
	o.books.Exec(`UPDATE owner_accounts SET spent = spent - $3 WHERE agora = $1
		AND owner = (SELECT owner FROM receipts WHERE agora = $1 AND seq = $2)
		AND (SELECT at FROM receipts WHERE agora = $1 AND seq = $2) BETWEEN period_start AND period_end - 1`,
		o.agora, receipt, amount)
}

// LimitError is a refusal with the code over_limit, and how the limit stands.
type LimitError struct {
	agora.Spending
	// Fits says that the purchase is within the whole limit, so that a later period may allow it.
	Fits  bool
	cause error
}

func (e *LimitError) Error() string { return e.cause.Error() }
func (e *LimitError) Unwrap() error { return e.cause }

func (o Owners) refusal(share share) error {
	currency, _ := agora.ParseCurrency(o.books.Currency) // the books have had it from a Currency
	s := o.Spending(share.Allowance, currency)
	if s.Limit == nil {
		return agora.Errorf(agora.CodeTooLarge, "the purchases of %s come to more than the ledger can add up", s.Owner)
	}
	fits, limit := share.total.Compare(*s.Limit) <= 0, s.Limit.String()
	if s.Per != "" {
		limit += " a " + s.Per
	}
	text := fmt.Sprintf("the purchase costs %s, and only %s is left of the %s that all buyers of %s may spend",
		share.total, s.Left, limit, s.Owner)
	switch renewal := s.PeriodEnd.Format("Monday 2006-01-02"); {
	case s.Per == "":
		text += "; that limit does not renew, so buy something cheaper or leave"
	case fits:
		text += "; it renews on " + renewal + ", so buy something cheaper, wait until then or leave"
	default:
		text += "; it renews on " + renewal + ", but will not be enough then, so buy something cheaper or leave"
	}
	return &LimitError{Spending: s, Fits: fits, cause: agora.Errorf(agora.CodeOverLimit, "%s", text)}
}
