package exchange

import (
	"fmt"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// Approvals are the purchases that wait for a person, or did.
type Approvals struct{ *Turn }

// hold reserves a purchase, and starts the process that waits for a person's word on it.
func (r *request) hold(offers basket, legs []ledger.Leg, reason string) error {
	number, whole := r.books.LastApproval+1, offers.whole()
	approval := process.Approval{Number: number, Mission: r.buyer.Mission, ReplyTo: r.Message.ID, Approval: agora.Approval{
		ID: fmt.Sprint("a", number), Status: agora.Pending, Buyer: r.buyer.Agent, Seller: whole.Seller, OfferID: offers[0].ID,
		Items: whole.Items, Total: whole.Total, Reason: reason, Expires: r.Wall.Add(r.Rules.ApprovalTimeout).UTC(),
	}}
	if allowance := legs[0].Allowance; allowance != nil {
		approval.Owner = allowance.Owner
	}
	if len(r.Message.OfferIDs) > 0 {
		approval.Offers = offers
	}
	if err := r.Ledger.Reserve(holdOf(approval.Header().Key), legs...); err != nil {
		return err
	}
	r.books.LastApproval = number
	r.Hold = &engine.Hold{ApprovalID: approval.ID, Buy: r.Message.ID, Offer: offers[0], Expires: approval.Expires}
	r.Hold.Rest = append(r.Hold.Rest, offers[1:]...)
	r.Replies = append(r.Replies, r.stamp(agora.Message{
		Action: agora.ActionAnswer, ReplyTo: r.Message.ID, OfferID: offers[0].ID, OfferIDs: r.Message.OfferIDs,
		ApprovalID: approval.ID, Code: agora.CodeHeld,
		Text: fmt.Sprintf("The purchase of %s is reserved, and waits for a person's approval.", whole.ID),
	}, agora.Market))
	return r.processes.step(approval, process.Started{})
}

// Get returns the approval with an id, pending or not.
func (t Approvals) Get(id string) (agora.Approval, error) {
	approval, err := t.process(id)
	return approval.Approval, err
}

func (t Approvals) process(id string) (process.Approval, error) {
	row, found := t.processes.table.Get(process.Key{Kind: process.KindApproval, ID: id})
	if !found {
		return process.Approval{}, agora.Errorf(agora.CodeUnknownApproval, "there is no approval %q on the agora %s",
			id, t.Config.Name)
	}
	state, err := stateOf(row)
	approval, _ := state.(process.Approval)
	return approval, err
}

// Find returns up to limit approvals after the one with a number. It passes over one that cannot be read.
func (t Approvals) Find(filter process.ApprovalFilter, after int64, limit int) (found []agora.Approval) {
	for _, row := range t.processes.table.Approvals(filter, after, limit) {
		if state, err := row.State(); err == nil {
			found = append(found, state.(process.Approval).Approval)
		}
	}
	return found
}

// Approver returns who decided the approval with an id, or "".
func (t Approvals) Approver(id string) string { return t.processes.table.Approver(id) }

// AnyPending reports whether a purchase waits for a person. A simulated clock then stands still, since a jump could
// pass the buyer's deadline and void the purchase long before the time that the person was given.
func (t Approvals) AnyPending() bool {
	return len(t.processes.table.Open(process.KindApproval, 0, 1)) > 0
}

// Decide settles or releases a held purchase, and tells its buyer.
func (t Approvals) Decide(id string, decision process.Decided) error {
	approval, err := t.process(id)
	if err != nil {
		return err
	}
	decision.Obstacle = t.obstacle(approval)
	return t.processes.step(approval, decision)
}

// Prospects returns what a pending approval leaves of its buyer's budget, or nil if the mission is gone,
// and why the purchase can no longer be made, or "".
func (t Approvals) Prospects(id string) (remaining *agora.Budget, obstacle string, err error) {
	approval, err := t.process(id)
	if err != nil {
		return nil, "", err
	}
	c := t.Conversations.Mission(approval.Buyer, approval.Mission)
	if c != nil {
		_, committed := c.Committed()
		remaining = new(c.Budget().Less(committed))
	}
	return remaining, t.obstacle(approval), nil
}

// obstacle says why a held purchase can no longer be made, or returns "".
func (t Approvals) obstacle(approval process.Approval) string {
	c := t.Conversations.Mission(approval.Buyer, approval.Mission)
	switch {
	case c == nil || t.Roster.ByID(agora.ID(approval.Buyer)) == nil:
		// Its file may have been removed while the server was down.
		return approval.Buyer + " is no longer on the agora"
	case !c.Mandate.Deadline.IsZero() && t.Now.After(c.Mandate.Deadline):
		// A pause keeps the deadline from ending the mission, and so from voiding the hold.
		return "the deadline of " + c.Agent + " has passed"
	}
	for _, hold := range c.Holds {
		if hold.ApprovalID != approval.ID {
			continue
		}
		for _, offer := range hold.Offers() {
			offer.Delivery = offer.Receipt(t.Now).Delivery
			if !c.Mandate.ScoreOnly && agora.NewTally(c.Mandate.Goals, c.Purchases()).CheckDelivery(offer) != nil {
				return "the goods of " + offer.ID + " can no longer arrive in time"
			}
			if t.Reputations.check(offer, c.Mandate.MinReputation) != nil {
				return fmt.Sprintf("the reputation of %s has fallen to %g, which is below the minReputation of %s",
					offer.Seller, t.Reputations.Of(offer.Seller).Score, c.Agent)
			}
		}
	}
	return ""
}
