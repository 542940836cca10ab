package engine

import (
	"maps"

	"github.com/agora/agora/agora"
)

// Continue makes a conversation that Begin returned go on from a file that was
// written elsewhere. What the file has spent stays spent. Its offers are void.
func (f *Flow) Continue(c *Conversation, from Summary, at Moment) error {
	from, err := from.detached().withOrdersSettled()
	if err != nil {
		return err
	}
	state, known := f.states[from.State]
	if !known {
		return agora.Errorf(agora.CodeInvalid, "the file's state %q is not in this agora's flow", from.State)
	}
	if err := c.takeSpending(from, at.Rules.Currency); err != nil {
		return err
	}
	c.takeReading(from)
	c.takeDerived(from)
	c.Usage = from.Usage
	c.countGoals()
	if from.State == Success && !c.allMet() {
		return agora.Errorf(agora.CodeInvalid, "the file claims success, but its receipts do not: %s", c.goalReport())
	}
	maps.Copy(c.Values, from.Variables)
	c.Position = Position{State: from.State, Finished: state.Final, Due: !state.Final, TimeoutAt: state.timeoutAt(at.Now)}
	if state.Final {
		c.Reason = from.Reason
	}
	return nil
}

func (c *Conversation) takeSpending(from Summary, currency agora.Currency) error {
	stated, err := currency.Round(from.Spent.Decimal())
	if err != nil {
		return agora.Errorf(agora.CodeInvalid, "spent: %v", err)
	}
	for _, receipt := range from.Receipts {
		receipt.Total, err = currency.Round(receipt.Total.Decimal())
		for i := 0; err == nil && i < len(receipt.Items); i++ {
			err = agora.CheckQuantity(receipt.Items[i].Quantity)
		}
		if err == nil {
			c.Spent, err = c.Spent.Add(receipt.Total).Times(1)
		}
		if err != nil {
			return agora.Errorf(agora.CodeInvalid, "receipt %s: %v", receipt.ID, err)
		}
		c.Receipts = append(c.Receipts, receipt)
	}
	if stated.Compare(c.Spent) > 0 {
		c.Spent = stated
	}
	return nil
}

// takeDerived keeps the goals that the receipts were bought for. The budget
// never comes from the file.
func (c *Conversation) takeDerived(from Summary) {
	if len(c.Mandate.Goals) > 0 || from.Derived["goals"] == "" {
		return
	}
	for _, goal := range from.Goals[:min(len(from.Goals), agora.MaxGoals)] {
		c.Mandate.Goals = append(c.Mandate.Goals, goal.Goal)
	}
	c.Mandate.Derived = from.Derived
	if c.Mandate.Deadline.IsZero() {
		c.Mandate.Deadline = from.Deadline
	}
}
