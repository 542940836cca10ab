// Package audit recomputes a workspace's books from its receipts, and says where
// anything stored disagrees with them. It changes nothing, and is safe beside a server.
package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

// Kind says which promise a violation breaks.
type Kind string

// The kinds.
const (
	Money   Kind = "money"
	Budget  Kind = "budget"
	Limit   Kind = "limit"
	Stock   Kind = "stock"
	Offer   Kind = "offer"
	Hold    Kind = "hold"
	Escrow  Kind = "escrow"
	Order   Kind = "order"
	Auction Kind = "auction"
	Success Kind = "success"
	File    Kind = "file"
	Damage  Kind = "damage"

	Reputation Kind = "reputation"
)

// Violation is a broken promise.
type Violation struct {
	Agora string `json:"agora,omitempty"`
	Kind  Kind   `json:"kind"`
	Text  string `json:"text"`
}

// Totals say what was checked in an agora.
type Totals struct {
	Agora         string      `json:"agora"`
	Conversations int         `json:"conversations"`
	Receipts      int         `json:"receipts"`
	Paid          agora.Money `json:"paid"`
	Holds         int         `json:"holds"`
	// FilesBehind counts files that are missing or at another revision, while a server
	// is at work or after one was cut off. At other times these are violations.
	FilesBehind int `json:"filesBehind"`
	// Orders is nil for an agora that has had none.
	Orders *OrderTotals `json:"orders,omitempty"`
}

// Report is the outcome of an audit.
type Report struct {
	Agoras     []Totals    `json:"agoras"`
	Violations []Violation `json:"faults"`
}

// audit is that of one agora.
type audit struct {
	Totals
	report   *Report
	books    *store.Books
	currency agora.Currency
	ledger   ledger.Rows
	// missions holds what the receipts and holds add up to.
	missions map[int64]*mission
	// processes are the stored ones, and orders those among them that can be read, by id.
	processes []storedProcess
	orders    map[string]process.Order
	// bids are what the standing bids reserve.
	bids []ledger.Leg
}

type mission struct {
	account  *ledger.AccountRow
	receipts []agora.Receipt
	// paid is net of refunds.
	paid, held int64
	holds      []string
	bids       []agora.Offer
}

// Run audits one snapshot of the database, and the files beside it.
func Run(ctx context.Context, s *store.Store) (Report, error) {
	report := Report{Agoras: []Totals{}, Violations: []Violation{}}
	mayBeBehind := s.FilesMayBeBehind()
	err := s.Read(ctx, func(tx *store.Tx) error {
		for _, finding := range tx.Corruption() {
			report.Violations = append(report.Violations, Violation{Kind: Damage, Text: "SQLite reports: " + finding})
		}
		// A folder of files with no books behind it is what a lost database leaves.
		for _, id := range slices.Compact(slices.Sorted(slices.Values(append(tx.AgoraIDs(), s.AgorasWithFiles()...)))) {
			a := &audit{Totals: Totals{Agora: id}, report: &report, books: tx.Books(id), missions: map[int64]*mission{}}
			for _, table := range a.books.Unreadable() {
				a.violation(Damage, "the table %s has rows that cannot be read", table)
			}
			a.checkLedger()
			a.checkReputations()
			a.checkPastMissions()
			a.checkConversations(s.FilesByID(id), mayBeBehind)
			report.Agoras = append(report.Agoras, a.Totals)
		}
		return ctx.Err()
	})
	return report, err
}

func (a *audit) violation(kind Kind, format string, args ...any) {
	a.report.Violations = append(a.report.Violations, Violation{a.Agora, kind, fmt.Sprintf(format, args...)})
}

func (a *audit) mission(number int64) *mission {
	if a.missions[number] == nil {
		a.missions[number] = new(mission)
	}
	return a.missions[number]
}

func (a *audit) money(minor int64) agora.Money { return a.currency.FromMinor(minor) }
