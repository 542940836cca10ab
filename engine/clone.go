package engine

import (
	"maps"
	"slices"
)

// Clone returns a conversation that can be stepped without changing this one. The two
// share only what is replaced whole and never edited, such as a goal or an offer's items.
func (c *Conversation) Clone() *Conversation {
	d := *c
	d.Values, d.Kernels, d.Mandate.Derived = maps.Clone(c.Values), maps.Clone(c.Kernels), maps.Clone(c.Mandate.Derived)
	d.Receipts, d.Met, d.Offers, d.Holds = slices.Clone(c.Receipts), slices.Clone(c.Met), slices.Clone(c.Offers), slices.Clone(c.Holds)
	d.Restocks, d.Heard, d.Workings.Uses = slices.Clone(c.Restocks), slices.Clone(c.Heard), slices.Clone(c.Workings.Uses)
	d.ToolCalls, d.Inquiries, d.Waiting = slices.Clone(c.ToolCalls), slices.Clone(c.Inquiries), slices.Clone(c.Waiting)
	d.Requests, d.Passed = slices.Clone(c.Requests), slices.Clone(c.Passed)
	for i, request := range c.Requests {
		d.Requests[i].Replies = slices.Clone(request.Replies)
	}
	if c.Round != nil {
		d.Round = new(*c.Round)
		d.Round.Pending, d.Round.Awaited = slices.Clone(c.Round.Pending), slices.Clone(c.Round.Awaited)
	}
	return &d
}
