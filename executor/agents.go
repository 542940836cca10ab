package executor

import (
	"context"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/roster"
)

// Agent describes an agent. It leaves out prompts and floors.
type Agent struct {
	Name string     `json:"name"`
	ID   string     `json:"id"`
	Role agent.Role `json:"role"`
	// Owner is the person for whom a buyer acts.
	Owner string `json:"owner,omitempty"`
	// Transferred says that an owner's buyer has changed hands, and cannot go on until its conversation is cleared.
	Transferred bool `json:"transferred,omitempty"`
	// Model is "builtin" for a rule-based agent, and empty for a remote one.
	Model  string `json:"model,omitempty"`
	Remote bool   `json:"remote"`
	// Source is "file", "rest" or "register".
	Source string `json:"source"`
	// Fault says why an agent that was put over REST no longer fits the configuration.
	Fault string `json:"fault,omitempty"`
	// Online is what a remote agent last said on its presence topic.
	Online *bool `json:"online,omitempty"`
	// Listed says that a seller is in the directory.
	Listed      bool     `json:"listed,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Catalog     []Ware   `json:"catalog,omitempty"`
	// Terms are a listed seller's. Its prices are in their currency.
	agora.Terms
	Budget   *agora.Budget `json:"budget,omitempty"`
	Deadline time.Time     `json:"deadline,omitzero"`
	Goals    []agora.Goal  `json:"goals,omitempty"`
	// Balance is what completed orders have paid a seller, and Escrow what its open ones hold.
	// Both are left out on an agora that has never had escrow.
	Balance *agora.Money `json:"balance,omitempty"`
	Escrow  *agora.Money `json:"escrow,omitempty"`
	// Reputation is a seller's, and is left out where those are.
	Reputation *agora.Reputation `json:"reputation,omitempty"`
	// MoreWares counts the lines that Catalog, which has up to 1,000, leaves out. [Executor.Catalog] lists them all.
	MoreWares int `json:"moreWares,omitempty"`
	// Warnings name the goals that no seller lists, with the nearest listed names. Only the answer to a PUT has them.
	Warnings []string `json:"warnings,omitempty"`
}

// Ware is a line of a catalog, with the stock that is left.
type Ware struct {
	agora.Ware
	// Price is a hosted seller's, for one lot. It may have more decimals than the currency.
	Price *agora.Money `json:"price,omitempty"`
	// PricePer is set for a lot of several units, and for a ware with a size. Both prices are in the seller's currency.
	PricePer *PricePer `json:"pricePer,omitempty"`
}

func describe(t *exchange.Turn, m *roster.Member) Agent {
	return describeShowing(t, m, allLines(m), agora.MaxWares)
}

// describeShowing gives a seller up to a number of some of its lines.
func describeShowing(t *exchange.Turn, m *roster.Member, lines selection, most int) Agent {
	a := Agent{
		Name: m.Name, ID: agora.ID(m.Name), Role: m.Role, Model: m.Model, Remote: m.Remote, Source: string(m.Source),
		Description: m.Shop.Description, Tags: m.Shop.Tags, Budget: m.Mandate.Budget, Deadline: m.Mandate.Deadline,
		Goals: m.Mandate.Goals,
		Owner: m.Owner,
	}
	a.Transferred = m.Owner != "" && t.Ownerships.Transferred(a.ID)
	if m.Err != nil {
		a.Fault = m.Err.Error()
	}
	if m.Remote {
		a.Model = ""
		if online, known := t.Presence.Get(a.ID); known {
			a.Online = &online
		}
	}
	if m.Role == agent.Seller && (t.Rules.Escrow != nil || t.Orders.Exist()) {
		balance, held := t.Orders.Funds(a.ID)
		a.Balance, a.Escrow, a.Reputation = &balance, &held, new(t.Reputations.Of(a.ID))
	}
	if m.Listing != nil {
		a.Terms = t.Rules.WithRate(m.Listing.Terms)
		a.Listed, a.Description, a.Tags = true, m.Listing.Description, m.Listing.Tags
		a.Catalog = catalog(t, m, lines, 0, most)
		a.MoreWares = lines.count - len(a.Catalog)
	}
	return a
}

// Agent returns one agent.
func (e *Executor) Agent(ctx context.Context, agentName, agoraName string) (a Agent, err error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return a, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		member, err := t.Roster.Member(agentName)
		if member == nil {
			return err
		}
		a = describe(t, member).asSeenBy(ctx)
		return nil
	})
	return a, err
}

// PutAgent adds or replaces an agent, given the content of an agent file, and
// reports whether it is new. The agent is kept in the database and overrides a
// file of its name. The content is trusted like a file's: it can make the server
// fetch a URL or read a file, so the caller must vet what others send.
func (e *Executor) PutAgent(
	ctx context.Context, agentName, agoraName string, file []byte,
) (a Agent, added bool, err error) {
	return e.putAgent(ctx, agentName, agoraName, file, func(*exchange.Turn, []byte) error { return nil })
}

// putAgent lets allow refuse the file, as it is to be stored, in the transaction that stores it.
func (e *Executor) putAgent(
	ctx context.Context, agentName, agoraName string, file []byte, allow func(*exchange.Turn, []byte) error,
) (a Agent, added bool, err error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return a, false, err
	}
	// Put by its id, an agent keeps the spelling of its name.
	if known, err := e.Agent(ctx, agentName, agoraName); err == nil {
		agentName = known.Name
	}
	owner := access.RequestIn(ctx).Owner
	if owner != "" {
		file, err = config.OwnersBuyer(file, agentName, owner)
		if err != nil {
			return a, false, err
		}
	}
	current := m.Exchange()
	who, problems := current.Workspace.ParseAgent(current.Config, agentName, file)
	if len(problems) > 0 {
		return a, false, agora.Errorf(agora.CodeInvalid, "%v", problems)
	}
	prepared := roster.NewPut(who)
	err = m.Write(ctx, func(t *exchange.Turn) (err error) {
		if owner != "" {
			if err := checkOwnersPut(t, who, agora.ID(owner)); err != nil {
				return err
			}
		}
		if err := allow(t, file); err != nil {
			return err
		}
		added, err = t.Agents.Put(prepared, file)
		if err != nil {
			return err
		}
		member, err := t.Roster.Member(agentName)
		if err == nil {
			a = describe(t, member)
		}
		return err
	})
	if err != nil {
		return a, false, err
	}
	// The agent is stored, so a failed look at the directory must not make it seem otherwise.
	_ = m.Read(ctx, func(t *exchange.Turn) error {
		a.Warnings = t.Agents.Unlisted(who.Mandate.Goals)
		return nil
	})
	return a, added, nil
}

// DeleteAgent removes an agent, also one that has a file. Its conversation is paused and kept,
// and a purchase of it that waits for approval is released.
func (e *Executor) DeleteAgent(ctx context.Context, agentName, agoraName string) error {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return err
	}
	return m.Write(ctx, func(t *exchange.Turn) error { return t.Agents.Delete(agentName) })
}

// DeleteOverride undoes every PutAgent and DeleteAgent of an agent, so that it is again what its file
// said at the last start or Reload. One without a file is removed.
func (e *Executor) DeleteOverride(ctx context.Context, agentName, agoraName string) error {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return err
	}
	return m.Write(ctx, func(t *exchange.Turn) error { return t.Agents.Restore(agentName) })
}

// Recount takes the stock in a seller's catalog as what it has now, so that its earlier sales are no longer
// subtracted. It is for a price list that was exported after those sales. What is held stays reserved.
func (e *Executor) Recount(ctx context.Context, agentName, agoraName string) error {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return err
	}
	return m.WriteOnce(ctx, keyOf(ctx), func(t *exchange.Turn, first bool) error {
		if !first {
			return nil
		}
		return t.Agents.Recount(agentName)
	})
}
