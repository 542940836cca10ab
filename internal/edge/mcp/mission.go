package mcp

import (
	"context"
	"fmt"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

type statusResult struct {
	agora.Mission
	Now time.Time `json:"now" jsonschema:"Market time."`
	guidance
}

func (c caller) status(ctx context.Context, _ none) (statusResult, error) {
	answer, err := c.ask(ctx, agora.ActionStatus, none{})
	if err != nil {
		return statusResult{}, err
	}
	result := statusResult{Mission: *answer.Mission, Now: answer.Now}
	result.Offers, result.Receipts = orEmpty(result.Offers), orEmpty(result.Receipts)
	if len(result.Offers)+len(result.Receipts)+len(result.Approvals)+len(result.Orders) > 0 {
		result.Notice = sellersWords
	}
	if result.Period != nil && len(result.Period.LastPrices) > 0 {
		result.Notice = sellersWords
	}
	result.Next = c.nextIn(result.Mission)
	return result, nil
}

// nextIn says what a buyer whose mission stands so is to do.
func (c caller) nextIn(m agora.Mission) string {
	if m.Period == nil {
		return c.nextWithinPeriod(m)
	}
	// A purchase may have ended the last period, and its goals are then open again.
	return fmt.Sprintf("This is period %d of %d, and each renews your goals and your money. %s",
		m.Period.Number, m.Period.Count, c.nextWithinPeriod(m))
}

func (c caller) nextWithinPeriod(m agora.Mission) string {
	open := 0
	for _, goal := range m.Goals {
		if !goal.Met {
			open++
		}
	}
	switch {
	case inspect(m.Orders) != "":
		return inspect(m.Orders)
	case m.Status == string(engine.Finished):
		return fmt.Sprintf("The mission has ended in the state %s, with %s %s spent. Tell the user what was bought.%s",
			m.State, m.Spent, m.Currency, c.playAgain())
	case m.Status == string(engine.Paused):
		return "The mission is paused. " + tellTheUser
	case len(m.Approvals) > 0:
		return awaitApproval(m.Approvals[0].ID)
	case awaitGoods(m.Orders) != "":
		return awaitGoods(m.Orders)
	case attend(m.Auctions) != "":
		return attend(m.Auctions)
	case open > 0:
		return fmt.Sprintf("Goals still open: %d of %d. Go on with search, get_offers and buy.", open, len(m.Goals))
	}
	return "Buy what the task still needs. When it is done, call leave."
}

func (c caller) playAgain() string {
	if c.PlayAgain == "" {
		return ""
	}
	return " " + c.PlayAgain
}

type waitArguments struct {
	Until      string `json:"until,omitempty" jsonschema:"A market time, such as 2024-05-25 or 2024-05-25T18:00:00Z. Left out, it is the next restock that you were told of, or else in an hour."`
	ApprovalID string `json:"approvalId,omitempty" jsonschema:"The approval whose decision to wait for, from buy."`
}

type waitResult struct {
	Waiting  bool            `json:"waiting" jsonschema:"True if the call has returned before the wait was over."`
	Now      time.Time       `json:"now" jsonschema:"Market time."`
	Receipts []agora.Receipt `json:"receipts,omitempty" jsonschema:"Those that the wait has brought."`
	Auctions []agora.Auction `json:"auctions,omitempty" jsonschema:"The open ones, as they stand now."`
	Orders   []agora.Order   `json:"orders,omitempty" jsonschema:"Your orders as they stand now, the open ones first."`
	guidance
}

func (c caller) wait(ctx context.Context, in waitArguments) (waitResult, error) {
	if in.Until != "" && in.ApprovalID != "" {
		return waitResult{}, invalid("give until or approvalId, not both")
	}
	before, err := c.status(ctx, none{})
	switch {
	case err != nil:
		return waitResult{}, err
	case in.Until != "" || in.ApprovalID != "":
	case inspect(before.Orders) != "":
		// To sleep on would accept the goods unseen.
		return waitResult{Now: before.Now, Orders: before.Orders, guidance: before.guidance}, nil
	case len(before.Approvals) > 0:
		in.ApprovalID = before.Approvals[0].ID
	}
	var result waitResult
	if in.ApprovalID != "" {
		result, err = c.awaitDecision(ctx, agora.ID(in.ApprovalID))
	} else {
		result, err = c.sleep(ctx, in)
	}
	if err != nil {
		return result, err
	}
	status, err := c.status(ctx, none{})
	result.Now, result.Receipts = status.Now, asShownIn(status.Mission, result.Receipts)
	result.Orders, result.Auctions = status.Orders, status.Auctions
	if in.ApprovalID == "" {
		result.Receipts = wonSince(before.Receipts, status.Receipts)
	}
	if len(result.Orders) > 0 {
		result.Notice = partiesWords
	}
	if !result.Waiting || inspect(status.Orders) != "" {
		result.Next = status.Next
	}
	return result, err
}

func (c caller) sleep(ctx context.Context, in waitArguments) (result waitResult, _ error) {
	_, over, err := c.await(ctx, agora.ActionWait, in)
	if over {
		return result, err
	}
	result.Waiting = true
	result.Next = "The time has not come yet. If it is near, call wait again with until. " +
		"If it is far, tell the user when to come back."
	return result, nil
}

type leaveResult struct {
	State string      `json:"state" jsonschema:"The state in which the mission is now."`
	Spent agora.Money `json:"spent"`
	guidance
}

func (c caller) leave(ctx context.Context, _ none) (leaveResult, error) {
	_, err := c.send(ctx, agora.ActionLeave, none{})
	// A mission that has ended by itself needs no leaving.
	if err != nil && agora.CodeOf(err) != agora.CodeFinished {
		return leaveResult{}, err
	}
	status, err := c.status(ctx, none{})
	return leaveResult{State: status.State, Spent: status.Spent, guidance: guidance{Next: status.Next}}, err
}
