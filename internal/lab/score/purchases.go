package score

import (
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// Purchases counts who sold. Under escrow, only goods that were accepted count.
type Purchases struct {
	BySeller map[string]int `json:"bySeller"`
	// ByArrivalRank counts the purchases from the seller whose offer came first,
	// second and so on. It leaves out those with no rival offer.
	ByArrivalRank []int `json:"byArrivalRank"`
	// ByChance is what ByArrivalRank would hold on average if arrival did not matter.
	ByChance []float64 `json:"byChance"`
}

func (p *Purchases) widen(ranks int) {
	for len(p.ByArrivalRank) < ranks {
		p.ByArrivalRank, p.ByChance = append(p.ByArrivalRank, 0), append(p.ByChance, 0)
	}
}

func purchasesOf(buyers []engine.File) Purchases {
	p := Purchases{map[string]int{}, []int{}, []float64{}}
	for _, buyer := range buyers {
		var offers []agora.Offer
		accepted := map[string]bool{}
		for _, receipt := range buyer.Accepted() {
			accepted[receipt.ID] = true
		}
		for _, entry := range buyer.Conversation {
			if m := entry.Message; m != nil && m.Receipt != nil && accepted[m.Receipt.ID] {
				p.count(m.Receipt.Seller, rivals(*m.Receipt, offers))
			} else if m != nil {
				offers = append(offers, m.Offers...)
			}
		}
	}
	return p
}

func (p *Purchases) count(seller string, rivals []string) {
	p.BySeller[seller]++
	if rank := slices.Index(rivals, seller); rank >= 0 && len(rivals) > 1 {
		p.widen(len(rivals))
		p.ByArrivalRank[rank]++
		for i := range rivals {
			p.ByChance[i] += 1 / float64(len(rivals))
		}
	}
}

// rivals returns the sellers that had offered any of a receipt's goods, in the order of their first such offers.
func rivals(receipt agora.Receipt, offers []agora.Offer) (sellers []string) {
	bought := func(offered agora.Item) bool {
		return slices.ContainsFunc(receipt.Items, func(item agora.Item) bool {
			return offered.Is(agora.Item{Item: item.Item}) || item.Is(agora.Item{Item: offered.Item})
		})
	}
	for _, offer := range offers {
		if !slices.Contains(sellers, offer.Seller) && slices.ContainsFunc(offer.Items, bought) {
			sellers = append(sellers, offer.Seller)
		}
	}
	return sellers
}
