package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
)

// Hold is a BUY that waits for a person. A message with its ApprovalID resolves it.
type Hold struct {
	ApprovalID string `json:"approvalId"`
	// Buy is the id of the BUY message.
	Buy   string      `json:"buy"`
	Offer agora.Offer `json:"offer"`
	// Rest are the other offers of a BUY with offerIds.
	Rest []agora.Offer `json:"rest,omitempty"`
	// Expires is in real time. The caller must resolve the hold by then.
	Expires time.Time `json:"expires"`
}

// Offers returns all that the hold covers.
func (h Hold) Offers() []agora.Offer { return append([]agora.Offer{h.Offer}, h.Rest...) }

func (d Decided) apply(s *step) error {
	for _, m := range d.Messages {
		s.Holds = slices.DeleteFunc(s.Holds, func(hold Hold) bool { return hold.ApprovalID == m.ApprovalID })
	}
	s.hearAll(d.Messages, agora.Message{})
	return nil
}

// ApprovalVariables returns the names that an approval condition has besides the conversation's.
func ApprovalVariables() []string {
	return []string{"total", "seller", "items", "quantity", "sellerTotal"}
}

// NeedsApproval says why buying an offer must wait for a person, or returns "".
// A condition that fails asks for one too, so that a mistake spends nothing.
func (c *Conversation) NeedsApproval(offer agora.Offer, at Moment) string {
	return c.BasketNeedsApproval([]agora.Offer{offer}, at)
}

// BasketNeedsApproval is NeedsApproval for offers that are bought together. The condition is asked of the whole
// basket as if each of its sellers sold it all, and of each offer alone, so neither splitting nor joining avoids it.
func (c *Conversation) BasketNeedsApproval(offers []agora.Offer, at Moment) string {
	source := c.Mandate.Approval
	if source == "" {
		return ""
	}
	condition, err := expr.Compile(source)
	vars, holds := c.Variables(at), false
	// An agent's own variable of this name is older than the engine's, and keeps its meaning.
	_, isOwn := vars["sellerTotal"]
	sellerTotals := c.sellerTotals(offers)
	for _, offer := range offers {
		vars["seller"] = offer.Seller
		if !isOwn {
			vars["sellerTotal"] = sellerTotals[agora.ID(offer.Seller)].Decimal()
		}
		if err == nil && !holds {
			holds, err = isTrueFor(condition, vars, offers...)
		}
		if err == nil && !holds && len(offers) > 1 {
			holds, err = isTrueFor(condition, vars, offer)
		}
	}
	switch {
	case err != nil:
		return fmt.Sprintf("%s failed: %v", source, err)
	case holds:
		return source
	}
	return ""
}

// sellerTotals returns, by each seller's id, all that the mission has paid or holds for it, with some more offers.
func (c *Conversation) sellerTotals(offers []agora.Offer) map[string]agora.Money {
	totals := map[string]agora.Money{}
	receipts, _ := c.Committed()
	for _, offer := range offers {
		receipts = append(receipts, offer.Receipt(time.Time{}))
	}
	for _, receipt := range receipts {
		seller := agora.ID(receipt.Seller)
		totals[seller] = totals[seller].Add(receipt.Total)
	}
	return totals
}

func isTrueFor(condition *expr.Program, vars map[string]any, offers ...agora.Offer) (bool, error) {
	var total agora.Money
	names, units := []string{}, int64(0)
	for _, offer := range offers {
		total = total.Add(offer.Total)
		for _, item := range offer.Items {
			names, units = append(names, item.Item), units+item.Quantity
		}
	}
	vars["total"], vars["items"], vars["quantity"] = total.Decimal(), names, units
	return condition.IsTrue(scope{vars})
}

// Committed returns the receipts and the spending as they will be if every hold is approved,
// every bid wins and every order is completed.
func (c *Conversation) Committed() (receipts []agora.Receipt, spent agora.Money) {
	receipts, spent = slices.Clip(c.Purchases()), c.Spent
	for _, hold := range c.Holds {
		for _, o := range hold.Offers() {
			receipt := o.Receipt(time.Time{})
			receipt.ID = hold.ApprovalID
			receipts = append(receipts, receipt)
			spent = spent.Add(o.Total)
		}
	}
	for _, bid := range c.Bids {
		receipts, spent = append(receipts, bid.Receipt(time.Time{})), spent.Add(bid.Total)
	}
	return receipts, spent
}

// Holding reports whether the conversation goes on once a person has decided.
func (c *Conversation) Holding() bool { return c.live() && len(c.Holds) > 0 }

func (c *Conversation) holdsExpireAt() (at time.Time) {
	for _, hold := range c.Holds {
		at = agora.Earliest(at, hold.Expires)
	}
	return at
}

func (s *step) voidHolds() {
	for _, hold := range s.Holds {
		var ids []string
		for _, offer := range hold.Offers() {
			ids = append(ids, offer.ID)
		}
		notice := agora.Message{ID: hold.Buy, OfferID: hold.Offer.ID}.Refusal(agora.Errorf(agora.CodeFinished,
			"the mission ended before the purchase of %s was approved", strings.Join(ids, ", ")))
		notice.ApprovalID = hold.ApprovalID
		if len(ids) > 1 {
			notice.OfferIDs = ids
		}
		s.record(Said(notice))
		s.Void = append(s.Void, hold.ApprovalID)
	}
	s.Holds = nil
}
