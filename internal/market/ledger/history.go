package ledger

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Filter selects receipts, or refunds. Its zero value selects all.
type Filter struct {
	// Buyer, Seller and Owner are names or ids. The owner is the one that the buyer had when it bought.
	Buyer, Seller, Owner string
	// Period holds the time of a receipt, or that of a refund.
	Period
}

// parties returns a condition on the table receipts, and the arguments with its own added.
func (f Filter) parties(args []any) (condition string, _ []any) {
	for _, party := range [][2]string{{"buyer", f.Buyer}, {"seller", f.Seller}, {"owner", f.Owner}} {
		if party[1] != "" {
			args = append(args, agora.ID(party[1]))
			condition += fmt.Sprintf(` AND receipts.%s = $%d`, party[0], len(args))
		}
	}
	return condition, args
}

// Sale is a receipt with what the ledger keeps beside it. Sellers and prompts see only the receipt.
type Sale struct {
	agora.Receipt
	Number int64
	// Owner is a name, and Approval an id. Either may be empty.
	Owner, Approval string
}

// Find returns a [store.Batch] of up to limit sales after the one with a number.
func (r Receipts) Find(filter Filter, after int64, limit int) (sales []Sale) {
	start, end := filter.Micros()
	condition, args := filter.parties([]any{r.agora, after, start, end})
	if filter.Owner != "" {
		condition += ` AND owner <> ''` // only then is the partial index used
	}
	var row saleRow
	// "+ 0" keeps the index by time out of it, with which every page would sort the whole period.
	r.books.EachOfBatch(row.targets(), limit, func() int {
		sales = append(sales, row.take())
		return row.size
	}, `SELECT `+saleColumns+` FROM receipts
		WHERE agora = $1 AND seq > $2 AND at + 0 >= $3 AND at + 0 < $4`+condition+` ORDER BY seq`, args...)
	return sales
}

// OwnerOf returns the id of the owner that a receipt's buyer had, or "". An order has its receipt's owner.
func (r Receipts) OwnerOf(id string) (owner string) {
	r.books.One([]any{&owner}, `SELECT owner FROM receipts WHERE agora = $1 AND seq = $2`, r.agora, ReceiptNumber(id))
	return owner
}

// OwnerNameOf is like OwnerOf, and returns the name as it was spelt then.
func (r Receipts) OwnerNameOf(id string) string {
	var stored []byte
	r.books.One([]any{&stored}, `SELECT allowance FROM receipts WHERE agora = $1 AND seq = $2`, r.agora, ReceiptNumber(id))
	var allowance struct{ Owner string }
	_ = json.Unmarshal(stored, &allowance) // an audit finds one that cannot be read
	return allowance.Owner
}

// Refund is money that went back.
type Refund struct {
	Sale Sale
	// Nth counts the refunds of one receipt from 1.
	Nth    int64
	Amount agora.Money
	At     time.Time
}

// FindRefunds returns a [store.Batch] of up to limit refunds after another, in the order of their times.
// The zero Refund comes before all.
func (l Ledger) FindRefunds(filter Filter, after Refund, limit int) (refunds []Refund) {
	start, end := filter.Micros()
	last := int64(math.MinInt64)
	if after.Nth > 0 {
		last = after.At.UnixMicro()
	}
	condition, args := filter.parties([]any{l.agora, max(start, last), after.Sale.Number, after.Nth, end})
	var row saleRow
	var refund Refund
	var amount int64
	// To SQLite, a CROSS JOIN says which table to go through in order.
	l.books.EachOfBatch(append(row.targets(), &refund.Nth, &amount, store.Time(&refund.At)), limit, func() int {
		refund.Sale, refund.Amount = row.take(), l.money(amount)
		refunds = append(refunds, refund)
		return row.size
	}, `SELECT `+saleColumns+`, refunds.seq, refunds.total, refunds.at FROM refunds CROSS JOIN receipts
		WHERE refunds.agora = $1 AND (refunds.at, refunds.receipt, refunds.seq) > ($2, $3, $4) AND refunds.at < $5
		AND receipts.agora = refunds.agora AND receipts.seq = refunds.receipt`+condition+`
		ORDER BY refunds.at, refunds.receipt, refunds.seq`, args...)
	return refunds
}

const saleColumns = `receipts.seq, receipts.body, length(receipts.body), receipts.approval, receipts.allowance`

// saleRow scans saleColumns.
type saleRow struct {
	sale      Sale
	allowance *Allowance
	size      int
}

func (r *saleRow) targets() []any {
	return []any{&r.sale.Number, store.JSON(&r.sale.Receipt), &r.size, &r.sale.Approval, store.JSON(&r.allowance)}
}

// take empties the row, since decoding the next one would keep the fields that it lacks.
func (r *saleRow) take() Sale {
	sale := r.sale
	if r.allowance != nil {
		sale.Owner = r.allowance.Owner
	}
	r.sale, r.allowance = Sale{}, nil
	return sale
}

// Last returns the number of the newest receipt that there has been.
func (r Receipts) Last() int64 { return r.books.LastReceipt }

// Currency returns that of all amounts. It is zero for books that were never written.
func (l Ledger) Currency() agora.Currency {
	currency, _ := agora.ParseCurrency(l.books.Currency) // the books have had it from a Currency
	return currency
}
