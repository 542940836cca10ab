package exchange

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
)

// inquiry is a remote buyer's message that the market answers outside the buyer's flow, so that it
// is no step. Its methods that are named after actions are their handlers in the action table.
type inquiry struct {
	*Turn
	buyer   *roster.Member
	message agora.Message
	task    string
	answer  *agora.Message
}

// Status tells the buyer how its mission stands, also while that is paused and once it is over.
func (r *inquiry) Status() error {
	c, err := r.Conversations.ongoing(r.buyer)
	if err != nil {
		return err
	}
	if c.State == "" {
		if err := r.Conversations.Step(c, engine.Tick{}); err != nil {
			return err
		}
	}
	r.answer = &agora.Message{Action: agora.ActionAnswer, Mission: r.missionOf(c)}
	fitMission(r.answer)
	return nil
}

func (r *inquiry) missionOf(c *engine.Conversation) *agora.Mission {
	s := c.Summary()
	mission := &agora.Mission{
		Number: c.Mission, Status: string(s.Status), State: s.State, Reason: s.Reason, Task: r.task,
		Currency: r.Rules.Currency.String(), Budget: s.Budget, Spent: s.Spent, Remaining: s.Remaining,
		Deadline: s.Deadline, StepsLeft: max(c.StepsLeft(), 0), Directory: r.Rules.Directory,
		Offers: append([]agora.Offer{}, c.OpenOffers(r.Now)...), Receipts: s.Receipts, Refunded: s.Refunded,
	}
	mission.Orders, mission.MoreOrders = r.Orders.ofBuyer(c)
	mission.OwnerLimit = r.openLimitOf(c.Agent)
	mission.Auctions = r.Auctions.ofBuyer(c, false)
	mission.Period = r.Periods.forBuyer(c.Mandate)
	if r.Rules.ShowsReputation() {
		mission.MinReputation = c.Mandate.MinReputation
	}
	for _, goal := range s.Goals {
		mission.Goals = append(mission.Goals, agora.MissionGoal{Goal: goal.Goal, Met: goal.Met})
	}
	for _, hold := range c.Holds {
		if approval, err := r.Approvals.Get(hold.ApprovalID); err == nil {
			// The condition is its owner's. A buyer that knew it could split a purchase to stay below it.
			approval.Reason = ""
			mission.Approvals = append(mission.Approvals, approval)
		}
	}
	if c.Mandate.ScoreOnly {
		return hiddenGoals{r.Turn}.mission(*mission)
	}
	return mission
}

// fitMission leaves out the oldest offers, and then the oldest receipts, until a broker takes the message.
func fitMission(answer *agora.Message) {
	m := answer.Mission
	for len(m.Offers)+len(m.Receipts) > 0 && weigh(*answer) > maxGathered {
		if len(m.Offers) > 0 {
			m.Offers, m.MoreOffers = newerHalf(m.Offers, m.MoreOffers)
		} else {
			m.Receipts, m.MoreReceipts = newerHalf(m.Receipts, m.MoreReceipts)
		}
	}
}

func newerHalf[T any](list []T, dropped int) ([]T, int) {
	older := (len(list) + 1) / 2
	return slices.Clip(list[older:]), dropped + older
}

// Task returns the task of the remote buyer with an id, and what its placeholders stand for. Any other agent
// has none. It may be in a file or behind a URL, so the caller resolves it outside a transaction.
func (t Views) Task(id string) (agent.Instruction, agent.State) {
	member := t.Roster.ByID(id)
	if member == nil || !member.Remote || member.Role != agent.Buyer || member.Task.IsZero() {
		return agent.Instruction{}, agent.State{}
	}
	c := t.Conversations.Stored(id)
	if c == nil {
		c = t.Config.Flow.Begin(t.Config.Name, t.Rules, member.Definition, 0, t.books.Conversations.KeptValues(id))
	}
	return member.Task, t.brief(member, c.Variables(t.Moment)).State
}
