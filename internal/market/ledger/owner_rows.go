package ledger

// OwnerRow is an owner's account as it is stored, for an audit. Times are microseconds, and amounts minor units.
type OwnerRow struct {
	Owner                   string
	Start, End, Spent, Held int64
}

// Rows reads every account.
func (o Owners) Rows() (rows []OwnerRow) {
	var r OwnerRow
	o.books.Each([]any{&r.Owner, &r.Start, &r.End, &r.Spent, &r.Held}, func() { rows = append(rows, r) },
		`SELECT owner, period_start, period_end, spent, held FROM owner_accounts WHERE agora = $1 ORDER BY owner`, o.agora)
	return rows
}
