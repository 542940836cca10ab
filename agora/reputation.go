package agora

import "fmt"

// Reputation is what a seller's closed orders say of it. Only the market writes it.
type Reputation struct {
	// Orders counts the closed ones, but for those that their buyer called off before the goods were overdue.
	// Each is either Completed or Refunded, and OnTime counts the completed ones that were not late.
	Orders    int64 `json:"orders"`
	Completed int64 `json:"completed"`
	OnTime    int64 `json:"onTime"`
	Refunded  int64 `json:"refunded"`
	// Stars is the mean of each customer's mean rating, or 0 if nobody has rated the seller.
	Stars float64 `json:"stars"`
	// Score is between 0 and 1, with three decimals. A new seller has 0.5.
	Score float64 `json:"score"`
}

// String words the reputation for a person or a model.
func (r Reputation) String() string {
	if r.Orders == 0 {
		return fmt.Sprintf("reputation %g of 1: no orders yet", r.Score)
	}
	text := fmt.Sprintf("reputation %g of 1: %d of %d orders completed", r.Score, r.Completed, r.Orders)
	if r.Orders == 1 {
		text = fmt.Sprintf("reputation %g of 1: %d of 1 order completed", r.Score, r.Completed)
	}
	if late := r.Completed - r.OnTime; late > 0 {
		text += fmt.Sprintf(", %d late", late)
	}
	if r.Stars > 0 {
		text += fmt.Sprintf(", %g of %d stars", r.Stars, MaxStars)
	}
	return text
}

// ShowsReputation reports whether buyers are told of sellers' reputations, and held to their minimum.
func (r Rules) ShowsReputation() bool { return r.Escrow != nil && !r.HideReputation }
