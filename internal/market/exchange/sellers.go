package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/roster"
)

// Sellers is the sellers' side of trading, wherever they run.
type Sellers struct{ *Turn }

// Taken returns the units that are sold or held, by the key of their ware. It is nil if no stock is limited.
func (t Sellers) Taken(seller *roster.Member) map[string]int64 {
	if !seller.HasStock() {
		return nil
	}
	return t.Ledger.Stock.Taken(agora.ID(seller.Name))
}

// Stall returns what a hosted seller knows when it answers a question now.
func (t Sellers) Stall(seller *roster.Member, question agora.Message) agent.Stall {
	question.Now, question.Period = t.Now, t.Periods.forSeller(seller, question)
	rules := t.Rules
	rules.Detailed = rules.Detailed || seller.Detailed() // it may have been put over REST
	return agent.Stall{
		Seller: seller.Definition, Rules: rules, Index: seller.Index(),
		Wares: seller.Listing.Catalog, Taken: t.Taken(seller), Question: question,
	}
}

// sold sends a receipt to a seller that has somewhere to keep it. order is nil for an instant sale.
func (t Sellers) sold(receipt agora.Receipt, order *agora.Order) {
	t.Sales++
	t.Periods.noteSale(receipt)
	notice, id := agora.Message{Action: agora.ActionReceipt, Receipt: &receipt}, agora.ID(receipt.Seller)
	// One that only registered may have left while the purchase was held.
	if seller := t.Roster.ByID(id); seller == nil || seller.Remote && seller.Role == agent.Seller {
		notice.Order = order
		t.Mail.post(id, t.stamp(notice, agora.Market))
	} else if seller.Model != agent.Builtin {
		if c := t.books.Conversations.Get(id); c != nil && c.Role == agent.Seller {
			t.recorder.save(c, []engine.Entry{engine.Said(t.stamp(notice, agora.Market))}, headlineOf(c))
		}
	}
}
