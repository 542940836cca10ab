package ledger

import (
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// billion splits a sum of minor units in two, since either database's numbers have only 64 bits.
const billion = 1_000_000_000

// Escrow keeps what was paid for orders until it is released to their sellers or refunded.
// At every moment, a receipt's total is what is held, plus what was paid out, plus its refunds.
type Escrow struct {
	books *store.Books
	agora string
}

// ReceiptNumber returns the number in a receipt's id, or 0, which no receipt has.
func ReceiptNumber(id string) int64 {
	digits, _ := strings.CutPrefix(id, "r")
	number, _ := strconv.ParseInt(digits, 10, 64)
	return number
}

// Open takes the total of a new receipt into escrow.
func (e Escrow) Open(receipt agora.Receipt) {
	e.books.Exec(`INSERT INTO escrows (agora, receipt, seller, held, paid_out, restocked)
		VALUES ($1, $2, $3, $4, 0, FALSE)`,
		e.agora, ReceiptNumber(receipt.ID), agora.ID(receipt.Seller), receipt.Total.Minor())
}

// Release pays the seller all that is still held for a receipt. A second call finds nothing.
func (e Escrow) Release(receiptID string) {
	var seller string
	var amount int64
	released := e.books.One([]any{&seller, &amount}, `UPDATE escrows SET paid_out = held, held = 0
		WHERE agora = $1 AND receipt = $2 AND held > 0 RETURNING seller, paid_out`, e.agora, ReceiptNumber(receiptID))
	if released {
		e.credit(seller, amount)
	}
}

// withdraw takes a refund out of escrow or, once that was released, out of the seller's balance.
func (e Escrow) withdraw(receipt, amount int64) {
	wasHeld := e.books.Exec(`UPDATE escrows SET held = held - $3 WHERE agora = $1 AND receipt = $2 AND held >= $3`,
		e.agora, receipt, amount)
	if wasHeld {
		return
	}
	var seller string
	wasPaidOut := e.books.One([]any{&seller}, `UPDATE escrows SET paid_out = paid_out - $3
		WHERE agora = $1 AND receipt = $2 AND paid_out >= $3 RETURNING seller`, e.agora, receipt, amount)
	if wasPaidOut {
		e.credit(seller, -amount)
	}
}

func (e Escrow) credit(seller string, amount int64) {
	e.books.Exec(`INSERT INTO balances (agora, seller, billions, rest) VALUES ($1, $2, $3, $4)
		ON CONFLICT (agora, seller) DO UPDATE
		SET billions = balances.billions + excluded.billions, rest = balances.rest + excluded.rest`,
		e.agora, seller, amount/billion, amount%billion)
}

// Restock puts the goods of an order back, once. A stock that was stated afresh since the sale stays as stated.
func (e Escrow) Restock(receiptID string) {
	var seller string
	var draws []Draw
	number := ReceiptNumber(receiptID)
	first := e.books.One([]any{&seller}, `UPDATE escrows SET restocked = TRUE
		WHERE agora = $1 AND receipt = $2 AND NOT restocked RETURNING seller`, e.agora, number)
	if !first {
		return
	}
	e.books.One([]any{store.JSON(&draws)}, `SELECT draws FROM receipts WHERE agora = $1 AND seq = $2`, e.agora, number)
	for _, draw := range draws {
		e.books.Exec(`UPDATE stock SET sold = sold - $4 WHERE agora = $1 AND seller = $2 AND ware = $3 AND tally = $5`,
			e.agora, seller, draw.Ware, draw.Units, draw.Posted)
	}
}

// Held returns what is in escrow for a receipt.
func (e Escrow) Held(receiptID string) agora.Money {
	const query = `SELECT held FROM escrows WHERE agora = $1 AND receipt = $2`
	return sumOf(e.books, 0, e.books.Number(query, e.agora, ReceiptNumber(receiptID)))
}

// HeldFor returns what is in escrow for the seller with an id. It reads a row for each open order.
func (e Escrow) HeldFor(seller string) agora.Money {
	var billions, rest int64
	e.books.One([]any{&billions, &rest}, `SELECT
		CAST(COALESCE(SUM(held / 1000000000), 0) AS BIGINT), CAST(COALESCE(SUM(held % 1000000000), 0) AS BIGINT)
		FROM escrows WHERE agora = $1 AND seller = $2 AND held > 0`, e.agora, seller)
	return sumOf(e.books, billions, rest)
}

// Balance returns what orders have paid out to the seller with an id, less what it has refunded of that.
func (e Escrow) Balance(seller string) agora.Money {
	var billions, rest int64
	e.books.One([]any{&billions, &rest},
		`SELECT billions, rest FROM balances WHERE agora = $1 AND seller = $2`, e.agora, seller)
	return sumOf(e.books, billions, rest)
}

// sumOf joins the two parts of a sum of minor units.
func sumOf(books *store.Books, billions, rest int64) (total agora.Money) {
	currency, _ := agora.ParseCurrency(books.Currency) // the books have had it from a Currency
	digits := -currency.FromMinor(1).Decimal().Exponent()
	sum := decimal.New(billions, 9).Add(decimal.NewFromInt(rest)).Shift(-digits)
	_ = total.UnmarshalText([]byte(sum.StringFixed(digits))) // a Money holds more than these sums can
	return total
}
