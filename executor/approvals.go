package executor

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/process"
)

// maxComment is the most characters in a decision's comment.
const maxComment = 2000

// Approvals lists the purchases that wait for a person, oldest first.
func (e *Executor) Approvals(ctx context.Context, agoraName string, page Page) (List[agora.Approval], error) {
	return e.FindApprovals(ctx, agoraName, ApprovalFilter{Status: agora.Pending}, page)
}

// ApprovalFilter selects approvals. A field that is empty selects all.
type ApprovalFilter struct {
	Status agora.ApprovalStatus
	// Owner is the one that the buyer had when it asked.
	Buyer, Owner string
	// Closed selects those that are no longer pending. NewestFirst turns the list round.
	Closed, NewestFirst bool
}

// FindApprovals lists approvals, oldest first. They outlast their conversations and their buyers.
func (e *Executor) FindApprovals(
	ctx context.Context, agoraName string, filter ApprovalFilter, page Page,
) (List[agora.Approval], error) {
	statuses := []agora.ApprovalStatus{agora.Pending, agora.Approved, agora.Refused, agora.Expired, agora.Void}
	if filter.Status != "" && !slices.Contains(statuses, filter.Status) {
		return List[agora.Approval]{}, agora.Errorf(agora.CodeInvalid, "status: %.40q is none of %v", filter.Status, statuses)
	}
	after, err := page.number("a")
	if err != nil {
		return List[agora.Approval]{}, err
	}
	filter.Owner = narrow(ctx, filter.Owner)
	cursor := func(a agora.Approval) string { return a.ID }
	return list(ctx, e, agoraName, page, cursor, func(t *exchange.Turn, count int) []agora.Approval {
		return t.Approvals.Find(process.ApprovalFilter(filter), after, count)
	})
}

// Approval returns the approval with an id, decided or not.
func (e *Executor) Approval(ctx context.Context, agoraName, id string) (approval agora.Approval, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return approval, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		if err := checkApproval(ctx, t, id); err != nil {
			return err
		}
		approval, err = t.Approvals.Get(id)
		return err
	})
	return approval, err
}

// Decide settles or releases a held purchase. Each is decided at most once.
func (e *Executor) Decide(ctx context.Context, agoraName, id string, approve bool) (agora.Approval, error) {
	return e.DecideWith(ctx, agoraName, id, Decision{Approve: approve})
}

// Decision is a person's answer to an approval.
type Decision struct {
	Approve bool
	// By names the person, and Comment gives the reason in up to 2,000 characters. The approval keeps both.
	By, Comment string
}

// DecideWith is like Decide, and records who decided and why.
func (e *Executor) DecideWith(
	ctx context.Context, agoraName, id string, d Decision,
) (approval agora.Approval, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return approval, err
	}
	if length := utf8.RuneCountInString(d.Comment); length > maxComment {
		return approval, agora.Errorf(agora.CodeTooLarge,
			"comment: it has %d characters, and the limit is %d", length, maxComment)
	}
	err = m.WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) (err error) {
		if err := checkApproval(ctx, t, id); err != nil {
			return err
		}
		if first {
			err = t.Approvals.Decide(id, process.Decided{Approve: d.Approve, By: d.By, Comment: d.Comment})
		}
		if err == nil {
			approval, err = t.Approvals.Get(id)
		}
		return err
	})
	return approval, err
}
