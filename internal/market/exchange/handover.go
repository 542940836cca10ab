package exchange

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/roster"
)

// mostAnnounced is how many agents of one reload get an event each.
const mostAnnounced = 100

// Handover takes an agora from one Market to the next, which has a new configuration. It is
// prepared on a snapshot, so that the writer is left only the offers that were made since.
type Handover struct {
	// Added, Changed and Removed name the agents' files that differ.
	Added, Changed, Removed []string
	// Unchanged says that the two configurations are the same.
	Unchanged bool
	// Warnings name the files that are hidden.
	Warnings []string

	next *Market
	// shrinking holds the names of the sellers that lose a line, or are gone.
	shrinking map[string]bool
	// kept holds the catalog lines of their open offers, by id, up to the offer with the number through.
	kept    map[string][]agora.Ware
	through int64
}

// HandOverTo begins a handover, unless the change is one that a running agora cannot take.
func (m *Market) HandOverTo(next *Market) (*Handover, error) {
	was, is := m.Config, next.Config
	switch {
	case was.Rules.Currency.String() != is.Rules.Currency.String():
		return nil, agora.Errorf(agora.CodeBadConfig,
			"the currency cannot change from %s to %s: change it back, or give the agora a new name",
			was.Rules.Currency, is.Rules.Currency)
	case !was.Rules.Start.Equal(is.Rules.Start):
		return nil, agora.Errorf(agora.CodeBadConfig, "a change to the clock needs a restart")
	case was.Name != is.Name:
		return nil, agora.Errorf(agora.CodeBadConfig, "the folder %s is now spelt %s, which needs a restart",
			was.Name, is.Name)
	}
	h := &Handover{next: next, Unchanged: m.Digest() == next.Digest(), kept: map[string][]agora.Ware{}}
	before, after := m.digests().agents, next.digests().agents
	for _, who := range is.Agents {
		if digest, known := before[who.Name]; !known {
			h.Added = append(h.Added, who.Name)
		} else if digest != after[who.Name] {
			h.Changed = append(h.Changed, who.Name)
		}
	}
	for _, who := range was.Agents {
		if _, stays := after[who.Name]; !stays {
			h.Removed = append(h.Removed, who.Name)
		}
	}
	return h, nil
}

// Prepare reads a snapshot, as the old market sees it. It also indexes the new catalogs.
func (h *Handover) Prepare(old *Turn) {
	next := h.next.roster.In(old.books)
	next.Load()
	h.Warnings, h.shrinking, h.through = next.HiddenFiles(), map[string]bool{}, old.books.LastOffer
	for _, seller := range old.Roster.Members() {
		if seller.Listing != nil && losesLines(seller, next.ByID(agora.ID(seller.Name))) {
			h.shrinking[seller.Name] = true
		}
	}
	if len(h.shrinking) == 0 {
		return
	}
	var open []agora.Offer
	old.Ledger.Offers.EachOpen(old.Now, func(offer agora.Offer) {
		if h.shrinking[offer.Seller] {
			open = append(open, offer)
		}
	})
	h.keep(old, open)
}

func losesLines(was, is *roster.Member) bool {
	if is == nil || is.Listing == nil {
		return true
	}
	stays := make(map[string]bool, len(is.Listing.Catalog))
	for _, ware := range is.Listing.Catalog {
		stays[ware.Key()] = true
	}
	return slices.ContainsFunc(was.Listing.Catalog, func(w agora.Ware) bool { return !stays[w.Key()] })
}

func (h *Handover) keep(old *Turn, offers []agora.Offer) {
	for _, offer := range offers {
		if !h.shrinking[offer.Seller] {
			continue
		}
		// An offer that is void already stays so.
		if _, wares, err := old.Sellers.supplying(offer); err == nil {
			h.kept[offer.ID] = wares
		}
	}
}

// Complete is the old market's last turn. The caller must give every later one to the next market.
func (h *Handover) Complete(old *Turn) error {
	if len(h.shrinking) > 0 {
		h.keep(old, old.Ledger.Offers.OpenAfter(h.through))
	}
	for id, wares := range h.kept {
		old.Ledger.Offers.KeepWares(id, wares)
	}
	old.books.Flows.Save(h.next.Config.Flow)
	h.next.noteFingerprint(old.books)
	next := h.next.roster.In(old.books)
	if err := old.Ownerships.followFiles(next, h.next.Config.Agents); err != nil {
		return err
	}
	present := slices.Concat(h.Added, h.Changed)
	names := slices.Concat(present, h.Removed)
	for i, name := range names[:min(len(names), mostAnnounced)] {
		files, change := next, "put"
		if i >= len(present) {
			files, change = old.Roster, "deleted"
		}
		if !old.Roster.Overridden(agora.ID(name)) {
			old.announceAgent(files.File(agora.ID(name)), change)
		}
	}
	return h.openAuctions(old)
}

// openAuctions opens those that the new configuration has added, in a turn of the next market.
func (h *Handover) openAuctions(old *Turn) error {
	next := newTurn(h.next, old.books, old.Wall)
	next.Outcome = old.Outcome
	err := next.Auctions.OpenConfigured()
	old.Outcome = next.Outcome
	return err
}

// supplying returns an offer's seller, and the catalog line of each of its items. Where a reload
// has taken a line away, it is the one that was kept, with the stock that was last stated.
func (t Sellers) supplying(offer agora.Offer) (*roster.Member, []agora.Ware, error) {
	var wares []agora.Ware
	seller, void := t.sellerOf(offer)
	if void == nil {
		wares, void = waresOf(offer, seller)
	}
	// Find also takes a line that merely fits the item, which may not be the one that was offered.
	isOwnLine := func(i agora.Item, w agora.Ware) bool { return i.Key() == w.Key() }
	if void == nil && slices.EqualFunc(offer.Items, wares, isOwnLine) {
		return seller, wares, nil
	}
	kept := t.Ledger.Offers.KeptWares(offer.ID)
	if len(kept) != len(offer.Items) || t.Roster.WasDeleted(agora.ID(offer.Seller)) {
		return seller, wares, void
	}
	if seller != nil {
		for i, ware := range kept {
			if listed, err := seller.Find(ware.Item); err == nil && listed.Key() == ware.Key() {
				kept[i] = listed
			}
		}
	}
	return roster.Former(offer.Seller, kept), kept, nil
}
