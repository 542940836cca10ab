package ledger

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/store"
)

// ofOwner selects the receipts of the owner $2. Only with its last condition is the partial index used.
const ofOwner = ` FROM receipts WHERE agora = $1 AND owner = $2 AND owner <> ''`

// NewestOf is Newest for the owner with an id.
func (r Receipts) NewestOf(owner string, limit int) []agora.Receipt {
	return store.Batch[agora.Receipt](r.books.Tx, limit, `SELECT body`+ofOwner+` ORDER BY seq DESC`, r.agora, owner)
}

// TurnoverOf is Turnover for the owner with an id.
func (r Receipts) TurnoverOf(owner string) (sales int64, total agora.Money) {
	sales, paid := r.sum(ofOwner, r.agora, owner)
	_, refunded := r.sum(` FROM refunds WHERE agora = $1 AND receipt IN (SELECT seq`+ofOwner+`)`, r.agora, owner)
	return sales, paid.Sub(refunded)
}
