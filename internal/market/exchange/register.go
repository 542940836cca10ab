package exchange

import (
	"cmp"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/roster"
)

// Register lists a seller. A catalog states the stock afresh.
func (r *sellerRequest) Register() error {
	if err := r.Roster.CheckUnlike(r.id); err != nil {
		return err
	}
	if err := r.checkClaims(); err != nil {
		return err
	}
	if !r.Roster.Fits(r.prepared) {
		r.prepared = r.Roster.Prepare(r.listingAfter(r.id, r.seller, r.message))
	}
	if r.message.Catalog != nil {
		r.Ledger.Stock.Restart(r.id)
	}
	seller := r.Roster.Register(r.prepared)
	r.announceAgent(seller.Definition, "registered")
	r.answer = acknowledge("You are in the directory of %s.", r.Rules.Title)
	return r.Auctions.welcome(seller)
}

// checkClaims refuses what only the operator can grant.
func (r *sellerRequest) checkClaims() error {
	if unearned := r.seller.Unearned(r.message.Tags, r.Rules); len(unearned) > 0 {
		return agora.Errorf(agora.CodeNotAllowed,
			"tags: %q is verified on this agora, so only your agent file can give it to you: register without it",
			unearned[0])
	}
	if _, err := r.Rules.Rate(r.message.Currency); err != nil {
		return invalid("currency: %v", err)
	}
	return nil
}

// termsAfter keeps the terms that a REGISTER leaves out, but not amounts of a currency that it changes.
func termsAfter(before, stated agora.Terms, ledger agora.Currency) agora.Terms {
	if own := cmp.Or(before.Currency, ledger.String()); cmp.Or(stated.Currency, own) != own {
		before.MinTotal, before.Shipping = nil, nil
	}
	return agora.Terms{
		Currency: cmp.Or(stated.Currency, before.Currency), LeadTime: cmp.Or(stated.LeadTime, before.LeadTime),
		MinTotal: cmp.Or(stated.MinTotal, before.MinTotal), Shipping: cmp.Or(stated.Shipping, before.Shipping),
	}
}

// listingAfter returns what a seller, which may be nil, lists after a REGISTER. What the message
// leaves out is taken from the agent file or, if that has no catalog, from the last REGISTER.
func (t *Turn) listingAfter(id string, seller *roster.Member, m agora.Message) agora.Listing {
	listing := agora.Listing{Seller: id}
	if seller != nil {
		listing = seller.Shop.Listing
		if listing.Catalog == nil && seller.Stated != nil {
			listing = *seller.Stated
		}
		listing.Seller = seller.Name
	}
	listing.Description = cmp.Or(m.Description, listing.Description)
	listing.Terms = termsAfter(listing.Terms, m.Terms, t.Rules.Currency)
	if m.Tags != nil {
		listing.Tags = m.Tags
	}
	if m.Catalog != nil {
		listing.Catalog = m.Catalog
	}
	return listing
}

// Registers reports whether the message is a REGISTER, which Mail.Prepare can make quicker to store.
func (in Incoming) Registers() bool {
	return in.err == nil && in.message.Action == agora.ActionRegister
}

// Prepare indexes the catalog of a REGISTER on a snapshot, so that the writer need not.
// The writer does it again if the seller has changed meanwhile.
func (t Mail) Prepare(in *Incoming) {
	if seller := t.Roster.ByID(in.sender); seller == nil || seller.Remote {
		in.prepared = t.Roster.Prepare(t.listingAfter(in.sender, seller, in.message))
	}
}
