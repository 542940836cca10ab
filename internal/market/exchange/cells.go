package exchange

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/mind/think"
)

// Cells is the market as an agent's code sees it.
type Cells struct{ *Turn }

// Inquiry is a QUERY that a cell has sent.
type Inquiry struct {
	Buyer   string
	Mission int64
	id      string
	// after counts the conversation's entries before it.
	after int64
}

// View returns what a hosted buyer knows, or would know if it began now.
func (t Cells) View(name string) (agent.View, error) {
	member, err := t.Roster.HostedBuyer(name)
	if err != nil {
		return agent.View{}, err
	}
	c := t.books.Conversations.Get(agora.ID(name))
	if c == nil {
		c = t.Config.Flow.Begin(t.Config.Name, t.Rules, member.Definition, 0, nil)
	}
	view := think.Standing(c, t.Moment)
	// What is held for an approval cannot be spent again.
	_, view.Spent = c.Committed()
	t.Order.Arrange(&view)
	return view, nil
}

// Enter returns a hosted buyer's conversation, and begins it if need be without asking it to go on.
func (t Cells) Enter(name string) (*engine.Conversation, error) {
	member, err := t.Roster.HostedBuyer(name)
	if err != nil {
		return nil, err
	}
	c, err := t.Conversations.ongoing(member)
	if err != nil {
		return nil, err
	}
	return c, t.Conversations.Step(c, engine.Tick{})
}

// Inquire sends a cell's QUERY like any other, but outside a plan.
func (t Cells) Inquire(c *engine.Conversation, query agora.Message) (Inquiry, error) {
	flow, err := t.Conversations.Flow(c)
	if err == nil {
		err = flow.CanInquire(c)
	}
	if err != nil {
		return Inquiry{}, err
	}
	routed, err := route(t.Turn, c, agent.Proposal{Message: query}, false)
	if err != nil {
		return Inquiry{}, err
	}
	inquiry := Inquiry{Buyer: c.Agent, Mission: c.Mission, id: routed.Message.ID, after: c.Entries}
	return inquiry, t.Conversations.Step(c, engine.Inquired{Routed: routed})
}

// Answers returns the replies to an inquiry once no more can come, in the agora's offerOrder.
func (t Cells) Answers(inquiry Inquiry) (replies []agora.Message, done bool) {
	c := t.Conversations.Mission(inquiry.Buyer, inquiry.Mission)
	if c == nil || c.Inquiring(inquiry.id) {
		return nil, c == nil
	}
	for _, entry := range t.books.Entries.Talk(c, c.Entries-inquiry.after) {
		replies = append(replies, *entry.Message)
	}
	replies = slices.DeleteFunc(replies, func(m agora.Message) bool { return m.ReplyTo != inquiry.id })
	shuffle(t.Order, c.Agent, replies, func(m agora.Message) string { return m.From })
	return replies, true
}
