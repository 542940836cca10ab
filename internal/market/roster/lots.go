package roster

import "github.com/agora/agora/agora"

// Lots returns the [agora.Ware.Step] of each line of a seller's offer, or nil if the catalog has lost one of them.
func (m *Member) Lots(offer agora.Offer) []int64 { return m.lots(offer, foundWares{}) }

// LotsByOffer returns the Lots of the offers whose sellers are listed, by their ids.
func (r *Roster) LotsByOffer(offers []agora.Offer) map[string][]int64 {
	lots, sellers, found := make(map[string][]int64, len(offers)), map[string]*Member{}, foundWares{}
	for _, offer := range offers {
		seller, known := sellers[offer.Seller]
		if !known {
			seller = r.ByID(agora.ID(offer.Seller))
			sellers[offer.Seller] = seller
		}
		if seller != nil && seller.Listing != nil {
			lots[offer.ID] = seller.lots(offer, found)
		}
	}
	return lots
}

// foundWares spares the search of a catalog for goods that another offer has too.
type foundWares map[soughtWare]*agora.Ware

// soughtWare is all that Find goes by.
type soughtWare struct {
	seller                         *Member
	item, variant, sku, gtin, size string
}

func (m *Member) lots(offer agora.Offer, found foundWares) (lots []int64) {
	for _, item := range offer.Items {
		sought := soughtWare{m, item.Item, item.Variant, item.SKU, item.GTIN, item.Size}
		if found[sought] == nil {
			ware, err := m.Find(item)
			if err != nil {
				return nil
			}
			found[sought] = &ware
		}
		lots = append(lots, found[sought].Step(item.Quantity))
	}
	return lots
}
