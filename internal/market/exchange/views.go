package exchange

import (
	"math"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
)

const (
	// recalled is how many messages a model's memory is cut from.
	recalled = 400
	// mostSellersListed is the size up to which a buyer's view names every seller.
	mostSellersListed = 32
)

// Views gathers what a hosted agent knows. It only reads, so it runs on a snapshot.
type Views struct{ *Turn }

// Brief is what a hosted agent is evaluated with.
type Brief struct {
	Model        string
	Instructions agent.Instructions
	State        agent.State
	// View and Directory are for a buyer, and Stall for a seller.
	View      agent.View
	Directory *agora.Directory
	Stall     agent.Stall
	// Spent says that a seller has reached its limits.
	Spent bool
}

func (t Views) brief(member *roster.Member, variables map[string]any) Brief {
	variables["agent"], variables["agora"] = member.Name, t.Rules.Title
	return Brief{
		Model: member.Model, Instructions: agent.Instructions{System: member.System, Task: member.Task},
		State: agent.State{Values: variables, Folder: t.Config.Folder},
	}
}

// Buyer returns what a buyer's next evaluation needs.
func (t Views) Buyer(c *engine.Conversation) (Brief, error) {
	member, err := t.Roster.HostedBuyer(c.Agent)
	if err != nil {
		return Brief{}, err
	}
	flow, err := t.Conversations.Flow(c)
	if err != nil {
		return Brief{}, err
	}
	brief := t.brief(member, c.Variables(t.Moment))
	state, _ := flow.State(c.State)
	brief.Instructions.Agora, brief.Instructions.State, brief.Directory = t.Config.Prompt, state.Prompt, t.Roster.Directory()
	brief.View = t.view(c)
	brief.View.Talk, brief.View.Actions = t.talk(c, member), flow.Actions(c.State)
	brief.View.Barred = flow.Barred(c)
	if member.Model != agent.Builtin {
		brief.View.Tools, brief.View.Workings = member.Tools, c.Workings
	}
	t.Order.arrange(&brief.View)
	brief.View.Lots = t.lotsByOffer(c, brief.View.Offers)
	brief.View.Sellers = t.Roster.SellerNames(mostSellersListed)
	return brief, nil
}

func (t Views) view(c *engine.Conversation) agent.View {
	return agent.View{
		Name: c.Agent, Rules: t.Rules, Mandate: c.Mandate, Now: t.Now, Spent: c.Spent, Met: c.Met, Receipts: c.Receipts,
		Offers: c.OpenOffers(t.Now), StepsLeft: c.StepsLeft(), Problem: c.Problem,
	}
}

func (t Views) talk(c *engine.Conversation, member *roster.Member) (talk []agent.Line) {
	limit := int64(recalled)
	if member.Model == agent.Builtin {
		limit = math.MaxInt64
	}
	entries := t.books.Entries.Talk(c, limit)
	talk = make([]agent.Line, 0, len(entries))
	for _, entry := range entries {
		talk = append(talk, agent.Line{Message: *entry.Message, Deferred: entry.Deferred})
	}
	return talk
}

// Seller returns what a hosted seller needs to answer a question.
func (t Views) Seller(asked engine.Awaited) (Brief, error) {
	seller, err := t.Roster.HostedSeller(asked.Seller)
	if err != nil {
		return Brief{}, err
	}
	variables := agent.Variables(t.Rules, seller.State)
	variables["now"] = t.Now
	brief := t.brief(seller, variables)
	brief.Stall = t.Sellers.Stall(seller, asked.Question)
	if c := t.books.Conversations.Get(agora.ID(seller.Name)); c != nil && c.Role == agent.Seller {
		brief.Spent = exhaustion(seller, c) != ""
		if seller.Model != agent.Builtin {
			brief.Stall.Talk = t.talk(c, seller)
		}
	}
	return brief, nil
}
