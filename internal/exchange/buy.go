package exchange

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/store"
)

func (e *errand) buy() error {
	offer, err := e.chosenOffer()
	if err != nil {
		return err
	}
	seller, err := e.addressTo(offer)
	if err != nil {
		return err
	}
	sale, err := e.sale(offer, seller)
	if err != nil {
		return err
	}
	if reason := e.buyer.NeedsApproval(offer, e.Moment); reason != "" {
		return e.hold(offer, sale, reason)
	}
	receipt, err := e.Books.Settle(sale)
	if err == nil {
		e.Replies = append(e.Replies, e.stamp(e.sold(receipt, e.Message.ID), agora.Market))
	}
	return err
}

// sale checks the mandate, and leaves the offer, the budget and the stock to the ledger.
func (e *errand) sale(offer agora.Offer, seller *Member) (store.Sale, error) {
	buyer := e.buyer
	receipts, spent := buyer.Committed()
	sale := store.Sale{
		Mission: buyer.Mission, Budget: buyer.Budget().Remaining(e.Rules.Currency.FromMinor(0)), Spent: spent,
		Receipt: agora.Receipt{
			Buyer: buyer.Agent, Seller: offer.Seller, OfferID: offer.ID, Items: offer.Items, Total: offer.Total,
			SellerTags: offer.SellerTags, At: e.Now,
		},
	}
	// Of two reasons to refuse, the budget is the one to give.
	affordable := offer.Total.Compare(buyer.Budget().Remaining(spent)) <= 0
	if affordable {
		if err := checkMandate(buyer.Mandate, receipts, offer, seller); err != nil {
			return sale, err
		}
	}
	for _, item := range offer.Items {
		nth, err := seller.Listing.Find(item)
		if err != nil {
			return sale, agora.Errorf(agora.CodeOfferClosed, "the offer %s is void: %v", offer.ID, err)
		}
		sale.Wares = append(sale.Wares, seller.Listing.Catalog[nth])
	}
	return sale, nil
}

// sold sends a receipt to a seller that has somewhere to keep it, and returns the buyer's.
func (t *Turn) sold(receipt agora.Receipt, buyID string) agora.Message {
	t.Sales++
	notice, id := agora.Message{Action: agora.ActionReceipt, Receipt: &receipt}, agora.ID(receipt.Seller)
	// One that only registered may have left while the purchase was held.
	if seller := t.everyone().byID[id]; seller == nil || seller.Remote {
		t.post(id, t.stamp(notice, agora.Market))
	} else if seller.Model != agent.Builtin {
		if c := t.Books.Conversation(id); c != nil && c.Role == agent.Seller {
			t.save(c, []engine.Entry{engine.Said(t.stamp(notice, agora.Market))}, headlineOf(c))
		}
	}
	notice.ReplyTo = buyID
	return notice
}
