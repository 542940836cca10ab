package ledger

import "github.com/agora/agora/agora"

// Each mission has an account. Its money is in one of three places: free, held or spent.

// OpenImported puts on record what an imported conversation has spent elsewhere.
func (l Ledger) OpenImported(mission int64, buyer string, spent agora.Money) {
	l.openAccount(mission, buyer, agora.Money{}, spent, true)
}

// openAccount lets the budget change for as long as the account holds nothing and was never drawn on.
func (l Ledger) openAccount(mission int64, buyer string, budget, spent agora.Money, imported bool) {
	l.books.Exec(`INSERT INTO accounts (agora, mission, buyer, budget, opening, spent, held, imported)
		VALUES ($1, $2, $3, $4, $5, $5, 0, $6)
		ON CONFLICT (agora, mission) DO UPDATE SET budget = excluded.budget WHERE NOT accounts.drawn AND accounts.held = 0`,
		l.agora, mission, agora.ID(buyer), budget.Minor(), spent.Minor(), imported)
}

func (l Ledger) reserveMoney(leg Leg) error {
	receipt := leg.Receipt
	l.openAccount(leg.Mission, receipt.Buyer, leg.Budget, leg.Spent, false)
	reserved := l.books.Exec(`UPDATE accounts SET held = held + $3
		WHERE agora = $1 AND mission = $2 AND spent + held + $3 <= budget`, l.agora, leg.Mission, receipt.Total.Minor())
	if reserved {
		return nil
	}
	// An earlier leg may have taken some, so the account knows better than the caller what is left.
	left := l.books.Number(`SELECT budget - spent - held FROM accounts WHERE agora = $1 AND mission = $2`,
		l.agora, leg.Mission)
	return agora.Errorf(agora.CodeOverBudget, "the offer %s costs %s, and only %s of the budget is left",
		receipt.OfferID, receipt.Total, l.money(left))
}

func (l Ledger) spendMoney(leg Leg) {
	l.books.Exec(
		`UPDATE accounts SET held = held - $3, spent = spent + $3, drawn = TRUE WHERE agora = $1 AND mission = $2`,
		l.agora, leg.Mission, leg.Receipt.Total.Minor())
}

func (l Ledger) releaseMoney(leg Leg) {
	l.books.Exec(`UPDATE accounts SET held = held - $3 WHERE agora = $1 AND mission = $2`,
		l.agora, leg.Mission, leg.Receipt.Total.Minor())
}

func (l Ledger) money(minor int64) agora.Money {
	currency, _ := agora.ParseCurrency(l.books.Currency) // the books have had it from a Currency
	return currency.FromMinor(minor)
}
