package executor

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
)

// The size of a page.
const (
	defaultLimit = 100
	maxLimit     = 1000
)

// Page asks for a part of a list.
type Page struct {
	// After is the Next of the page before, or empty for the first.
	After string
	// Limit is 1 to 1,000. Zero means 100.
	Limit int
}

func (p Page) limit() (int, error) {
	limit := cmp.Or(p.Limit, defaultLimit)
	if limit < 1 || limit > maxLimit {
		return 0, agora.Errorf(agora.CodeInvalid, "limit: %d is not between 1 and %d", limit, maxLimit)
	}
	return limit, nil
}

// number reads a cursor that is an id such as "r12".
func (p Page) number(prefix string) (int64, error) {
	after, err := strconv.ParseInt(strings.TrimPrefix(cmp.Or(p.After, "0"), prefix), 10, 64)
	if err != nil {
		return 0, agora.Errorf(agora.CodeInvalid, `cursor: %.40q is not the "next" of an earlier page`, p.After)
	}
	return after, nil
}

// List is a page of items.
type List[T any] struct {
	Items []T `json:"items"`
	// Next is nil on the last page.
	Next *string `json:"next"`
}

// readPage has read fill one page from a snapshot of an agora. Its Items are never nil, so their JSON is a list.
func readPage[T any](
	ctx context.Context, e *Executor, agoraName string, page Page,
	read func(t *exchange.Turn, limit int) (List[T], error),
) (List[T], error) {
	result := List[T]{Items: []T{}}
	limit, err := page.limit()
	if err != nil {
		return result, err
	}
	m, err := e.market(agoraName)
	if err != nil {
		return result, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		found, err := read(t, limit)
		result = List[T]{Items: append([]T{}, found.Items...), Next: found.Next}
		return err
	})
	return result, err
}

// list has fetch return one item more than the page holds, to learn whether another page follows.
func list[T any](
	ctx context.Context, e *Executor, agoraName string, page Page, cursor func(T) string,
	fetch func(t *exchange.Turn, count int) []T,
) (List[T], error) {
	return readPage(ctx, e, agoraName, page, func(t *exchange.Turn, limit int) (List[T], error) {
		items := fetch(t, limit+1)
		if len(items) > limit {
			return List[T]{Items: items[:limit], Next: new(cursor(items[limit-1]))}, nil
		}
		return List[T]{Items: items}, nil
	})
}

// Conversations lists the summaries of an agora's conversations, by agent id.
func (e *Executor) Conversations(ctx context.Context, agoraName string, page Page) (List[Summary], error) {
	cursor := func(s Summary) string { return agora.ID(s.Agent) }
	return list(ctx, e, agoraName, page, cursor, func(t *exchange.Turn, count int) (summaries []Summary) {
		var conversations []*engine.Conversation
		if owner := access.OwnerIn(ctx); owner != "" {
			conversations = t.Ownerships.Conversations(owner, page.After, count)
		} else {
			conversations = t.Conversations.List(page.After, count)
		}
		for _, c := range conversations {
			summaries = append(summaries, c.Summary())
		}
		return summaries
	})
}
