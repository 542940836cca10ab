package process

import (
	"fmt"

	"github.com/agora/agora/agora"
)

// ApprovalFilter selects approvals. Its zero value selects all.
type ApprovalFilter struct {
	Status agora.ApprovalStatus
	// Buyer and Owner are names or ids.
	Buyer, Owner string
	// Closed selects those that are no longer pending. NewestFirst turns the list round.
	Closed, NewestFirst bool
}

// Approvals returns up to limit approvals after the one with a number.
func (t Table) Approvals(filter ApprovalFilter, after int64, limit int) []Row {
	// The kind and "open" are named outright, since only then does either database use the partial indexes.
	beyond, order := direction(filter.NewestFirst, after)
	condition, args := `kind = 'approval' AND `+beyond, []any{after, limit}
	if filter.Status == agora.Pending {
		condition += ` AND open`
	}
	if filter.Closed {
		condition += ` AND NOT open`
	}
	for _, column := range [][2]string{
		{"approval_status", string(filter.Status)}, {"agent", filter.Buyer}, {"approval_owner", filter.Owner},
	} {
		if column[1] != "" {
			args = append(args, agora.ID(column[1]))
			condition += fmt.Sprintf(` AND %s = $%d`, column[0], 1+len(args))
		}
	}
	return t.where(condition+` ORDER BY `+order+` LIMIT $3`, args...)
}

// Approver returns who decided the approval with an id, or "" if that is not known.
func (t Table) Approver(id string) string {
	if id == "" {
		return ""
	}
	row, _ := t.Get(Key{KindApproval, id})
	state, _ := row.State() // an audit finds one that is missing or cannot be read
	approval, _ := state.(Approval)
	return approval.DecidedBy
}

// indexApproval writes the columns that only an approval has in its row.
func (t Table) indexApproval(state State) {
	if a, ok := state.(Approval); ok {
		t.books.Exec(`UPDATE processes SET approval_owner = $3, approval_status = $4
			WHERE agora = $1 AND kind = 'approval' AND id = $2`, t.agora, a.ID, agora.ID(a.Owner), string(a.Status))
	}
}
