package mcp

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
)

func awaitApproval(id string) string {
	return fmt.Sprintf("A person must approve %s, and nothing is paid until then. "+
		"Tell the user, and call wait with this approvalId to learn the decision.", id)
}

// recall finds a purchase among the replies in the buyer's conversation, of which about picks the right ones.
// The error is also for one that was held and then released.
func (c caller) recall(ctx context.Context, about func(agora.Message) bool) (_ purchase, found bool, _ error) {
	file, err := c.executor.File(ctx, c.account.Agent, c.account.Agora)
	if err != nil {
		return purchase{}, false, err
	}
	var replies []agora.Message
	for _, entry := range file.Conversation {
		m := entry.Message
		if m != nil && m.From == agora.Market && (m.Receipt != nil || m.ApprovalID != "") && about(*m) {
			replies = append(replies, *m)
		}
	}
	made, err := purchaseFrom(replies)
	for i, receipt := range made.Receipts {
		made.Receipts[i] = withoutLabels(receipt)
	}
	return made, len(replies) > 0, err
}

// withoutLabels drops the tags and aliases of a receipt from the conversation, since they tell
// of goals that may be hidden. asShownIn brings back those that the buyer may see.
func withoutLabels(r agora.Receipt) agora.Receipt {
	r.SellerTags, r.Items = nil, slices.Clone(r.Items)
	for i := range r.Items {
		r.Items[i].Aliases = nil
	}
	return r
}

// asShownIn replaces each of the receipts that a mission has with the mission's own.
func asShownIn(m agora.Mission, receipts []agora.Receipt) []agora.Receipt {
	for i, receipt := range receipts {
		if own := slices.IndexFunc(m.Receipts, func(r agora.Receipt) bool { return r.ID == receipt.ID }); own >= 0 {
			receipts[i] = m.Receipts[own]
		}
	}
	return receipts
}

// awaitDecision returns what has become of a held purchase, once that is known or the patience is over.
func (c caller) awaitDecision(ctx context.Context, approvalID string) (result waitResult, _ error) {
	// A cursor beyond the end of an inbox stands for its end. It is taken first, so that no decision slips by.
	poll := executor.Poll{Cursor: strconv.FormatInt(math.MaxInt64, 10)}
	_, cursor, err := c.mailboxes.Read(ctx, c.account.Agora, c.account.Agent, poll)
	if err != nil {
		return result, err
	}
	for deadline := time.Now().Add(c.patience); ; {
		made, found, err := c.recall(ctx, func(m agora.Message) bool { return m.ApprovalID == approvalID })
		switch {
		case err != nil:
			return result, err
		case !found:
			return result, agora.Errorf(agora.CodeUnknownApproval, "approvalId: this mission has no approval %.40q", approvalID)
		case made.ApprovalID == "":
			return waitResult{Receipts: made.Receipts, guidance: guidance{Notice: sellersWords}}, nil
		case !time.Now().Before(deadline):
			const next = "Nobody has decided yet. Remind the user, or call wait with this approvalId again."
			return waitResult{Waiting: true, guidance: guidance{Next: next}}, nil
		}
		poll = executor.Poll{Cursor: cursor, Wait: time.Until(deadline)}
		_, cursor, err = c.mailboxes.Read(ctx, c.account.Agora, c.account.Agent, poll)
		if err != nil {
			return result, err
		}
	}
}
