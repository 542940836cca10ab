package exchange

import (
	"encoding/json"
	"slices"

	"github.com/agora/agora/agora"
)

// maxLabelBytes bounds the tags of one offer, and the aliases of one item, that hiddenGoals shows.
const maxLabelBytes = 2 << 10

// hiddenGoals prepares what is sent to a remote buyer under the mandate "score". The books keep on offers and
// receipts only those tags and aliases that the buyer's goals name, which would give the goals away. The buyer
// is shown all of the seller's instead, so that one that knows its goals can still count them.
// The methods change nothing that their arguments share.
type hiddenGoals struct{ *Turn }

func (t hiddenGoals) message(m agora.Message) agora.Message {
	m.Offers = t.offers(m.Offers)
	if m.Receipt != nil {
		m.Receipt = new(t.receipt(*m.Receipt))
	}
	return m
}

func (t hiddenGoals) mission(m agora.Mission) *agora.Mission {
	m.Goals, m.Reason, m.Offers = nil, "", t.offers(m.Offers)
	m.Receipts, m.Approvals = slices.Clone(m.Receipts), slices.Clone(m.Approvals)
	for i, receipt := range m.Receipts {
		m.Receipts[i] = t.receipt(receipt)
	}
	for i, approval := range m.Approvals {
		_, m.Approvals[i].Items = t.labels(approval.Seller, approval.Items)
		m.Approvals[i].Offers = t.offers(approval.Offers)
	}
	return &m
}

func (t hiddenGoals) offers(offers []agora.Offer) []agora.Offer {
	offers = slices.Clone(offers)
	for i, offer := range offers {
		offers[i].SellerTags, offers[i].Items = t.labels(offer.Seller, offer.Items)
	}
	return offers
}

func (t hiddenGoals) receipt(r agora.Receipt) agora.Receipt {
	r.SellerTags, r.Items = t.labels(r.Seller, r.Items)
	return r
}

// labels returns a seller's tags, and some items with their aliases, as the seller lists them now.
func (t hiddenGoals) labels(sellerName string, items []agora.Item) (tags []string, labelled []agora.Item) {
	labelled = slices.Clone(items)
	for i := range labelled {
		labelled[i].Aliases = nil
	}
	seller := t.Roster.ByID(agora.ID(sellerName))
	if seller == nil || seller.Listing == nil {
		return nil, labelled
	}
	for i, item := range labelled {
		if ware, err := seller.Find(item); err == nil {
			labelled[i].Aliases = allOrNone(ware.Aliases)
		}
	}
	return allOrNone(seller.Listing.Tags), labelled
}

func allOrNone(labels []string) []string {
	data, _ := json.Marshal(labels) // strings can always be written
	if len(data) > maxLabelBytes {
		return nil
	}
	return labels
}
