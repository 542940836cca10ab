package engine

import (
	"maps"
	"slices"
)

// Clone returns a conversation that can be stepped without changing this one. The two
// share only what is replaced whole and never edited, such as a goal or an offer's items.
func (c *Conversation) Clone() *Conversation {
	d := c.Snapshot()
	d.Receipts, d.Offers, d.Inquiries = slices.Clone(c.Receipts), slices.Clone(c.Offers), slices.Clone(c.Inquiries)
	for i, request := range c.Requests {
		d.Requests[i].Replies = slices.Clone(request.Replies)
	}
	if c.Round != nil {
		d.Round.Awaited = slices.Clone(c.Round.Awaited)
	}
	return d
}

// Snapshot is like Clone, but also shares the lists that can grow long: receipts, offers, open questions and
// gathered replies. A step copies such a list before it changes it, and so must anyone else.
func (c *Conversation) Snapshot() *Conversation {
	d := *c
	d.Receipts, d.Offers, d.Inquiries = slices.Clip(c.Receipts), slices.Clip(c.Offers), slices.Clip(c.Inquiries)
	d.Values, d.Kernels, d.Mandate.Derived = maps.Clone(c.Values), maps.Clone(c.Kernels), maps.Clone(c.Mandate.Derived)
	d.Met, d.Holds, d.Passed = slices.Clone(c.Met), slices.Clone(c.Holds), slices.Clone(c.Passed)
	d.Orders, d.OrderTriggers, d.Bids = slices.Clone(c.Orders), slices.Clone(c.OrderTriggers), slices.Clone(c.Bids)
	d.OrderNews = slices.Clone(c.OrderNews)
	d.Restocks, d.Heard, d.Workings.Uses = slices.Clone(c.Restocks), slices.Clone(c.Heard), slices.Clone(c.Workings.Uses)
	d.ToolCalls, d.Waiting, d.Requests = slices.Clone(c.ToolCalls), slices.Clone(c.Waiting), slices.Clone(c.Requests)
	for i, request := range c.Requests {
		d.Requests[i].Replies = slices.Clip(request.Replies)
	}
	if c.Round != nil {
		d.Round = new(*c.Round)
		d.Round.Pending, d.Round.Awaited = slices.Clone(c.Round.Pending), slices.Clip(c.Round.Awaited)
		d.Round.Closed = slices.Clone(c.Round.Closed)
	}
	return &d
}

// without returns a list without some of its elements. It leaves the list as it is, since a snapshot may share it.
func without[T any](list []T, drop func(*T) bool) []T {
	first := 0
	for first < len(list) && !drop(&list[first]) {
		first++
	}
	if first == len(list) {
		return list
	}
	kept := append(make([]T, 0, len(list)), list[:first]...)
	for i := first + 1; i < len(list); i++ {
		if !drop(&list[i]) {
			kept = append(kept, list[i])
		}
	}
	return kept
}
