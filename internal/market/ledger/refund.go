package ledger

import (
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// Refund gives money of a receipt back to its mission's account, at a market time.
// A receipt's refunds together never pass its total. The goods stay sold.
func (l Ledger) Refund(receiptID string, amount agora.Money, at time.Time) error {
	number := ReceiptNumber(receiptID)
	refunded := amount.Minor() > 0 && l.books.Exec(`INSERT INTO refunds (agora, receipt, seq, total, at)
		SELECT agora, seq, 1 + (SELECT COUNT(*) FROM refunds WHERE agora = $1 AND receipt = $2),
			CAST($3 AS BIGINT), CAST($4 AS BIGINT)
		FROM receipts WHERE agora = $1 AND seq = $2
			AND $3 + (SELECT COALESCE(SUM(total), 0) FROM refunds WHERE agora = $1 AND receipt = $2) <= total`,
		l.agora, number, amount.Minor(), store.Micros(at))
	if !refunded {
		return agora.Errorf(agora.CodeConflict, "the receipt %s does not have %s left to refund", receiptID, amount)
	}
	l.Owners.refund(number, amount.Minor())
	l.books.Exec(`UPDATE accounts SET spent = spent - $3
		WHERE agora = $1 AND mission = (SELECT mission FROM receipts WHERE agora = $1 AND seq = $2)`, l.agora, number,
		amount.Minor())
	l.Escrow.withdraw(number, amount.Minor())
	return nil
}

// Refundable returns what a receipt's refunds have left of its total.
func (l Ledger) Refundable(receiptID string) agora.Money {
	return l.money(l.books.Number(`SELECT
		CAST(total - (SELECT COALESCE(SUM(total), 0) FROM refunds WHERE agora = $1 AND receipt = $2) AS BIGINT)
		FROM receipts WHERE agora = $1 AND seq = $2`, l.agora, ReceiptNumber(receiptID)))
}
