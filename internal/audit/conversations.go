package audit

import (
	"maps"
	"os"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

func (a *audit) checkConversations(files *store.Files, mayBeBehind bool) {
	known, holding := map[string]bool{}, map[int64]bool{}
	for _, damage := range a.books.Damages.All() {
		known[damage.Agent] = true
		a.violation(Damage, "%v, and is set aside", damage)
	}
	for _, agent := range a.books.Conversations.Agents() {
		a.Conversations++
		known[agent] = true
		damage := a.books.Tolerate(func() {
			if c := a.books.Conversations.Get(agent); c != nil {
				holding[c.Mission] = true
				a.checkConversation(c)
				a.checkFile(c, files.Path(c.Agent), mayBeBehind)
			}
		})
		if damage != nil {
			holding[damage.Mission] = true
			a.violation(Damage, "%v", damage)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(a.missions)) {
		if holds := a.missions[number].holds; len(holds) > 0 && !holding[number] {
			a.violation(Hold, "the approval %s is pending for a conversation that is gone", holds[0])
		}
		if bids := a.missions[number].bids; len(bids) > 0 && !holding[number] {
			a.violation(Auction, "in the auction %s, a bid stands for a conversation that is gone", bids[0].AuctionID)
		}
	}
	for _, name := range files.Names() {
		switch {
		case known[agora.ID(name)]:
		case mayBeBehind:
			a.FilesBehind++ // begun since the snapshot, or cleared on another server
		default:
			a.violation(File, "the database has no record of %s", files.Path(name))
		}
	}
}

func (a *audit) checkConversation(c *engine.Conversation) {
	m := a.mission(c.Mission)
	// Receipts that were imported come first, and are in no ledger here.
	imported := len(c.Receipts) - len(m.receipts)
	if imported < 0 || imported > 0 && (m.account == nil || !m.account.Imported) ||
		!slices.EqualFunc(c.Receipts[imported:], m.receipts, sameReceipt) {
		a.violation(Money, "the conversation of %s has other receipts than the ledger has for it", c.Agent)
	}
	spent := m.paid
	if m.account != nil {
		spent += m.account.Opening
	}
	if c.Spent != (agora.Money{}) {
		a.checkCurrency("the conversation of "+c.Agent, c.Spent)
	}
	if c.Spent.Minor() != spent {
		a.violation(Money, "the conversation of %s shows %s spent, and the ledger %s", c.Agent, c.Spent, a.money(spent))
	}
	if budget := c.Budget(); m.paid+m.held > 0 && !budget.Unlimited && spent+m.held > budget.Limit.Minor() {
		a.violation(Budget, "%s has spent or holds %s, and its mandate allows %s", c.Agent, a.money(spent+m.held), budget)
	}
	if !slices.EqualFunc(c.Holds, m.holds, func(h engine.Hold, id string) bool { return h.ApprovalID == id }) {
		a.violation(Hold, "the conversation of %s waits for other approvals than are pending for it", c.Agent)
	}
	a.checkOrderRecords(c, m.receipts)
	a.checkSuccess(c, max(imported, 0))
	a.checkBids(c, m)
	if !a.books.Flows.Has(c) {
		a.violation(Damage, "the flow of %s's conversation is missing or cannot be read", c.Agent)
	}
	if stored := a.books.Entries.Count(c.Mission); stored != c.Entries {
		a.violation(Damage, "the conversation of %s has had %d entries, and %d are stored", c.Agent, c.Entries, stored)
	}
}

func sameReceipt(a, b agora.Receipt) bool {
	return a.ID == b.ID && a.OfferID == b.OfferID && a.Total.Equal(b.Total) &&
		agora.ListItems(a.Items) == agora.ListItems(b.Items)
}

func (a *audit) checkFile(c *engine.Conversation, path string, mayBeBehind bool) {
	found := a.books.Entries.Compare(path, c)
	if found.Equal || a.books.Failed() {
		return
	}
	otherVersion := found.Mission > 0 && (found.Mission != c.Mission || found.Revision != c.Revision)
	switch {
	case mayBeBehind && (os.IsNotExist(found.Err) || otherVersion):
		a.FilesBehind++
	case found.Err != nil:
		a.violation(File, "the file of %s cannot be read: %v", c.Agent, found.Err)
	default:
		a.violation(File, "%s differs from the database", path)
	}
}
