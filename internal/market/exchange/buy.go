package exchange

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/market/roster"
)

// Buy pays for an offer or a basket of them, or holds it if a person must approve.
func (r *request) Buy() error {
	offers, err := r.chosenBasket()
	if err != nil {
		return err
	}
	return r.purchase(offers)
}

// purchase is the way of every sale, whether at a posted price or at auction.
func (r *request) purchase(offers basket) error {
	legs, err := r.legs(offers)
	if err != nil {
		return err
	}
	if reason := r.buyer.BasketNeedsApproval(offers, r.Moment); reason != "" {
		return r.hold(offers, legs, reason)
	}
	receipts, err := r.Ledger.Settle(legs...)
	if err != nil {
		return err
	}
	r.Replies, err = r.Orders.open(r.buyer, process.Announce(receipts, r.Message))
	return err
}

// legs checks the mandate, and leaves the offers, the budget and the stock to the ledger.
func (r *request) legs(offers basket) ([]ledger.Leg, error) {
	buyer := r.buyer
	committed, spent := buyer.Committed()
	// Of two reasons to refuse, the budget is the one to give.
	whole, left := offers.whole(), buyer.Budget().Remaining(spent)
	affordable := whole.Total.Compare(left) <= 0
	if !affordable && len(offers) > 1 {
		return nil, agora.Errorf(agora.CodeOverBudget, "the offers %s cost %s together, and only %s of the budget is left",
			whole.ID, whole.Total, left)
	}
	legs, receipts := make([]ledger.Leg, len(offers)), make([]agora.Receipt, len(offers))
	for i, offer := range offers {
		receipts[i] = offer.Receipt(r.Now)
		receipts[i].Buyer = buyer.Agent
	}
	allowance := r.allowanceOf(buyer.Agent)
	for i, offer := range offers {
		r.work.add(actionWork + (len(committed)+len(offers)-1+len(buyer.Mandate.Goals))/readsPerUnit)
		seller, wares, err := r.Sellers.supplying(offer)
		if err == nil && affordable {
			offer.Delivery = receipts[i].Delivery
			// Each offer is judged as if all the others were paid, so their order makes no difference.
			err = checkMandate(buyer.Mandate, slices.Concat(committed, receipts[:i], receipts[i+1:]), offer, seller)
		}
		if err == nil && affordable {
			err = r.Reputations.check(offer, buyer.Mandate.MinReputation)
		}
		if err == nil && affordable {
			err = r.checkSellerHasNotFailed(offer)
		}
		legs[i] = r.leg(offers[i], spent, allowance)
		legs[i].Wares = wares
		if err != nil {
			return nil, &ledger.LegError{OfferID: offer.ID, Cause: err}
		}
	}
	return legs, nil
}

// leg leaves out the wares. spent counts all that the buyer has committed.
func (r *request) leg(offer agora.Offer, spent agora.Money, allowance *ledger.Allowance) ledger.Leg {
	return ledger.Leg{
		Receipt: ledger.Draft(offer, r.buyer.Agent, r.Now), Mission: r.buyer.Mission, Allowance: allowance,
		Budget: r.buyer.Budget().Remaining(r.Rules.Currency.FromMinor(0)), Spent: spent,
	}
}

// waresOf returns the catalog line of each of an offer's items.
func waresOf(offer agora.Offer, seller *roster.Member) (wares []agora.Ware, err error) {
	for _, item := range offer.Items {
		ware, err := seller.Find(item)
		if err != nil {
			return nil, agora.Errorf(agora.CodeOfferClosed, "the offer %s is void: %v", offer.ID, err)
		}
		wares = append(wares, ware)
	}
	return wares, nil
}
