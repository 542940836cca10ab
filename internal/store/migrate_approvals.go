package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/agora/agora/agora"
)

// This file is part of the migration to format 2. It names no type of today's code, so that it
// reads and writes the same JSON however that code changes.

type approvalRow struct {
	agora, id, status, body string
	seq                     int64
}

// moveApprovals makes a process and a hold of each row of the table approvals.
func moveApprovals(ctx context.Context, tx *sql.Tx) error {
	approvals, err := readApprovals(ctx, tx)
	if err != nil {
		return err
	}
	for _, row := range approvals {
		if err := moveApproval(ctx, tx, row); err != nil {
			return fmt.Errorf("moving the approval %s of %s: %w", row.id, row.agora, err)
		}
	}
	if _, err := tx.ExecContext(ctx, `UPDATE offers SET at = $1`, time.Now().UnixMicro()); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `DROP TABLE approvals`)
	return err
}

func readApprovals(ctx context.Context, tx *sql.Tx) (approvals []approvalRow, err error) {
	rows, err := tx.QueryContext(ctx, `SELECT agora, id, status, body, seq FROM approvals`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row approvalRow
		if err := rows.Scan(&row.agora, &row.id, &row.status, &row.body, &row.seq); err != nil {
			return nil, err
		}
		approvals = append(approvals, row)
	}
	return approvals, rows.Err()
}

func moveApproval(ctx context.Context, tx *sql.Tx, row approvalRow) error {
	var parts struct{ Approval, Sale json.RawMessage }
	var facts struct {
		Approval struct {
			Buyer   string
			Expires time.Time
		}
		Sale struct{ Mission int64 }
	}
	// A row that cannot be read moves as it is, for an audit to find. It must not keep the rest from opening.
	body, legs := row.body, row.body
	readable := json.Unmarshal([]byte(row.body), &parts) == nil && json.Unmarshal([]byte(row.body), &facts) == nil
	buyer, mission, pending := agora.ID(facts.Approval.Buyer), facts.Sale.Mission, row.status == "pending"
	if readable {
		buy, err := heldBuy(ctx, tx, row, buyer)
		if err != nil {
			return err
		}
		body = fmt.Sprintf(`{"approval":%s,"number":%d,"mission":%d,"replyTo":%q}`, parts.Approval, row.seq, mission, buy)
		legs = "[" + string(parts.Sale) + "]"
	}
	var due any
	if pending && readable {
		due = Micros(facts.Approval.Expires)
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO processes (agora, kind, id, seq, agent, mission, open, due_at, body)
		VALUES ($1, 'approval', $2, $3, $4, $5, $6, $7, $8)`, row.agora, row.id, row.seq, buyer, mission, pending, due, body)
	if err != nil {
		return err
	}
	status := cmp.Or(map[string]string{"pending": "pending", "approved": "posted"}[row.status], "void")
	_, err = tx.ExecContext(ctx, `INSERT INTO holds (agora, kind, id, status, legs) VALUES ($1, 'approval', $2, $3, $4)`,
		row.agora, row.id, status, legs)
	return err
}

// heldBuy returns the id of the BUY that waits for an approval, which format 1 kept only in the conversation.
func heldBuy(ctx context.Context, tx *sql.Tx, row approvalRow, buyer string) (string, error) {
	var body []byte
	err := tx.QueryRowContext(ctx, `SELECT body FROM conversations WHERE agora = $1 AND agent = $2`, row.agora, buyer).
		Scan(&body)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return "", err
	}
	var conversation struct {
		Holds []struct{ ApprovalID, Buy string }
	}
	_ = json.Unmarshal(body, &conversation) // a damaged conversation is set aside when it is next read
	for _, hold := range conversation.Holds {
		if hold.ApprovalID == row.id {
			return hold.Buy, nil
		}
	}
	return "", nil
}
