package exchange

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/roster"
)

// Buy pays for an offer, or holds it if a person must approve.
func (r *request) Buy() error {
	offer, err := r.chosenOffer()
	if err != nil {
		return err
	}
	seller, err := r.addressTo(offer)
	if err != nil {
		return err
	}
	leg, err := r.leg(offer, seller)
	if err != nil {
		return err
	}
	if reason := r.buyer.NeedsApproval(offer, r.Moment); reason != "" {
		return r.hold(offer, leg, reason)
	}
	receipts, err := r.Ledger.Settle(leg)
	for _, receipt := range receipts {
		r.Sellers.sold(receipt)
		r.Replies = append(r.Replies, r.stamp(agora.Message{Action: agora.ActionReceipt, Receipt: &receipt, ReplyTo: r.Message.ID}, agora.Market))
	}
	return err
}

// leg checks the mandate, and leaves the offer, the budget and the stock to the ledger.
func (r *request) leg(offer agora.Offer, seller *roster.Member) (ledger.Leg, error) {
	buyer := r.buyer
	receipts, spent := buyer.Committed()
	r.work.add(actionWork + (len(receipts)+len(buyer.Mandate.Goals))/readsPerUnit)
	leg := ledger.Leg{
		Mission: buyer.Mission, Budget: buyer.Budget().Remaining(r.Rules.Currency.FromMinor(0)), Spent: spent,
		Receipt: agora.Receipt{
			Buyer: buyer.Agent, Seller: offer.Seller, OfferID: offer.ID, Items: offer.Items, Total: offer.Total,
			SellerTags: offer.SellerTags, At: r.Now,
		},
	}
	// Of two reasons to refuse, the budget is the one to give.
	affordable := offer.Total.Compare(buyer.Budget().Remaining(spent)) <= 0
	if affordable {
		if err := checkMandate(buyer.Mandate, receipts, offer, seller); err != nil {
			return leg, err
		}
	}
	for _, item := range offer.Items {
		nth, err := seller.Listing.Find(item)
		if err != nil {
			return leg, agora.Errorf(agora.CodeOfferClosed, "the offer %s is void: %v", offer.ID, err)
		}
		leg.Wares = append(leg.Wares, seller.Listing.Catalog[nth])
	}
	return leg, nil
}
