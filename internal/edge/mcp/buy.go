package mcp

import (
	"context"
	"slices"

	"github.com/agora/agora/agora"
)

type buyArguments struct {
	OfferID  string   `json:"offerId,omitempty" jsonschema:"An open offer, from get_offers, negotiate or status."`
	OfferIDs []string `json:"offerIds,omitempty" jsonschema:"Several offers, in place of offerId. If one is refused, none is bought."`
	MaxTotal amount   `json:"maxTotal,omitzero" jsonschema:"The most to pay in all, such as 12.50. A dearer purchase is refused."`
}

// offers returns the ids of the offers, as the market spells them.
func (in buyArguments) offers() (ids []string, _ error) {
	if (in.OfferID == "") == (len(in.OfferIDs) == 0) {
		return nil, invalid("give either offerId or offerIds")
	}
	if len(in.OfferIDs) > agora.MaxOffers {
		return nil, agora.Errorf(agora.CodeTooLarge, "offerIds: the limit is %d offers", agora.MaxOffers)
	}
	if in.OfferID != "" {
		return []string{agora.ID(in.OfferID)}, nil
	}
	for _, id := range in.OfferIDs {
		if slices.Contains(ids, agora.ID(id)) {
			return nil, invalid("offerIds: %.40q is named twice", id)
		}
		ids = append(ids, agora.ID(id))
	}
	return ids, nil
}

// purchase is what has come of a BUY: it is paid, or it is held.
type purchase struct {
	Receipts   []agora.Receipt `json:"receipts,omitempty" jsonschema:"One for each offer, once it is paid."`
	ApprovalID string          `json:"approvalId,omitempty" jsonschema:"Set while the purchase waits for a person."`
}

type buyResult struct {
	purchase
	Repeated  bool          `json:"repeated,omitempty" jsonschema:"An earlier call has made this purchase, and nothing more was paid."`
	Remaining *agora.Budget `json:"remaining,omitempty" jsonschema:"What is left of the budget."`
	guidance
}

// buy knows a repeat by the mission's own receipts and holds, and not by a message's id. So it needs no
// session, a refused purchase can be tried again, and an offerId of an earlier mission means nothing.
// That no offer is paid twice is the ledger's doing.
func (c caller) buy(ctx context.Context, in buyArguments) (buyResult, error) {
	ids, err := in.offers()
	if err != nil {
		return buyResult{}, err
	}
	before, err := c.status(ctx, none{})
	if err != nil {
		return buyResult{}, err
	}
	if earlier, found := purchaseIn(before.Receipts, before.Approvals, ids); found {
		return resultOf(earlier, true).given(before), nil
	}
	result, err := c.pay(ctx, ids, in.MaxTotal)
	if err != nil {
		return result, err
	}
	after, err := c.status(ctx, none{})
	// The purchase is made, so nothing that fails now may make it seem otherwise.
	if err == nil {
		result = result.given(after)
	}
	return result, nil
}

func (c caller) pay(ctx context.Context, ids []string, ceiling amount) (buyResult, error) {
	fields := struct {
		OfferID  string   `json:"offerId,omitempty"`
		OfferIDs []string `json:"offerIds,omitempty"`
		Total    amount   `json:"total,omitzero"`
	}{OfferIDs: ids, Total: ceiling}
	if len(ids) == 1 {
		fields.OfferID, fields.OfferIDs = ids[0], nil
	}
	replies, refusal := c.send(ctx, agora.ActionBuy, fields)
	if refusal == nil {
		made, err := purchaseFrom(replies)
		return resultOf(made, false), err
	}
	if code := agora.CodeOf(refusal); code != agora.CodeOfferClosed && code != agora.CodeFinished {
		return buyResult{}, refusal
	}
	// A call at the same time may have made the purchase, or a person may have refused it.
	earlier, found, err := c.recall(ctx, func(m agora.Message) bool { return containsAll(offersIn(m), ids) })
	if !found && err == nil {
		err = refusal
	}
	return resultOf(earlier, true), err
}

func resultOf(p purchase, repeated bool) buyResult {
	result := buyResult{purchase: p, Repeated: repeated, guidance: guidance{Notice: sellersWords}}
	if p.ApprovalID != "" {
		result.guidance = guidance{Next: awaitApproval(p.ApprovalID)}
	}
	return result
}

func (r buyResult) given(status statusResult) buyResult {
	r.Remaining, r.Receipts = &status.Remaining, asShownIn(status.Mission, r.Receipts)
	if r.ApprovalID == "" {
		r.Next = status.Next
	}
	return r
}

// purchaseFrom reads the replies to one BUY. A hold's later replies overrule its first.
func purchaseFrom(replies []agora.Message) (p purchase, _ error) {
	for _, m := range replies {
		switch {
		case m.Action == agora.ActionError:
			return purchase{}, &agora.Error{Code: m.Code, Text: m.Text}
		case m.Receipt != nil:
			p.Receipts, p.ApprovalID = append(p.Receipts, *m.Receipt), ""
		default:
			p.ApprovalID = m.ApprovalID
		}
	}
	return p, nil
}

// purchaseIn finds the purchase of some offers: their receipts if all are paid, or else the approval that holds them.
func purchaseIn(receipts []agora.Receipt, approvals []agora.Approval, ids []string) (p purchase, found bool) {
	for _, approval := range approvals {
		held := []string{approval.OfferID}
		for _, offer := range approval.Offers {
			held = append(held, offer.ID)
		}
		if containsAll(held, ids) {
			return purchase{ApprovalID: approval.ID}, true
		}
	}
	for _, id := range ids {
		i := slices.IndexFunc(receipts, func(r agora.Receipt) bool { return r.OfferID == id })
		if i < 0 {
			return purchase{}, false
		}
		p.Receipts = append(p.Receipts, receipts[i])
	}
	return p, true
}

func containsAll(list, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(id string) bool { return !slices.Contains(list, id) })
}

// offersIn returns the ids of the offers that a reply to a BUY is about.
func offersIn(m agora.Message) []string {
	if m.Receipt != nil && len(m.OfferIDs) == 0 {
		return []string{m.Receipt.OfferID}
	}
	return m.NamedOffers()
}
