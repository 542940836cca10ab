package transcript

import (
	"fmt"
	"slices"

	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/wording"
)

func (s *Story) result(buyer executor.Summary, overpaid []score.Overpayment) {
	outcome := buyer.State
	if buyer.Status != engine.Finished {
		outcome = string(buyer.Status)
	}
	s.line("")
	s.line("%s (%s): %s, %s", buyer.Agent, buyer.Model, outcome, buyer.Reason)
	var goals, receipts []string
	for _, goal := range buyer.Goals {
		mark := "not met"
		if goal.Met {
			mark = "met"
		} else if buyer.GoalsMetIsBound {
			mark = "not known to be met"
		}
		if buyer.Derived["goals"] != "" {
			mark += "; derived by a model"
		}
		goals = append(goals, fmt.Sprintf("%s (%s)", goal.Goal, mark))
	}
	for _, r := range buyer.Receipts {
		lines := s.receipt(r)
		lines[0] += fateOf(buyer, r)
		receipts = append(receipts, lines...)
	}
	if buyer.Derived["goals"] != "" {
		buyer.DerivedGoals = nil // they are the goals
	}
	s.reading(buyer)
	s.section("Goals", goals...)
	s.section("Receipts", receipts...)
	if buyer.Calls > 0 {
		s.section("Model", usage(buyer.Usage))
	}
	money := fmt.Sprintf("%s spent of %s, %s left", buyer.Spent, buyer.Budget, buyer.Remaining)
	if buyer.Budget.Unlimited {
		money = fmt.Sprintf("%s spent, with no limit", buyer.Spent)
	}
	if buyer.Refunded != nil && buyer.Refunded.Minor() > 0 {
		money += fmt.Sprintf(", after refunds of %s", buyer.Refunded)
	}
	s.section("Money", money)
	for _, o := range overpaid {
		if o.Buyer == buyer.Agent {
			s.section("Overpaid", o.Text)
		}
	}
}

// welfare says nothing where no goal has a value, since it would only be the spending with a minus.
func (s *Story) welfare(result score.Score, buyers []executor.Summary) {
	if result.Valued == score.NoneValued {
		return
	}
	subject, optimum := "Welfare", "the optimum at list prices"
	if slices.ContainsFunc(buyers, func(b executor.Summary) bool { return b.Status != engine.Finished }) {
		subject = "Welfare so far"
	}
	if result.Bound {
		optimum = "a bound on " + optimum
	}
	s.line("")
	if result.Study != nil && result.Share == nil {
		s.line("%s is %s.", subject, result.Welfare)
	} else if result.Share == nil {
		s.line("%s is %s. At list prices no goal can be met for less than its value.", subject, result.Welfare)
	} else {
		s.line("%s is %s: %.1f%% of %s, %s", subject, result.Welfare, 100**result.Share, optimum, result.Optimum)
	}
	if result.Valued == score.SomeValued {
		s.line(`Some goals have no "value", so what is paid for them counts as a loss.`)
	}
}

func (s *Story) section(heading string, lines ...string) {
	if len(lines) == 0 {
		lines = []string{"none"}
	}
	for _, line := range lines {
		s.line("  %-9s %s", heading, line)
		heading = ""
	}
}

func usage(u engine.Usage) string {
	text := fmt.Sprintf("%s, %d tokens", wording.Count(u.Calls, "call"), u.Tokens)
	if u.Estimated {
		text += " (estimated)"
	}
	if u.Cost != nil {
		text += ", costing " + u.Cost.String()
	}
	return text
}
