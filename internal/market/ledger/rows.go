package ledger

import "github.com/agora/agora/agora"

// Rows is every row of a ledger as it is stored, for an audit.
// Amounts are minor units, and a body is JSON that may be unreadable.
type Rows struct {
	Accounts []AccountRow
	Offers   map[string]OfferRow
	Stock    []StockRow
	Receipts []ReceiptRow
	Holds    []HoldRow
	// Refunded holds the sum of each receipt's refunds, by the receipt's number.
	Refunded map[int64]int64
	// Refunds holds each receipt's refunds in their order, by the same number.
	Refunds map[int64][]RefundRow
	// Escrows holds where the money of each order is, by the number of its receipt.
	Escrows map[int64]EscrowRow
	// Balances holds what orders have paid out to each seller, by its id.
	Balances map[string]agora.Money
}

// RefundRow is money that has gone back. At is in microseconds.
type RefundRow struct{ Total, At int64 }

// EscrowRow is the money of an order that has not gone back.
type EscrowRow struct {
	Seller        string
	Held, PaidOut int64
	// Restocked says that its goods are in stock again.
	Restocked bool
}

// AccountRow is a mission's money.
type AccountRow struct {
	Buyer                                 string
	Mission, Budget, Opening, Spent, Held int64
	Imported                              bool
}

// OfferRow is an offer that was held or bought, or that has a receipt.
type OfferRow struct {
	Status         OfferStatus
	Mission, Total int64
	Body           []byte
}

// StockRow is what a seller has sold and holds of a ware.
type StockRow struct {
	Seller, Ware      string
	Tally, Sold, Held int64
}

// ReceiptRow is a payment.
type ReceiptRow struct {
	Offer               string
	Seq, Mission, Total int64
	Body, Draws         []byte
	// These are the columns by which it is found. At is in microseconds.
	Buyer, Seller, Owner, Approval string
	At                             int64
	Allowance                      []byte
}

// HoldRow is a hold, ended or not.
type HoldRow struct {
	Reason
	Status HoldStatus
	Legs   []byte
}

// Rows reads the whole ledger.
func (l Ledger) Rows() Rows {
	rows := Rows{Offers: map[string]OfferRow{}}
	var a AccountRow
	l.books.Each([]any{&a.Buyer, &a.Mission, &a.Budget, &a.Opening, &a.Spent, &a.Held, &a.Imported},
		func() { rows.Accounts = append(rows.Accounts, a) },
		`SELECT buyer, mission, budget, opening, spent, held, imported FROM accounts WHERE agora = $1 ORDER BY mission`,
		l.agora)
	var id string
	var o OfferRow
	l.books.Each([]any{&id, &o.Status, &o.Mission, &o.Total, &o.Body}, func() { rows.Offers[id] = o },
		`SELECT id, status, mission, total, body FROM offers WHERE agora = $1
			AND (status IN ('held', 'released', 'bought') OR id IN (SELECT offer FROM receipts WHERE agora = $1))`, l.agora)
	var s StockRow
	l.books.Each([]any{&s.Seller, &s.Ware, &s.Tally, &s.Sold, &s.Held}, func() { rows.Stock = append(rows.Stock, s) },
		`SELECT seller, ware, tally, sold, held FROM stock WHERE agora = $1 ORDER BY seller, ware`, l.agora)
	var r ReceiptRow
	l.books.Each([]any{
		&r.Offer, &r.Seq, &r.Mission, &r.Total, &r.Body, &r.Draws,
		&r.Buyer, &r.Seller, &r.Owner, &r.Approval, &r.At, &r.Allowance,
	}, func() { rows.Receipts = append(rows.Receipts, r) },
		`SELECT offer, seq, mission, total, body, draws, buyer, seller, owner, approval, at, allowance
		FROM receipts WHERE agora = $1 ORDER BY seq`, l.agora)
	var h HoldRow
	l.books.Each([]any{&h.Kind, &h.ID, &h.Status, &h.Legs}, func() { rows.Holds = append(rows.Holds, h) },
		`SELECT kind, id, status, legs FROM holds WHERE agora = $1 ORDER BY kind, length(id), id`, l.agora)
	l.readRefunds(&rows)
	l.readEscrows(&rows)
	return rows
}

func (l Ledger) readRefunds(rows *Rows) {
	rows.Refunded, rows.Refunds = map[int64]int64{}, map[int64][]RefundRow{}
	var receipt int64
	var r RefundRow
	l.books.Each([]any{&receipt, &r.Total, &r.At}, func() {
		rows.Refunded[receipt] += r.Total
		rows.Refunds[receipt] = append(rows.Refunds[receipt], r)
	}, `SELECT receipt, total, at FROM refunds WHERE agora = $1 ORDER BY receipt, seq`, l.agora)
}

func (l Ledger) readEscrows(rows *Rows) {
	rows.Escrows, rows.Balances = map[int64]EscrowRow{}, map[string]agora.Money{}
	var receipt int64
	var e EscrowRow
	l.books.Each([]any{&receipt, &e.Seller, &e.Held, &e.PaidOut, &e.Restocked}, func() { rows.Escrows[receipt] = e },
		`SELECT receipt, seller, held, paid_out, restocked FROM escrows WHERE agora = $1`, l.agora)
	var seller string
	var billions, rest int64
	l.books.Each([]any{&seller, &billions, &rest}, func() { rows.Balances[seller] = sumOf(l.books, billions, rest) },
		`SELECT seller, billions, rest FROM balances WHERE agora = $1`, l.agora)
}
