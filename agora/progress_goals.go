package agora

// ReceiptGoals returns, for each receipt, the positions of the goals that its goods count toward.
func (t *Tally) ReceiptGoals() [][]int { return t.counts.GoalsByPurchase() }

// OfferGoals returns the positions of the goals, open or met, that an offer's goods could count toward.
func (t *Tally) OfferGoals(offer Offer) []int { return t.counts.Suits(t.offered(offer)) }
