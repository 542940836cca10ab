package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/baseline"
	"github.com/agora/agora/internal/mind/think"
)

// mostSellersListed is the size up to which a buyer's view names every seller.
const mostSellersListed = 32

// mostTagsKnown bounds the tags in a buyer's view, from which its prompt chooses.
const mostTagsKnown = 2000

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
	brief.Instructions.Agora, brief.Instructions.State, brief.Directory = t.Config.Prompt, state.Prompt,
		t.Roster.Directory()
	if c.Mandate.BuiltinPlanner {
		brief.Instructions.State = agent.Instruction{} // it is advice on planning, and no part of what is wanted
	}
	brief.View = think.View(member.Definition, flow, c, t.Moment)
	brief.View.Talk = t.talk(c, member)
	brief.View.OwnerLimit = t.limitOf(c.Agent)
	t.Order.Arrange(&brief.View)
	t.Auctions.brief(&brief.View, c, member)
	brief.View.Lots = t.lotsByOffer(c, brief.View.Offers)
	brief.View.Sellers = t.Roster.SellerNames(mostSellersListed)
	if c.Mandate.ScoreOnly && !baseline.NeedsNoModel(member.Model) {
		brief.View.Tags = t.Roster.SellerTags(mostTagsKnown)
	}
	if !baseline.NeedsNoModel(member.Model) {
		brief.View.Period = t.Periods.forBuyer(c.Mandate)
	}
	return brief, nil
}

func (t Views) talk(c *engine.Conversation, member *roster.Member) (talk []agent.Line) {
	entries := t.books.Entries.Talk(c, int64(think.Recalled(member.Definition)))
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
		brief.Spent = think.SellerLimit(seller.Definition, c.Usage) != ""
		if seller.Model != agent.Builtin {
			brief.Stall.Talk = t.Ownerships.talkFor(asked.Question.From, seller.Name, t.talk(c, seller))
		}
	}
	return brief, nil
}
