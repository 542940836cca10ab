package exchange

import (
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
)

// renewal takes the agents into a new period.
type renewal struct{ *Turn }

// proceed does the turn's share of the period's phase, and returns the id of the agent that is next, if one is left.
func (t renewal) proceed() (next string, err error) {
	period, members := t.Periods.state(), t.Roster.Members()
	visit := t.renew
	if period.Phase == process.Starting {
		visit = t.start
	}
	from, _ := slices.BinarySearchFunc(members, period.Next, func(m *roster.Member, id string) int {
		return strings.Compare(agora.ID(m.Name), id)
	})
	for _, member := range members[from:] {
		if t.work.exhausted() {
			return agora.ID(member.Name), nil
		}
		t.work.add(1)
		if member.Err != nil {
			continue
		}
		// An agent that refuses, such as one whose conversation is set aside, is left out.
		if err := visit(member); err != nil && agora.CodeOf(err) == "" {
			return "", err
		}
	}
	return "", nil
}

// renew tells a remote agent of the period before any auction invites it.
func (t renewal) renew(member *roster.Member) error {
	if member.Role == agent.Seller {
		t.Ledger.Stock.Restart(agora.ID(member.Name))
	} else if err := t.renewMission(member); err != nil {
		return err
	}
	if member.Remote {
		t.Mail.post(member.Name, t.Periods.notice())
	}
	return nil
}

func (t renewal) renewMission(member *roster.Member) error {
	if t.Conversations.Stored(agora.ID(member.Name)) == nil {
		return nil
	}
	old, err := t.Conversations.ongoing(member)
	if err != nil || old.Period == t.Periods.Number() {
		return err
	}
	// An error may have passed by now. Any other pause is for a person to end.
	pause := old.Pause
	if old.Faulted {
		pause = ""
	}
	if err := t.retire(old); err != nil {
		return err
	}
	c := t.Conversations.begin(member)
	return Blame(c, func() error {
		err := t.Conversations.Step(c, engine.Tick{})
		if err != nil || pause == "" {
			return err
		}
		return t.Conversations.Step(c, engine.Pause{Reason: pause})
	})
}

// retire ends a conversation and releases its holds. Its orders go on.
func (t renewal) retire(c *engine.Conversation) error {
	if err := t.processes.tellAll(c.Mission, process.MissionEnded{}); err != nil {
		return err
	}
	c = t.Conversations.Stored(agora.ID(c.Agent))
	// In real time its deadline may have come in this very turn.
	if err := Blame(c, func() error { return t.Conversations.Step(c, engine.Tick{}) }); err != nil {
		return err
	}
	t.remoteBuyers.dismiss(c)
	t.books.PastMissions.Retire(c)
	if id := agora.ID(c.Agent); slices.Contains(t.Movers, id) {
		t.books.Inbox.Forget(id) // its command is started anew, and may count its messages from 1 again
	}
	return nil
}

func (t renewal) start(member *roster.Member) error {
	if member.Remote || member.Role != agent.Buyer {
		return nil
	}
	if c := t.Conversations.Stored(agora.ID(member.Name)); c != nil && c.Pause != "" {
		return nil
	}
	return t.Conversations.Call(member.Name, engine.ToTheEnd)
}

// renewed returns a buyer with the times of its mandate moved into the period.
func (t Periods) renewed(who *agent.Definition) *agent.Definition {
	if who.Role != agent.Buyer || !t.Running() {
		return who
	}
	period, renewed := t.state(), *who
	renewed.Mandate.Deadline = period.Renewed(who.Mandate.Deadline).In(t.Rules.Zone)
	renewed.Mandate.Goals = shiftedGoals(who.Mandate.Goals, period)
	return &renewed
}

func shiftedGoals(goals []agora.Goal, period process.Period) []agora.Goal {
	goals = slices.Clone(goals)
	for i := range goals {
		goal := &goals[i]
		goal.DeliverBy = period.Shifted(goal.DeliverBy)
		goal.AnyOf, goal.AllOf = shiftedGoals(goal.AnyOf, period), shiftedGoals(goal.AllOf, period)
	}
	return goals
}

// noteOrder keeps the summary of a past mission in step with an order that has outlived it.
func (t Periods) noteOrder(mission int64, order agora.Order) {
	past, found := t.books.PastMissions.Get(mission)
	i := slices.IndexFunc(past.Orders, func(record engine.OrderRecord) bool { return record.ID == order.ID })
	if !found || i < 0 || past.Refunded == nil {
		return
	}
	returned := order.Refunded.Sub(past.Orders[i].Refunded)
	past.Orders[i] = engine.RecordOf(order)
	past.Spent, past.Refunded = past.Spent.Sub(returned), new(past.Refunded.Add(returned))
	past.Remaining = past.Budget.Less(past.Spent)
	goals := make([]agora.Goal, len(past.Goals))
	for i, goal := range past.Goals {
		goals[i] = goal.Goal
	}
	met := agora.Progress(goals, past.Accepted())
	for i := range met {
		past.Goals[i].Met = met[i]
	}
	past.GoalsMet = agora.CountMet(met)
	t.books.PastMissions.Save(past)
}

// Past returns the conversations of the periods that are over, oldest first, but for any that cannot be read.
func (t Periods) Past() (files []engine.File) {
	for _, mission := range t.books.PastMissions.Numbers() {
		if summary, found := t.books.PastMissions.Get(mission); found {
			files = append(files, engine.File{Summary: summary, Conversation: t.books.PastMissions.Entries(mission)})
		}
	}
	return files
}
