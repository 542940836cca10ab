package executor

import (
	"cmp"
	"context"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/roster"
)

// This file has what differs for a call that the REST server makes for an owner, as its access.Request tells.

// maxOwnersBuyers is how many buyers an owner can put.
const maxOwnersBuyers = 1000

// Authorize returns the refusal that the REST request in a context would get from an agora now.
// It is nil for any other context.
func (e *Executor) Authorize(ctx context.Context, agoraName string) error {
	r := access.RequestIn(ctx)
	if r.Role != access.Owner || r.Target == "" {
		return nil
	}
	m, err := e.marketOf(r.Target, agoraName)
	if err != nil {
		return err
	}
	return m.Read(ctx, func(*exchange.Turn) error { return nil })
}

// visibleMembers returns the agents that a context's caller may see, in order.
func visibleMembers(ctx context.Context, t *exchange.Turn) []*roster.Member {
	owner := access.OwnerIn(ctx)
	if owner == "" {
		return t.Roster.Members()
	}
	own := map[string]bool{}
	for _, id := range t.Ownerships.Buyers(owner) {
		own[id] = true
	}
	return slices.DeleteFunc(t.Roster.Members(), func(m *roster.Member) bool {
		return m.Role != agent.Seller && !own[agora.ID(m.Name)]
	})
}

// asSeenBy leaves an owner the public side of a seller. It names what stays, so that a new field is private.
func (a Agent) asSeenBy(ctx context.Context) Agent {
	if a.Role != agent.Seller || access.OwnerIn(ctx) == "" {
		return a
	}
	return Agent{
		Name: a.Name, ID: a.ID, Role: a.Role, Remote: a.Remote, Source: a.Source, Online: a.Online, Listed: a.Listed,
		Description: a.Description, Tags: a.Tags, Catalog: a.Catalog, Terms: a.Terms, MoreWares: a.MoreWares,
		Reputation: a.Reputation,
	}
}

// checkOwnersPut holds an owner to the bounds on its buyers' number and their use of the operator's models.
func checkOwnersPut(t *exchange.Turn, who *agent.Definition, owner string) error {
	old, tokens := t.Roster.ByID(agora.ID(who.Name)), agent.DefaultTokens
	if old != nil {
		tokens = max(tokens, old.Mandate.Limits.Tokens)
	}
	switch {
	case who.Role != agent.Buyer || agora.ID(who.Owner) != owner:
		return agora.Errorf(agora.CodeNotAllowed, "an owner can put only buyers of its own")
	case who.Mandate.Limits.Tokens > tokens:
		return agora.Errorf(agora.CodeNotAllowed, "limits: more than %d tokens needs an admin's token", tokens)
	case old == nil && len(t.Ownerships.Buyers(owner)) >= maxOwnersBuyers:
		return agora.Errorf(agora.CodeConflict, "you have %d buyers, which is the limit: delete one first",
			maxOwnersBuyers)
	case t.Roster.CheckUnlike(who.Name) != nil:
		// That refusal would name the other agent.
		return exchange.NameNotFree(who.Name)
	}
	return nil
}

// eventsFor returns a batch of the events after one that a context's caller may see.
func eventsFor(ctx context.Context, t *exchange.Turn, after int64) []Event {
	if owner := access.OwnerIn(ctx); owner != "" {
		return t.Ownerships.Events(owner, after, batch)
	}
	return t.Events(after, batch)
}

// narrow returns the owner by which to filter a list, given the one that the caller has asked for, if any.
func narrow(ctx context.Context, asked string) string {
	const nobody = "/" // no name has it
	own := access.OwnerIn(ctx)
	switch {
	case own == "":
		return asked
	case asked == "" || agora.ID(asked) == own:
		return own
	}
	return nobody
}

// hides reports whether what belongs to an owner, or to nobody, must look to a context's caller as if it did not exist.
func hides(ctx context.Context, owner string) bool {
	own := access.OwnerIn(ctx)
	return own != "" && own != agora.ID(owner)
}

// checkApproval refuses another's approval as it does one that does not exist.
func checkApproval(ctx context.Context, t *exchange.Turn, id string) error {
	if access.OwnerIn(ctx) == "" {
		return nil
	}
	if approval, err := t.Approvals.Get(id); err != nil || hides(ctx, approval.Owner) {
		return agora.Errorf(agora.CodeUnknownApproval, "there is no approval %q on the agora %s", id, t.Config.Name)
	}
	return nil
}

// checkOrder refuses another's order as it does one that does not exist.
func checkOrder(ctx context.Context, t *exchange.Turn, id string) error {
	if access.OwnerIn(ctx) == "" {
		return nil
	}
	if order, err := t.Orders.Get(id); err != nil || hides(ctx, t.Ledger.Receipts.OwnerOf(order.ID)) {
		return agora.Errorf(agora.CodeUnknownOrder, "there is no order %q on the agora %s", id, t.Config.Name)
	}
	return nil
}

// ownerNames returns, by id, the names of the owners that a context's caller may see.
func ownerNames(ctx context.Context, t *exchange.Turn) map[string]string {
	names, own := t.Views.OwnerNames(), access.OwnerIn(ctx)
	if own == "" {
		return names
	}
	return map[string]string{own: cmp.Or(names[own], access.RequestIn(ctx).Owner)}
}
