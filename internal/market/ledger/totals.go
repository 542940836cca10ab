package ledger

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Totals sum up some receipts, in the books' currency.
type Totals struct {
	Sales int64
	// Paid is the sum of the receipts, and Refunded that of their refunds.
	Paid, Refunded agora.Money
}

// Totals sums up the receipts between a filter's parties. It takes no account of the filter's period.
func (r Receipts) Totals(filter Filter) (totals Totals) {
	rows, args := r.between(filter)
	totals.Sales, totals.Paid = r.sum(rows, args...)
	refunds := ` FROM refunds WHERE agora = $1`
	if len(args) > 1 {
		refunds += ` AND receipt IN (SELECT seq` + rows + `)`
	}
	_, totals.Refunded = r.sum(refunds, args...)
	return totals
}

// Newest returns a [store.Batch] of up to limit receipts between a filter's parties, newest first.
func (r Receipts) Newest(filter Filter, limit int) []agora.Receipt {
	rows, args := r.between(filter)
	return store.Batch[agora.Receipt](r.books.Tx, limit, `SELECT body`+rows+` ORDER BY seq DESC`, args...)
}

// between returns the FROM and WHERE clauses for a filter's parties.
func (r Receipts) between(filter Filter) (rows string, args []any) {
	condition, args := filter.parties([]any{r.agora})
	if filter.Owner != "" {
		condition += ` AND owner <> ''` // only then is the partial index used
	}
	return ` FROM receipts WHERE agora = $1` + condition, args
}

// sum counts some rows, and adds up their totals.
func (r Receipts) sum(rows string, args ...any) (count int64, total agora.Money) {
	// Either database's sum is 64 bits here, so the billions of minor units and the rest are summed apart.
	var billions, rest int64
	r.books.One([]any{&count, &billions, &rest}, `SELECT COUNT(*),
		CAST(COALESCE(SUM(total / 1000000000), 0) AS BIGINT), CAST(COALESCE(SUM(total % 1000000000), 0) AS BIGINT)
		`+rows, args...)
	return count, sumOf(r.books, billions, rest)
}
