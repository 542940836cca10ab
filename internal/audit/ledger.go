package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

func (a *audit) checkLedger() {
	a.currency, _ = agora.ParseCurrency(a.books.Currency) // books without one have no amounts
	a.ledger = ledger.Of(a.books).Rows()
	a.readProcesses()
	shelves := shelves{}
	payments := a.checkReceipts(shelves)
	held := a.checkHolds(shelves, payments)
	for _, id := range slices.Sorted(maps.Keys(a.ledger.Offers)) {
		switch status := a.ledger.Offers[id].Status; {
		case status == ledger.OfferBought && payments[id] == "":
			a.violation(Offer, "the offer %s is marked as bought, and has no receipt", id)
		case status == ledger.OfferHeld && !held[id]:
			a.violation(Hold, "the offer %s is held, and no approval is pending for it", id)
		}
	}
	a.checkAuctions(shelves)
	a.checkAccounts()
	a.checkOrders()
	a.checkEscrow()
	a.checkOwners()
	a.checkStock(shelves)
}

// checkReceipts returns the id of each paid offer's receipt.
func (a *audit) checkReceipts(shelves shelves) (payments map[string]string) {
	payments = map[string]string{}
	a.Paid = a.money(0)
	for i, row := range a.ledger.Receipts {
		id := fmt.Sprint("r", row.Seq)
		if i > 0 && row.Seq != a.ledger.Receipts[i-1].Seq+1 {
			a.violation(Money, "the receipt before %s is missing", id)
		}
		var receipt agora.Receipt
		var draws []ledger.Draw
		if err := errors.Join(json.Unmarshal(row.Body, &receipt), json.Unmarshal(row.Draws, &draws)); err != nil {
			a.violation(Damage, "the receipt %s cannot be read", id)
			continue
		}
		if earlier := payments[receipt.OfferID]; earlier != "" {
			a.violation(Offer, "the offer %s was paid twice, by %s and %s", receipt.OfferID, earlier, id)
		}
		payments[receipt.OfferID] = id
		if receipt.ID != id || receipt.OfferID != row.Offer || receipt.Total.Minor() != row.Total || row.Total < 0 {
			a.violation(Money, "the receipt %s says %s for %s, and was booked as %s for %s",
				id, receipt.Total, receipt.OfferID, a.money(row.Total), row.Offer)
		}
		a.checkPaidAsOffered(receipt, row.Mission)
		a.checkSums(receipt)
		a.checkFiling(row, receipt)
		a.draw(shelves, receipt, draws, a.ledger.Escrows[row.Seq].Restocked)
		a.checkOrderedAsPaid(row, receipt)
		m := a.mission(row.Mission)
		refunded := a.ledger.Refunded[row.Seq]
		if refunded < 0 || refunded > row.Total {
			a.violation(Money, "the receipt %s is for %s, and its refunds for %s", id, receipt.Total, a.money(refunded))
		}
		m.receipts = append(m.receipts, receipt)
		m.paid += receipt.Total.Minor() - refunded
		a.Paid = a.Paid.Add(receipt.Total)
		a.checkCurrency("the receipt "+id, receipt.Total)
	}
	a.Receipts = len(a.ledger.Receipts)
	return payments
}

// checkCurrency finds what a server with another currency wrote. An amount shows that only by its decimals.
func (a *audit) checkCurrency(what string, amount agora.Money) {
	if amount.Decimal().Exponent() != a.money(0).Decimal().Exponent() {
		a.violation(Money, "%s has the amount %s, which is in another currency than the ledger's %s",
			what, amount, a.currency)
	}
}

func (a *audit) checkPaidAsOffered(receipt agora.Receipt, mission int64) {
	row, found := a.ledger.Offers[receipt.OfferID]
	var offer agora.Offer
	switch {
	case !found || json.Unmarshal(row.Body, &offer) != nil:
		a.violation(Offer, "the receipt %s is for the offer %s, which is missing or cannot be read",
			receipt.ID, receipt.OfferID)
	case row.Status != ledger.OfferBought:
		a.violation(Offer, "the offer %s has the receipt %s, but is %s", receipt.OfferID, receipt.ID, row.Status)
	case !offer.Total.Equal(receipt.Total):
		a.violation(Offer, "the offer %s was for %s, and %s paid %s", offer.ID, offer.Total, receipt.ID, receipt.Total)
	case row.Mission != mission || offer.Seller != receipt.Seller ||
		agora.ListItems(offer.Items) != agora.ListItems(receipt.Items):
		a.violation(Offer, "the receipt %s has another buyer, seller or goods than the offer %s", receipt.ID, offer.ID)
	case !chargedAsOffered(receipt, offer):
		a.violation(Offer, "the receipt %s has other prices, shipping or delivery than the offer %s", receipt.ID, offer.ID)
	}
}

func (a *audit) checkAccounts() {
	for _, account := range a.ledger.Accounts {
		m := a.mission(account.Mission)
		m.account = &account
		spent := account.Opening + m.paid
		if account.Spent != spent {
			a.violation(Money, "the account of %s (mission %d) shows %s spent, and its receipts %s",
				account.Buyer, account.Mission, a.money(account.Spent), a.money(spent))
		}
		if account.Held != m.held {
			a.violation(Hold, "the account of %s (mission %d) shows %s held, and its pending approvals %s",
				account.Buyer, account.Mission, a.money(account.Held), a.money(m.held))
		}
		// An imported conversation may have spent more elsewhere than it is allowed here.
		if spent+m.held > account.Budget && m.paid+m.held > 0 {
			a.violation(Budget, "%s (mission %d) has spent or holds %s of a budget of %s",
				account.Buyer, account.Mission, a.money(spent+m.held), a.money(account.Budget))
		}
	}
	for _, number := range slices.Sorted(maps.Keys(a.missions)) {
		if m := a.missions[number]; m.account == nil && m.paid+m.held > 0 {
			a.violation(Money, "the mission %d has paid or holds %s from no account", number, a.money(m.paid+m.held))
		}
	}
}
