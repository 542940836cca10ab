package process

import "github.com/agora/agora/agora"

// The kind is named outright in these queries, since only then does either database use the partial index.

// LatestAuction returns the last run of the auction with an id.
func (t Table) LatestAuction(id string) (Row, bool) {
	// "0" is the character after "/".
	rows := t.where(`kind = 'auction' AND id > $2 AND id < $3 ORDER BY id DESC LIMIT 1`, id+"/", id+"0")
	if len(rows) == 0 {
		return Row{}, false
	}
	return rows[0], true
}

// Auctions returns up to limit auctions, open or not, after the one with a number.
func (t Table) Auctions(after int64, limit int) []Row {
	return t.where(`kind = 'auction' AND seq > $2 ORDER BY seq LIMIT $3`, after, limit)
}

// AuctionPage is Auctions in either order, and with a status unless that is empty. An auction counts as open here
// until it has released its quotes.
func (t Table) AuctionPage(status agora.AuctionStatus, newestFirst bool, after int64, limit int) []Row {
	beyond, order := direction(newestFirst, after)
	switch status {
	case agora.AuctionOpen:
		beyond += ` AND open`
	case agora.AuctionClosed:
		beyond += ` AND NOT open`
	}
	return t.where(`kind = 'auction' AND `+beyond+` ORDER BY `+order+` LIMIT $3`, after, limit)
}

// LastAuction returns the number of the newest auction, or 0.
func (t Table) LastAuction() int64 {
	return t.books.Number(`SELECT seq FROM processes WHERE agora = $1 AND kind = 'auction' ORDER BY seq DESC LIMIT 1`,
		t.agora)
}

// AwaitingAuctions returns those that have given remote agents time to quote.
func (t Table) AwaitingAuctions() []Row {
	return t.where(`kind = 'auction' AND open AND due_at IS NOT NULL`)
}
