package process

import (
	"fmt"
	"strings"

	"github.com/agora/agora/agora"
)

// KindApproval is a purchase that waits for a person.
const KindApproval Kind = "approval"

// Approval is pending from its start, with its purchase held in the ledger, until a person decides,
// its time runs out, or its buyer is gone.
type Approval struct {
	agora.Approval `json:"approval"`
	Number         int64 `json:"number"`
	Mission        int64 `json:"mission"`
	// ReplyTo is the id of the BUY.
	ReplyTo string `json:"replyTo"`
}

// Decided is a person's answer to an approval.
type Decided struct {
	Approve bool
	// By names the person, and Comment is in their words. Either may be empty.
	By, Comment string
	// Obstacle, if set, says why the purchase can no longer be made, so that it can only be refused.
	Obstacle string
}

func (Decided) isEvent() {}

// Header gives a pending approval a timer in real time, since a person's patience is not simulated.
func (a Approval) Header() Header {
	h := Header{Key: Key{KindApproval, a.ID}, Number: a.Number, Agent: agora.ID(a.Buyer), Mission: a.Mission}
	if a.Status == agora.Pending {
		h.Open, h.Due = true, a.Expires
	}
	return h
}

// Step refuses every event once the approval has ended.
func (a Approval) Step(event Event, at Moment) (State, []Effect, error) {
	if a.Status != agora.Pending {
		return a, nil, agora.Errorf(agora.CodeConflict, "the approval %s is %s already", a.ID, a.Status)
	}
	switch event := event.(type) {
	case Started:
		return a, []Effect{Publish{a.Approval}}, nil
	case Decided:
		return a.decide(event, at)
	case Posted:
		return a.paid(event.Receipts)
	case TimerFired:
		return a.release(agora.Expired, agora.CodeApprovalExpired,
			"nobody approved the purchase of %s in time, and nothing was paid")
	case AgentDeleted:
		return a.release(agora.Void, agora.CodeFinished, "the buyer was deleted before the purchase of %s was approved")
	case MissionEnded:
		// The conversation has noted that itself, or is gone.
		a.Status = agora.Void
		return a, []Effect{VoidHold{}, Publish{a.Approval}}, nil
	}
	return a, nil, fmt.Errorf("an approval does not take the event %T", event)
}

func (a Approval) decide(decision Decided, at Moment) (State, []Effect, error) {
	a.DecidedBy, a.DecidedAt, a.Comment = decision.By, at.Wall.UTC(), decision.Comment
	switch {
	case !at.Wall.Before(a.Expires):
		return a, nil, agora.Errorf(agora.CodeConflict, "the approval %s has expired", a.ID)
	case !decision.Approve:
		return a.release(agora.Refused, agora.CodeApprovalRefused,
			"a person refused the purchase of %s, and nothing was paid")
	case decision.Obstacle != "":
		return a, nil, agora.Errorf(agora.CodeConflict, "the approval %s can only be refused: %s", a.ID, decision.Obstacle)
	}
	return a, []Effect{PostHold{}}, nil
}

func (a Approval) paid(receipts []agora.Receipt) (State, []Effect, error) {
	a.Status, a.ReceiptID = agora.Approved, receipts[0].ID
	notices := Announce(receipts, agora.Message{ID: a.ReplyTo, OfferIDs: a.basket()})
	for i := range notices {
		notices[i].ApprovalID = a.ID
		if a.Offers != nil {
			a.ReceiptIDs = append(a.ReceiptIDs, receipts[i].ID)
		}
	}
	return a, []Effect{Publish{a.Approval}, Tell{notices}}, nil
}

// Announce returns the replies to a BUY that was paid: a RECEIPT for each offer, which says how many more follow.
func Announce(receipts []agora.Receipt, buy agora.Message) (replies []agora.Message) {
	for i, receipt := range receipts {
		replies = append(replies, agora.Message{
			Action: agora.ActionReceipt, Receipt: &receipt, ReplyTo: buy.ID, OfferIDs: buy.OfferIDs, More: len(receipts) - 1 - i,
		})
	}
	return replies
}

// basket returns the offerIds of the BUY, if it had any.
func (a Approval) basket() (ids []string) {
	for _, offer := range a.Offers {
		ids = append(ids, offer.ID)
	}
	return ids
}

// release ends the approval without a payment, and tells the buyer why. The text has a verb for the offers' ids.
func (a Approval) release(status agora.ApprovalStatus, code agora.Code, text string) (State, []Effect, error) {
	a.Status = status
	buy := agora.Message{ID: a.ReplyTo, OfferID: a.OfferID, OfferIDs: a.basket()}
	notice := buy.Refusal(agora.Errorf(code, text, strings.Join(buy.NamedOffers(), ", ")))
	notice.ApprovalID, notice.OfferIDs = a.ID, buy.OfferIDs
	return a, []Effect{VoidHold{}, Publish{a.Approval}, Tell{[]agora.Message{notice}}}, nil
}
