package score

import "github.com/agora/agora/agora"

// correct takes out of a study the goods that were paid for and never handed over. valueLost holds what they would have
// been worth, by period, and unsent the ids of their receipts. The sellers have the money, and are spared the cost.
func (s *Study) correct(valueLost map[int]agora.Money, unsent map[string]bool, currency agora.Currency) {
	for i := range s.Trades {
		trade := &s.Trades[i]
		if !unsent[trade.Receipt] {
			continue
		}
		period := &s.Periods[trade.Period-1]
		period.Profit, period.Surplus = period.Profit.Add(trade.Cost), period.Surplus.Add(trade.Cost)
		s.Profits[trade.Seller], trade.Cost = s.Profits[trade.Seller].Add(trade.Cost), currency.FromMinor(0)
	}
	for i := range s.Periods {
		period := &s.Periods[i]
		period.Surplus = period.Surplus.Sub(valueLost[period.Period])
		if period.MaxSurplus != nil {
			period.Efficiency = ratio(period.Surplus, *period.MaxSurplus)
		}
	}
	s.Gains = sumOf(s.Periods, currency)
}
