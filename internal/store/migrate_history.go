package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/agora/agora/agora"
)

// This file is part of the migration that brought owners. It names no type of today's code, so that it
// reads the same JSON however that code changes.

// indexHistory fills in the columns by which receipts and approvals are found. A body that cannot be read
// leaves them empty, and is for an audit to find.
func indexHistory(ctx context.Context, tx *sql.Tx) error {
	err := eachNumbered(ctx, tx, `receipts WHERE TRUE`, func(row numberedRow) error { return indexReceipt(ctx, tx, row) })
	if err != nil {
		return err
	}
	return eachNumbered(ctx, tx, `processes WHERE kind = 'approval'`, func(row numberedRow) error {
		return indexApproval(ctx, tx, row)
	})
}

func indexReceipt(ctx context.Context, tx *sql.Tx, row numberedRow) error {
	var receipt struct {
		Buyer, Seller string
		At            time.Time
	}
	_ = json.Unmarshal(row.body, &receipt)
	_, err := tx.ExecContext(ctx, `UPDATE receipts SET buyer = $3, seller = $4, at = $5 WHERE agora = $1 AND seq = $2`,
		row.agora, row.seq, agora.ID(receipt.Buyer), agora.ID(receipt.Seller), receipt.At.UnixMicro())
	return err
}

func indexApproval(ctx context.Context, tx *sql.Tx, row numberedRow) error {
	var stored struct {
		Approval struct {
			ID, Status, ReceiptID string
			ReceiptIDs            []string
		}
	}
	_ = json.Unmarshal(row.body, &stored)
	approval := stored.Approval
	_, err := tx.ExecContext(ctx,
		`UPDATE processes SET approval_status = $3 WHERE agora = $1 AND kind = 'approval' AND seq = $2`,
		row.agora, row.seq, approval.Status)
	for _, id := range append(approval.ReceiptIDs, approval.ReceiptID) {
		number, notANumber := strconv.ParseInt(strings.TrimPrefix(id, "r"), 10, 64)
		if err == nil && notANumber == nil {
			_, err = tx.ExecContext(ctx, `UPDATE receipts SET approval = $3 WHERE agora = $1 AND seq = $2`,
				row.agora, number, approval.ID)
		}
	}
	return err
}

type numberedRow struct {
	agora string
	seq   int64
	body  []byte
}

// eachNumbered visits the rows of a table with a condition. It reads them in pages, so that visit may write.
func eachNumbered(ctx context.Context, tx *sql.Tx, from string, visit func(numberedRow) error) error {
	for last := (numberedRow{}); ; {
		page, err := numberedAfter(ctx, tx, from, last)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, last = range page {
			if err := visit(last); err != nil {
				return err
			}
		}
	}
}

func numberedAfter(ctx context.Context, tx *sql.Tx, from string, last numberedRow) (page []numberedRow, err error) {
	rows, err := tx.QueryContext(ctx,
		`SELECT agora, seq, body FROM `+from+` AND (agora, seq) > ($1, $2) ORDER BY agora, seq LIMIT 500`,
		last.agora, last.seq)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row numberedRow
		if err := rows.Scan(&row.agora, &row.seq, &row.body); err != nil {
			return nil, err
		}
		page = append(page, row)
	}
	return page, rows.Err()
}
