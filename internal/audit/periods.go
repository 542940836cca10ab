package audit

import "slices"

// checkPastMissions compares the summaries of earlier periods, from which scores are made, with the ledger.
func (a *audit) checkPastMissions() {
	for _, number := range a.books.PastMissions.Numbers() {
		past, readable := a.books.PastMissions.Get(number)
		m := a.mission(number)
		switch {
		case !readable || past.Mission != number:
			a.violation(Damage, "the mission %d, of an earlier period, cannot be read", number)
		case m.account != nil && m.account.Imported:
		case !slices.EqualFunc(past.Receipts, m.receipts, sameReceipt):
			a.violation(Money, "in period %d, %s has other receipts than the ledger has for it", past.Period, past.Agent)
		case past.Spent.Minor() != m.paid:
			a.violation(Money, "in period %d, %s shows %s spent, and the ledger %s",
				past.Period, past.Agent, past.Spent, a.money(m.paid))
		}
	}
}
