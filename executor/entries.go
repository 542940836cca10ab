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
// A page of large entries has fewer than the limit, so only a nil Next marks the end.
func (e *Executor) Entries(ctx context.Context, agentName, agoraName string, page Page) (excerpt Excerpt, err error) {
	skipped, err := strconv.ParseInt(cmp.Or(page.After, "0"), 10, 64)
	if err != nil || skipped < 0 {
		return excerpt, agora.Errorf(agora.CodeInvalid, "cursor: %.40q is not a number of entries", page.After)
	}
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return excerpt, err
	}
	limit, err := page.limit()
	if err != nil {
		return excerpt, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		c, err := t.Conversations.Get(agentName)
		if err != nil {
			return err
		}
		excerpt.Summary = c.Summary()
		if skipped == 0 {
			excerpt.Flow = flowOf(t, c)
		}
		excerpt.Items = append([]engine.Entry{}, t.Conversations.Entries(c, skipped, limit)...)
		next := skipped + int64(len(excerpt.Items))
		if len(excerpt.Items) > 0 && next < c.Entries {
			excerpt.Next = new(strconv.FormatInt(next, 10))
		}
		return nil
	})
	return excerpt, err
}

func allEntries(t *exchange.Turn, c *engine.Conversation) []engine.Entry {
	all := []engine.Entry{}
	for {
		entries := t.Conversations.Entries(c, int64(len(all)), maxLimit)
		if len(entries) == 0 {
			return all
		}
		all = append(all, entries...)
	}
}

// flowOf returns nil for a seller, who follows none.
func flowOf(t *exchange.Turn, c *engine.Conversation) *engine.FlowSpec {
	flow, err := t.Conversations.Flow(c)
	if err != nil {
		return nil
	}
	return new(flow.Spec())
}
