package store

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/pgtest"
)

func TestOlderReceiptsAndApprovalsCanBeFoundAfterTheMigration(t *testing.T) {
	const formatBeforeOwners, receipts = 8, 502
	paid := time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)
	fill := func(tx *Tx) error {
		for seq := 1; seq <= receipts; seq++ {
			body := `{"buyer": "Mrs Okafor", "seller": "MOE", "at": "2024-05-20T12:00:00+03:00"}`
			if seq == 1 {
				body = "{"
			}
			tx.Exec(`INSERT INTO receipts VALUES ('a', $1, $2, 1, 1, $3, '[]')`, seq, fmt.Sprint("o", seq), body)
		}
		tx.Exec(`INSERT INTO processes (agora, kind, id, seq, agent, mission, open, body)
			VALUES ('a', 'approval', 'a1', 1, 'x', 1, FALSE, $1)`,
			`{"approval": {"id": "a1", "status": "approved", "receiptId": "r2", "receiptIds": ["r2", "r502"]}}`)
		return nil
	}
	count := func(tx *Tx) error {
		got := fmt.Sprint(
			tx.Number(`SELECT COUNT(*) FROM receipts WHERE buyer = 'mrs-okafor' AND seller = 'moe' AND at = $1`, paid.UnixMicro()),
			tx.Number(`SELECT COUNT(*) FROM receipts WHERE approval = 'a1'`),
			tx.Number(`SELECT COUNT(*) FROM processes WHERE approval_status = 'approved'`))
		if got != "501 2 1" {
			return fmt.Errorf("receipts, approved receipts and approvals: %s", got)
		}
		return nil
	}
	run := func(t *testing.T, database string) {
		place := Place{Workspace: t.TempDir(), Database: database}
		inFormat := func(format int64, use func(*Tx) error) {
			s, err := open(t.Context(), place, opening{format: format, upgrade: true})
			if err == nil {
				err = errors.Join(s.Write(t.Context(), "a", use), s.Close())
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		inFormat(formatBeforeOwners, fill)
		inFormat(Format(), count)
	}
	t.Run("SQLite", func(t *testing.T) { run(t, "") })
	t.Run("PostgreSQL", func(t *testing.T) { run(t, pgtest.Start(t).NewDatabase()) })
}
