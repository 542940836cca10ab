package agora

import "slices"

// MaxBasketItems is the most items in all the offers of one BUY. Judging them by a mandate takes time with its square.
const MaxBasketItems = 500

// readOfferIDs reads the basket of a BUY, after its offerId.
func (m *Message) readOfferIDs(f fields) {
	const key = "offerIds"
	var ids []string
	if !f.decode(key, `a list of offers' ids, such as ["o1", "o2"]`, &ids) {
		return
	}
	switch {
	case len(ids) > MaxOffers:
		f.fail(key, Errorf(CodeTooLarge, "it names %d offers: the limit is %d", len(ids), MaxOffers))
		return
	case len(ids) > 0 && m.OfferID != "":
		f.fail(key, invalid("give either offerId or offerIds, not both"))
	case len(ids) == 0 && m.OfferID == "":
		// An empty basket must not fall back on the topic, and so buy something else.
		f.fail(key, invalid("it names no offer"))
	}
	for _, id := range ids {
		f.fail(key, CheckLabel(id))
		if slices.Contains(m.OfferIDs, ID(id)) {
			f.fail(key, invalid("%q is named twice", excerpt(id)))
		}
		m.OfferIDs = append(m.OfferIDs, ID(id))
	}
}
