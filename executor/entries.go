package executor

import (
	"cmp"
	"context"
	"strconv"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/exchange"
)

// Excerpt is a page of a conversation's entries, with its summary at the same moment.
type Excerpt struct {
	List[engine.Entry]
	Summary Summary `json:"summary"`
	// Flow is the one that a buyer's conversation began with. Only the first page has it.
	Flow *engine.FlowSpec `json:"flow,omitempty"`
}

// Entries lists a conversation's entries, oldest first. The cursor is the number of
// entries to leave out. Within one mission, entries are only ever added.
func (e *Executor) Entries(ctx context.Context, agentName, agoraName string, page Page) (excerpt Excerpt, err error) {
	skipped, err := strconv.ParseInt(cmp.Or(page.After, "0"), 10, 64)
	if err != nil || skipped < 0 {
		return excerpt, agora.Errorf(agora.CodeInvalid, "cursor: %.40q is not a number of entries", page.After)
	}
	if _, err := e.marketOf(agentName, agoraName); err != nil {
		return excerpt, err
	}
	var fault error
	cursor := func(engine.Entry) string {
		return strconv.FormatInt(skipped+int64(cmp.Or(page.Limit, defaultLimit)), 10)
	}
	excerpt.List, err = list(ctx, e, agoraName, page, cursor, func(t *exchange.Turn, count int) []engine.Entry {
		var c *engine.Conversation
		if c, fault = t.Conversations.Get(agentName); fault != nil {
			return nil
		}
		excerpt.Summary = c.Summary()
		if skipped == 0 {
			excerpt.Flow = flowOf(t, c)
		}
		return t.Conversations.Entries(c, skipped, count)
	})
	return excerpt, cmp.Or(err, fault)
}

// flowOf returns nil for a seller, who follows none.
func flowOf(t *exchange.Turn, c *engine.Conversation) *engine.FlowSpec {
	flow, err := t.Conversations.Flow(c)
	if err != nil {
		return nil
	}
	return new(flow.Spec())
}
