package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/lab/score"
)

// lastPeriod leaves out the missions and the overpayments of earlier periods, which the story has told.
func lastPeriod(buyers []executor.Summary, overpaid []score.Overpayment) ([]executor.Summary, []score.Overpayment) {
	last := 0
	for _, buyer := range buyers {
		last = max(last, buyer.Period)
	}
	return slices.DeleteFunc(slices.Clone(buyers), func(b executor.Summary) bool { return b.Period < last }),
		slices.DeleteFunc(slices.Clone(overpaid), func(o score.Overpayment) bool { return o.Period < last })
}

func (s *Story) study(study *score.Study) {
	if study == nil {
		return
	}
	s.line("")
	if len(study.Periods) > 1 {
		const row = "%6v  %6v  %10v  %10v  %6v"
		s.line(row, "Period", "Trades", "Mean price", "Efficiency", "Alpha")
		for _, p := range study.Periods {
			s.line(row, p.Period, p.Trades, meanPrice(p.MeanPrice), figure("%.1f%%", 100, p.Efficiency),
				figure("%.1f", 1, p.Alpha))
		}
		s.line("")
	}
	sentences := []string{fmt.Sprintf("Sellers' profit is %s.", study.Profit)}
	switch {
	case study.Efficiency == nil:
	case study.MaxSurplusIsBound:
		sentences = append(sentences, fmt.Sprintf("Total surplus is %s: %.1f%% of a bound on the most possible, %s.",
			study.Surplus, 100**study.Efficiency, study.MaxSurplus))
	default:
		sentences = append(sentences, fmt.Sprintf("Total surplus is %s: %.1f%% of the most possible, %s.",
			study.Surplus, 100**study.Efficiency, study.MaxSurplus))
	}
	if study.CompetitivePrice != nil {
		sentences = append(sentences, fmt.Sprintf("The competitive price is %s.", study.CompetitivePrice))
	}
	s.line("%s", strings.Join(sentences, " "))
}

// meanPrice has two decimals, or all of them if it is small.
func meanPrice(price *agora.Money) string {
	switch {
	case price == nil:
		return "-"
	case price.Decimal().InexactFloat64() < 0.1:
		return price.String()
	}
	return price.Decimal().StringFixed(2)
}

func figure(format string, factor float64, value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf(format, factor**value)
}
