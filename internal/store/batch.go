package store

import (
	"fmt"
	"slices"
)

const (
	// batchBytes ends a batch of rows, so that a reader holds this much and one row, however large the rows are.
	batchBytes = 512 << 10
	// firstFetch is how many rows of a batch PostgreSQL is asked for at first.
	firstFetch = 8
)

// Batch decodes the one JSON column of an ordered query, which has no LIMIT. It returns up to limit rows, and ends
// early with the row that reaches batchBytes. So only an empty batch shows that there are no more.
func Batch[T any](tx *Tx, limit int, query string, args ...any) (values []T) {
	var body []byte
	tx.EachOfBatch([]any{&body}, limit, func() int {
		var value T
		tx.fail(jsonColumn{&value}.Scan(body))
		values = append(values, value)
		return len(body)
	}, query, args...)
	if tx.Failed() {
		return nil
	}
	return values
}

// EachOfBatch is Batch for any columns. visit returns the size of its row.
func (tx *Tx) EachOfBatch(targets []any, limit int, visit func() (size int), query string, args ...any) {
	query += fmt.Sprintf(" LIMIT $%d OFFSET $%d", len(args)+1, len(args)+2)
	// SQLite makes a row when it is asked for. PostgreSQL sends all that a query selects, so it is asked in parts.
	fetch := limit
	if tx.store.postgres != nil {
		fetch = firstFetch
	}
	rows, bytes := 0, 0
	for rows < limit && bytes < batchBytes {
		fetch = min(fetch, limit-rows)
		wanted := rows + fetch
		tx.eachWhile(targets, func() bool {
			rows++
			bytes += visit()
			return bytes < batchBytes
		}, query, slices.Concat(args, []any{fetch, rows})...)
		if rows < wanted {
			return
		}
		fetch = 3 * rows
	}
}
