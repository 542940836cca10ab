package ledger

import (
	"encoding/json"
	"strconv"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Receipts are the purchases that were paid, numbered from 1.
type Receipts struct {
	books *store.Books
	agora string
}

func (r Receipts) add(leg Leg) agora.Receipt {
	r.books.LastReceipt++
	receipt := leg.Receipt
	receipt.ID = "r" + strconv.FormatInt(r.books.LastReceipt, 10)
	r.books.Exec(`INSERT INTO receipts
		(agora, seq, offer, mission, total, body, draws, buyer, seller, at, approval, owner, allowance)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`,
		r.agora, r.books.LastReceipt, receipt.OfferID, leg.Mission, receipt.Total.Minor(), r.books.Encode(receipt),
		r.books.Encode(leg.Draws), agora.ID(receipt.Buyer), agora.ID(receipt.Seller), receipt.At.UnixMicro(),
		leg.Approval, leg.Allowance.ownerID(), r.books.Encode(leg.Allowance))
	return receipt
}

// After returns a [store.Batch] of up to limit receipts after the one with a number.
func (r Receipts) After(number int64, limit int) []agora.Receipt {
	const query = `SELECT body FROM receipts WHERE agora = $1 AND seq > $2 ORDER BY seq`
	return store.Batch[agora.Receipt](r.books.Tx, limit, query, r.agora, number)
}

// Get returns the receipt with an id. One that cannot be read is not found, and does not fail the transaction.
func (r Receipts) Get(id string) (receipt agora.Receipt, found bool) {
	var body []byte
	r.books.One([]any{&body}, `SELECT body FROM receipts WHERE agora = $1 AND seq = $2`, r.agora, ReceiptNumber(id))
	err := json.Unmarshal(body, &receipt)
	return receipt, err == nil
}

// Of returns a mission's receipts.
func (r Receipts) Of(mission int64) []agora.Receipt {
	const query = `SELECT body FROM receipts WHERE agora = $1 AND mission = $2 ORDER BY seq`
	return store.Bodies[agora.Receipt](r.books.Tx, query, r.agora, mission)
}
