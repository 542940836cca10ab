package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
)

// Authorize refuses an owner's request about an agent, unless that is allowed as the agora is in this transaction.
// The rights of other callers do not depend on the agora, and the edge has checked them.
func (t *Turn) Authorize(r access.Request) error {
	if r.Role != access.Owner || r.Target == "" {
		return nil
	}
	subject := t.subject(agora.ID(r.Target))
	own := subject.Owner == agora.ID(r.Owner) && subject.Standing == access.Transferred
	switch {
	case access.Can(r.Identity, r.Verb, subject):
		return nil
	case subject.Standing == access.Seller:
		return agora.Errorf(agora.CodeNotAllowed,
			"%s is a seller, of which an owner sees only the public side", r.Target)
	case own && r.Verb == access.ReadConversation:
		return agora.Errorf(agora.CodeNoConversation, "%s has had no conversation since it became yours", r.Target)
	case own:
		return formerConversation(r.Target)
	case r.Verb == access.Put:
		return NameNotFree(r.Target)
	}
	// Another's buyer and a name that nobody has get the same answer.
	return agora.Errorf(agora.CodeUnknownAgent, "you have no buyer %q on the agora %s", r.Target, t.Config.Name)
}

// NameNotFree tells an owner that it cannot have a name, and not why.
func NameNotFree(name string) error {
	return agora.Errorf(agora.CodeNotAllowed, "the name %q is not free: choose another", name)
}

func (t *Turn) subject(id string) access.Subject {
	held, member := t.books.Ownerships.Get(id), t.Roster.ByID(id)
	s := access.Subject{Agora: t.books.Agora(), Agent: id, Owner: held.Owner}
	former := t.Ownerships.isFormer(held)
	switch {
	case member != nil && member.Role == agent.Seller:
		s.Owner, s.Standing = "", access.Seller
	case member != nil && former:
		s.Standing = access.Transferred
	case member != nil:
		s.Standing = access.Buyer
	case former:
		s.Standing = access.Reserved
	case t.books.Ownerships.Mission(id) != 0 || t.Roster.File(id) != nil:
		s.Standing = access.Deleted
	case t.books.AgentTokens(s.Agora, id) > 0:
		// Somebody could speak for a buyer of this name, such as a seller that has yet to register.
		s.Standing = access.Reserved
	default:
		s.Standing = access.Free
	}
	return s
}
