package exchange

import (
	"cmp"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/roster"
	"github.com/agora/agora/internal/mind/reading"
)

// accept checks, stamps and books a seller's reply to a buyer's question. Every
// seller's reply comes through here, whether built in, a model or remote.
func (t Sellers) accept(
	buyer *engine.Conversation, seller *roster.Member, question, reply agora.Message,
) (agora.Message, error) {
	var open []*agora.Offer
	for i := range buyer.Offers {
		if offer := &buyer.Offers[i]; offer.Seller == seller.Name {
			open = append(open, offer)
		}
	}
	return t.acceptAfter(open, buyer, seller, question, reply)
}

// acceptAfter is accept for a caller that knows the seller's open offers to the buyer.
func (t Sellers) acceptAfter(
	open []*agora.Offer, buyer *engine.Conversation, seller *roster.Member, question, reply agora.Message,
) (agora.Message, error) {
	var offers []agora.Offer
	reply = t.Auctions.withhold(seller, reply)
	// Under escrow success means the right goods, so there too a name that the seller gave itself does not count.
	needs, strict := needsOf(buyer), buyer.Mandate.Strict || t.Rules.Escrow != nil
	terms, err := t.termsFor(seller, reply)
	if err != nil {
		return agora.Message{}, err
	}
	detailed := t.Rules.Detailed || seller.Detailed() ||
		slices.ContainsFunc(reading.AllGoals(buyer.Mandate), agora.Goal.Detailed)
	for _, offer := range reply.Offers {
		offer.Currency = cmp.Or(offer.Currency, reply.Currency)
		checked, wares, err := t.checkOffer(seller, offer, needs, strict)
		if err == nil && (detailed || statesTerms(offer)) {
			err = t.applyTerms(&checked, wares, seller, question.Action == agora.ActionNegotiate)
		}
		if err != nil {
			return agora.Message{}, err
		}
		offers = append(slices.DeleteFunc(offers, checked.Replaces), checked)
	}
	for i := range offers {
		offer := &offers[i]
		for _, standing := range question.Offers {
			offer.Round = standing.Round + 1
		}
		for _, earlier := range open {
			// Asking again does not earn more rounds of haggling.
			if offer.Replaces(*earlier) && !earlier.ExpiredAt(t.Now) {
				offer.Round = max(offer.Round, earlier.Round)
				t.Ledger.Offers.Close(earlier.ID, ledger.OfferReplaced)
			}
		}
		t.Ledger.Offers.Add(offer, buyer.Agent, buyer.Mission, t.Wall)
		if question.Action == agora.ActionQuery {
			t.Periods.noteOffer(*offer)
		}
	}
	if seller.Remote && detailed {
		reply.Prices = withDetails(seller, reply.Prices)
	}
	if strict {
		reply.Prices = seller.VouchedPrices(reply.Prices)
	}
	reply = agora.Message{
		Action: reply.Action, TargetAgent: buyer.Agent, ReplyTo: question.ID, Tags: seller.Listing.Tags,
		Offers: offers, Prices: reply.Prices, Text: reply.Text, AvailableAt: reply.AvailableAt, Terms: terms,
	}
	return t.stamp(t.Reputations.attach(reply, seller.Name), seller.Name), nil
}

// checkOffer spells the items as the catalog does, and adds what only the market may say.
// Of the seller's tags and aliases it adds those that bear on the buyer's goals, since
// all of them, on every item, would let a small message fill the database.
func (t Sellers) checkOffer(
	seller *roster.Member, offer agora.Offer, needs []agora.Need, strict bool,
) (checked agora.Offer, wares []agora.Ware, err error) {
	checked = agora.Offer{
		Seller: seller.Name, SellerTags: agora.WantedTags(seller.Listing.Tags, needs), Total: offer.Total, Final: offer.Final,
		Expires: agora.Earliest(offer.Expires, t.Now.Add(t.Rules.OfferTTL)), Delivery: offer.Delivery,
	}
	if checked.ExpiredAt(t.Now) {
		return checked, nil, agora.Errorf(agora.CodeOfferExpired, "expires: %s is past, since market time is %s",
			offer.Expires.Format(time.RFC3339), t.Now.Format(time.RFC3339))
	}
	for _, item := range offer.Items {
		ware, err := seller.Find(item)
		if err != nil {
			return checked, nil, err
		}
		listed := ware.Item
		listed.UnitPrice, listed.Total = item.UnitPrice, item.Total
		listed.Quantity, listed.Variant = item.Quantity, cmp.Or(listed.Variant, item.Variant)
		if strict {
			listed = seller.Vouched(listed)
		}
		listed.Aliases = agora.WantedAliases(listed.Aliases, needs)
		checked.Items, wares = append(checked.Items, listed), append(wares, ware)
	}
	return checked, wares, nil
}

// withDetails completes a remote seller's prices from its catalog, which is what its offers will be stamped from.
func withDetails(seller *roster.Member, prices []agora.Quote) []agora.Quote {
	prices = slices.Clone(prices)
	for i := range prices {
		quote := &prices[i]
		ware, err := seller.Find(quote.Item)
		if err != nil {
			continue
		}
		quote.Item.Item = ware.Item.Item
		quote.SKU, quote.GTIN, quote.Size, quote.Aliases = ware.SKU, ware.GTIN, ware.Size, ware.Aliases
		quote.MinOrder, quote.LeadTime = max(quote.MinOrder, ware.MinOrder), cmp.Or(quote.LeadTime, ware.LeadTime)
		if quote.Tiers == nil {
			quote.Tiers = ware.Tiers
		}
	}
	return prices
}

func needsOf(buyer *engine.Conversation) (needs []agora.Need) {
	for _, goal := range reading.AllGoals(buyer.Mandate) {
		for _, way := range goal.Ways() {
			needs = append(needs, way.Needs...)
		}
	}
	return needs
}
