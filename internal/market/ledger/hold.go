package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agora/agora/agora"
)

// approvalKind is the Kind of the reasons that a receipt keeps as its approval.
const approvalKind = "approval"

// Draft returns the receipt for a purchase that a buyer asks for at a market time. It keeps the offer's own time of
// delivery: only posting knows when the purchase is paid, and so gives the receipt its final times, and its id.
func Draft(offer agora.Offer, buyer string, at time.Time) agora.Receipt {
	receipt := offer.Receipt(time.Time{})
	receipt.Buyer, receipt.At = buyer, at
	return receipt
}

// Settle reserves and posts in one step, and returns a receipt for each leg.
func (l Ledger) Settle(legs ...Leg) ([]agora.Receipt, error) {
	l.Owners.openAll(legs)
	legs, err := l.reserve(legs)
	if err != nil {
		return nil, err
	}
	for i := range legs {
		legs[i].Receipt = legs[i].Receipt.PaidAt(legs[i].Receipt.At)
	}
	return l.post(legs), nil
}

// Reserve holds the legs until Post or Void is called with the same reason. A reason can be used once.
func (l Ledger) Reserve(reason Reason, legs ...Leg) error {
	l.Owners.openAll(legs)
	return l.books.Savepoint(func() error {
		legs, err := l.reserve(legs)
		if err != nil {
			return err
		}
		fresh := l.books.Exec(`INSERT INTO holds (agora, kind, id, status, legs) VALUES ($1, $2, $3, 'pending', $4)
			ON CONFLICT (agora, kind, id) DO NOTHING`, l.agora, reason.Kind, reason.ID, l.books.Encode(legs))
		if !fresh {
			return agora.Errorf(agora.CodeConflict, "the %s %s has had a hold already", reason.Kind, reason.ID)
		}
		return nil
	})
}

// Post pays for what a pending hold has reserved, at a market time, and returns a receipt for each leg.
func (l Ledger) Post(reason Reason, at time.Time) ([]agora.Receipt, error) {
	legs, err := l.end(reason, Posted)
	for i := range legs {
		legs[i].Receipt = legs[i].Receipt.PaidAt(at)
		if reason.Kind == approvalKind {
			legs[i].Approval = reason.ID
		}
	}
	return l.post(legs), err
}

// Void frees what a pending hold has reserved. Its offers stay closed.
func (l Ledger) Void(reason Reason) error {
	legs, err := l.end(reason, Void)
	for _, leg := range legs {
		l.Offers.setStatus(leg.Receipt.OfferID, OfferReleased)
		l.releaseMoney(leg)
		l.Owners.release(leg)
		l.Stock.release(leg)
	}
	return err
}

// ErrUnreadable says that a hold's row is not what was stored. Such a hold stays pending, for an audit to find.
var ErrUnreadable = errors.New("a hold cannot be read")

// end takes a hold out of the status pending, which only one caller can do.
func (l Ledger) end(reason Reason, status HoldStatus) (legs []Leg, err error) {
	err = l.books.Savepoint(func() error {
		var stored []byte
		ended := l.books.One([]any{&stored}, `UPDATE holds SET status = $4
			WHERE agora = $1 AND kind = $2 AND id = $3 AND status = 'pending' RETURNING legs`,
			l.agora, reason.Kind, reason.ID, string(status))
		if !ended {
			return agora.Errorf(agora.CodeConflict, "nothing is held for the %s %s", reason.Kind, reason.ID)
		}
		if json.Unmarshal(stored, &legs) != nil {
			legs = nil
			return fmt.Errorf("%w: that of the %s %s", ErrUnreadable, reason.Kind, reason.ID)
		}
		return nil
	})
	return legs, err
}

// LegError says which offer a purchase was refused for.
type LegError struct {
	OfferID string
	Cause   error
}

func (e *LegError) Error() string { return e.Cause.Error() }
func (e *LegError) Unwrap() error { return e.Cause }

// reserve returns the legs with their draws. The savepoint undoes the earlier legs if a later one is
// refused, since a refusal is an answer to the buyer and does not end the transaction.
func (l Ledger) reserve(legs []Leg) ([]Leg, error) {
	legs = slices.Clone(legs)
	return legs, l.books.Savepoint(func() error {
		for i := range legs {
			if err := l.reserveLeg(&legs[i]); err != nil {
				return &LegError{OfferID: legs[i].Receipt.OfferID, Cause: err}
			}
		}
		return l.Owners.reserve(legs)
	})
}

func (l Ledger) reserveLeg(leg *Leg) (err error) {
	if err := l.Offers.reserve(*leg); err != nil {
		return err
	}
	if err := l.reserveMoney(*leg); err != nil {
		return err
	}
	leg.Draws, err = l.Stock.reserve(*leg)
	return err
}

func (l Ledger) post(legs []Leg) (receipts []agora.Receipt) {
	for _, leg := range legs {
		l.Offers.setStatus(leg.Receipt.OfferID, OfferBought)
		l.spendMoney(leg)
		l.Owners.spend(leg)
		leg.Draws = l.Stock.sell(leg)
		receipts = append(receipts, l.Receipts.add(leg))
	}
	return receipts
}
