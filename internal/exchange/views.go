package exchange

import (
	"math"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

const (
	// recalled is how many messages a model's memory is cut from.
	recalled = 400
	// mostSellersListed is the size up to which a buyer's view names every seller.
	mostSellersListed = 32
)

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

func (t *Turn) brief(member *Member, variables map[string]any) Brief {
	variables["agent"], variables["agora"] = member.Name, t.Rules.Title
	return Brief{
		Model: member.Model, Instructions: agent.Instructions{System: member.System, Task: member.Task},
		State: agent.State{Values: variables, Folder: t.Config.Folder},
	}
}

// BuyerBrief returns what a buyer's next evaluation needs.
func (t *Turn) BuyerBrief(c *engine.Conversation) (Brief, error) {
	member, err := t.hostedBuyer(c.Agent)
	if err != nil {
		return Brief{}, err
	}
	flow, err := t.Flow(c)
	if err != nil {
		return Brief{}, err
	}
	brief := t.brief(member, c.Variables(t.Moment))
	state, _ := flow.State(c.State)
	brief.Instructions.Agora, brief.Instructions.State, brief.Directory = t.Config.Prompt, state.Prompt, t.Directory()
	brief.View = t.view(c)
	brief.View.Talk, brief.View.Actions = t.talk(c, member), flow.Actions(c.State)
	brief.View.Barred = flow.Barred(c)
	if member.Model != agent.Builtin {
		brief.View.Tools, brief.View.Workings = member.Tools, c.Workings
	}
	t.arrange(&brief.View)
	brief.View.Lots = t.lotsByOffer(c, brief.View.Offers)
	if names := t.everyone().sellers().names; len(names) <= mostSellersListed {
		brief.View.Sellers = names
	}
	return brief, nil
}

func (t *Turn) view(c *engine.Conversation) agent.View {
	return agent.View{
		Name: c.Agent, Rules: t.Rules, Mandate: c.Mandate, Now: t.Now, Spent: c.Spent, Met: c.Met, Receipts: c.Receipts,
		Offers: c.OpenOffers(t.Now), StepsLeft: c.StepsLeft(), Problem: c.Problem,
	}
}

func (t *Turn) talk(c *engine.Conversation, member *Member) (talk []agent.Line) {
	limit := int64(recalled)
	if member.Model == agent.Builtin {
		limit = math.MaxInt64
	}
	entries := t.Books.Talk(c, limit)
	talk = make([]agent.Line, 0, len(entries))
	for _, entry := range entries {
		talk = append(talk, agent.Line{Message: *entry.Message, Deferred: entry.Deferred})
	}
	return talk
}

// SellerBrief returns what a hosted seller needs to answer a question.
func (t *Turn) SellerBrief(asked engine.Awaited) (Brief, error) {
	seller, err := t.hostedSeller(asked.Seller)
	if err != nil {
		return Brief{}, err
	}
	variables := agent.Variables(t.Rules, seller.State)
	variables["now"] = t.Now
	brief := t.brief(seller, variables)
	brief.Stall = t.Stall(seller, asked.Question)
	if c := t.Books.Conversation(agora.ID(seller.Name)); c != nil && c.Role == agent.Seller {
		brief.Spent = exhaustion(seller, c) != ""
		if seller.Model != agent.Builtin {
			brief.Stall.Talk = t.talk(c, seller)
		}
	}
	return brief, nil
}
