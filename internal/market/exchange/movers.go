package exchange

import (
	"slices"

	"github.com/agora/agora/agora"
)

// ToMove reports whether the remote buyer with an id may send a message, and waits for nothing but a person.
func (t Conversations) ToMove(id string) bool {
	c := t.Stored(id)
	return c == nil || c.CanAct() == nil && !c.Busy() && (c.Round == nil || c.Round.Until.IsZero())
}

// anyToMove reports whether the clock must wait for one of the Movers.
func (t Conversations) anyToMove() bool { return slices.ContainsFunc(t.Movers, t.ToMove) }

// Owing returns the ids of the remote sellers whose reply a buyer waits for.
func (t Conversations) Owing() map[string]bool {
	owing := map[string]bool{}
	for _, c := range t.books.Conversations.Busy() {
		questions := c.Inquiries
		if c.Round != nil {
			questions = slices.Concat(questions, c.Round.Awaited)
		}
		for _, asked := range questions {
			if !asked.ReplyBy.IsZero() {
				owing[agora.ID(asked.Seller)] = true
			}
		}
	}
	return owing
}
