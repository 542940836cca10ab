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
	if !r.Roster.Fits(r.prepared) {
		r.prepared = r.Roster.Prepare(listingAfter(r.id, r.seller, r.message))
	}
	if r.message.Catalog != nil {
		r.Ledger.Stock.Restart(r.id)
	}
	seller := r.Roster.Register(r.prepared)
	r.announceAgent(seller.Name, "registered")
	r.answer = acknowledge("You are in the directory of %s.", r.Rules.Title)
	return nil
}

// listingAfter returns what a seller, which may be nil, lists after a REGISTER. What the message
// leaves out is taken from the agent file or, if that has no catalog, from the last REGISTER.
func listingAfter(id string, seller *roster.Member, m agora.Message) agora.Listing {
	listing := agora.Listing{Seller: id}
	if seller != nil {
		listing = seller.Shop.Listing
		if listing.Catalog == nil && seller.Listing != nil {
			listing = *seller.Listing
		}
		listing.Seller = seller.Name
	}
	listing.Description = cmp.Or(m.Description, listing.Description)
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
		in.prepared = t.Roster.Prepare(listingAfter(in.sender, seller, in.message))
	}
}
