package audit

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// checkHolds compares each approval with its hold, and returns the offers that a hold is pending for.
func (a *audit) checkHolds(shelves shelves, payments map[string]string) (pending map[string]bool) {
	pending, holders := map[string]bool{}, map[string]string{}
	approvals := a.readApprovals()
	for _, hold := range a.ledger.Holds {
		var legs []ledger.Leg
		if json.Unmarshal(hold.Legs, &legs) != nil || len(legs) == 0 {
			a.violation(Damage, "the hold of the %s %s cannot be read", hold.Kind, hold.ID)
			continue
		}
		approval, found := approvals[hold.ID]
		delete(approvals, hold.ID)
		if found {
			a.checkApproval(approval, hold.Status, legs, payments)
		} else if hold.Status == ledger.Pending {
			a.violation(Hold, "the offer %s is held, and no approval is pending for it", legs[0].Receipt.OfferID)
		}
		for _, leg := range legs {
			offer := leg.Receipt.OfferID
			if holders[offer] != "" {
				a.violation(Hold, "the offer %s was held twice, by %s and %s", offer, holders[offer], hold.ID)
			}
			holders[offer] = hold.ID
			if hold.Status == ledger.Pending {
				a.mission(leg.Mission).held += leg.Receipt.Total.Minor()
				a.checkCurrency("the hold of the "+hold.Kind+" "+hold.ID, leg.Receipt.Total)
				pending[offer] = true
				shelves.hold(leg)
			}
		}
		if m := a.mission(legs[0].Mission); hold.Status == ledger.Pending {
			m.holds = append(m.holds, hold.ID)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(approvals)) {
		a.violation(Hold, "the approval %s has no hold", id)
	}
	a.Holds = len(a.ledger.Holds)
	return pending
}

func (a *audit) readApprovals() map[string]agora.Approval {
	approvals := map[string]agora.Approval{}
	for _, stored := range a.processes {
		if approval, ok := stored.state.(process.Approval); ok {
			approvals[approval.ID] = approval.Approval
		}
	}
	return approvals
}

// holdStatuses says what the hold of an approval must be. That of any other is void.
var holdStatuses = map[agora.ApprovalStatus]ledger.HoldStatus{
	agora.Pending: ledger.Pending, agora.Approved: ledger.Posted,
}

func (a *audit) checkApproval(
	approval agora.Approval, hold ledger.HoldStatus, legs []ledger.Leg, payments map[string]string,
) {
	offers, receipts := approval.Offers, approval.ReceiptIDs
	if len(offers) == 0 {
		offers, receipts = []agora.Offer{{ID: approval.OfferID, Total: approval.Total}}, []string{approval.ReceiptID}
	}
	var total agora.Money
	for i, offer := range offers {
		total = total.Add(offer.Total)
		paid, named := payments[offer.ID], ""
		if i < len(receipts) {
			named = receipts[i]
		}
		if (approval.Status == agora.Approved) != (paid != "") || named != paid {
			a.violation(Hold, "the approval %s is %s, and its offer %s has the receipt %q",
				approval.ID, approval.Status, offer.ID, paid)
			return
		}
	}
	isHeld := func(leg ledger.Leg, o agora.Offer) bool {
		return leg.Receipt.OfferID == o.ID && leg.Receipt.Total.Equal(o.Total)
	}
	loose := slices.IndexFunc(offers, func(o agora.Offer) bool { return a.ledger.Offers[o.ID].Status != ledger.OfferHeld })
	switch id := approval.ID; {
	case hold != cmp.Or(holdStatuses[approval.Status], ledger.Void):
		a.violation(Hold, "the approval %s is %s, and its hold is %s", id, approval.Status, hold)
	case !slices.EqualFunc(legs, offers, isHeld) || !total.Equal(approval.Total):
		a.violation(Hold, "the approval %s is for another purchase than its hold", id)
	case approval.Status == agora.Pending && loose >= 0:
		a.violation(Hold, "the approval %s is pending, and its offer %s is not held", id, offers[loose].ID)
	}
}
