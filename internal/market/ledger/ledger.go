// Package ledger is the one place for the rules about money and stock: no buyer spends more
// than its budget or its owner's limit, no seller sells beyond its stock, and an offer is paid at
// most once, at its own price and before it expires.
//
// A purchase is made of legs, one for each offer. Reserve takes the money, the stock and the
// offers of all legs, or of none, and keeps them as a hold under a reason such as an approval.
// Post then turns the hold into receipts, or Void frees it; either happens once. Settle does both
// steps together. A receipt never changes, so Refund writes a row of its own. Where a purchase
// opens an order, Escrow keeps its money until that is released to the seller or refunded.
//
// Each rule is the condition of an UPDATE, and a refusal is an update that changed no row. So the
// rules hold whatever the caller has checked, and on whichever server it runs. The caller must be
// in the agora's write transaction, and must save the books' counters afterwards.
package ledger

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Ledger is one agora's ledger within a transaction.
type Ledger struct {
	books *store.Books
	agora string

	Owners   Owners
	Offers   Offers
	Receipts Receipts
	Stock    Stock
	Escrow   Escrow
}

// Of returns the ledger in an agora's books.
func Of(books *store.Books) Ledger {
	id := books.Agora()
	return Ledger{
		books, id, Owners{books, id}, Offers{books, id}, Receipts{books, id}, Stock{books, id}, Escrow{books, id},
	}
}

// Leg is the purchase of one offer. A hold stores it as JSON.
type Leg struct {
	// Receipt is a [Draft] of the one that posting will make.
	Receipt agora.Receipt
	Mission int64
	// Budget and Spent, which counts holds, open the mission's account if this is its first purchase.
	Budget, Spent agora.Money
	// Allowance is that of the buyer's owner, from AllowanceOf, or nil if it has none.
	Allowance *Allowance `json:",omitempty"`
	// Approval is the id of the approval that the purchase waits for, if any. Post fills it in.
	Approval string `json:"-"`
	// Wares are those that the receipt's items are taken from, one for each.
	Wares []agora.Ware `json:"-"`
	// Draws are filled in by the reservation.
	Draws []Draw
}

// Reason says what a hold waits for, and is its key.
type Reason struct{ Kind, ID string }

// HoldStatus says what has become of a hold.
type HoldStatus string

// The statuses. Only a pending hold can change, and only once.
const (
	Pending HoldStatus = "pending"
	Posted  HoldStatus = "posted"
	Void    HoldStatus = "void"
)
