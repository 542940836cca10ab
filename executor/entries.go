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

// StreamFile is File for a conversation that may be too large for memory. It calls visit at least once, each time
// with the same summary and the next entries that the conversation had then. A slow visit holds up nobody else.
// If the conversation is cleared meanwhile, the error has the code cleared.
func (e *Executor) StreamFile(ctx context.Context, agentName, agoraName string, visit func(File) error) error {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return err
	}
	var part File
	var first *engine.Conversation
	var visited int64
	readPart := func(t *exchange.Turn) error {
		c, err := t.Conversations.Get(agentName)
		switch {
		case visited > 0 && (err != nil || c.Mission != first.Mission):
			return agora.Errorf(agora.CodeCleared, "the conversation of %s went away while it was read", first.Agent)
		case err != nil:
			return err
		case visited == 0:
			first, part.Summary = c, c.Summary()
		}
		part.Conversation = t.Conversations.Entries(c, visited, int(first.Entries-visited))
		return nil
	}
	for {
		if err := m.Read(ctx, readPart); err != nil {
			return err
		}
		visited += int64(len(part.Conversation))
		if err := visit(part); err != nil || visited == first.Entries || len(part.Conversation) == 0 {
			return err
		}
	}
}
