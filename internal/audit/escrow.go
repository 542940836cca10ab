package audit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
)

// OrderTotals say where the money of an agora's orders is. Paid must be the sum of the other three amounts,
// each of which is taken from a table of its own.
type OrderTotals struct {
	Count    int         `json:"count"`
	Paid     agora.Money `json:"paid"`
	PaidOut  agora.Money `json:"paidOut"`
	Escrow   agora.Money `json:"escrow"`
	Refunded agora.Money `json:"refunded"`
}

// checkEscrow proves that money is conserved after the sale, for each receipt and each seller.
// checkAccounts does so for each mission.
func (a *audit) checkEscrow() {
	zero := a.money(0)
	totals := OrderTotals{Paid: zero, PaidOut: zero, Escrow: zero, Refunded: zero}
	paidOut, receipts := map[string]agora.Money{}, map[int64]bool{}
	for _, receipt := range a.ledger.Receipts {
		receipts[receipt.Seq] = true
		escrow, found := a.ledger.Escrows[receipt.Seq]
		if !found {
			continue
		}
		a.checkConserved(receipt, escrow)
		paidOut[receipt.Seller] = paidOut[receipt.Seller].Add(a.money(escrow.PaidOut))
		totals.Count++
		totals.Paid = totals.Paid.Add(a.money(receipt.Total))
		totals.Escrow = totals.Escrow.Add(a.money(escrow.Held))
		totals.Refunded = totals.Refunded.Add(a.money(a.ledger.Refunded[receipt.Seq]))
	}
	totals.PaidOut = a.checkBalances(paidOut)
	a.checkStrayMoney(receipts)
	if totals.Count > 0 {
		a.Orders = &totals
	}
}

func (a *audit) checkConserved(receipt ledger.ReceiptRow, escrow ledger.EscrowRow) {
	refunded := a.ledger.Refunded[receipt.Seq]
	if escrow.Held < 0 || escrow.PaidOut < 0 || escrow.Held+escrow.PaidOut+refunded != receipt.Total {
		a.violation(Escrow, "the order r%d was paid with %s, and has %s paid out, %s in escrow and %s refunded",
			receipt.Seq, a.money(receipt.Total), a.money(escrow.PaidOut), a.money(escrow.Held), a.money(refunded))
	}
	if escrow.Seller != receipt.Seller {
		a.violation(Escrow, "the money of the order r%d is kept for %s, and its seller is %s",
			receipt.Seq, escrow.Seller, receipt.Seller)
	}
}

// checkBalances takes what the orders of each seller have paid out, and returns the sum of all balances.
func (a *audit) checkBalances(paidOut map[string]agora.Money) agora.Money {
	zero := a.money(0)
	sum := zero
	for _, seller := range keysOfBoth(paidOut, a.ledger.Balances) {
		balance, earned := zero.Add(a.ledger.Balances[seller]), zero.Add(paidOut[seller])
		if !balance.Equal(earned) {
			a.violation(Escrow, "the balance of %s is %s, and its orders have paid out %s", seller, balance, earned)
		}
		sum = sum.Add(balance)
	}
	return sum
}

// checkStrayMoney finds escrows and refunds that belong to no order.
func (a *audit) checkStrayMoney(receipts map[int64]bool) {
	ordered := map[string]bool{}
	for _, stored := range a.processes {
		if stored.Kind == process.KindOrder {
			ordered[stored.ID] = true
		}
	}
	for _, number := range keysOfBoth(a.ledger.Escrows, a.ledger.Refunds) {
		switch id := fmt.Sprint("r", number); {
		case !receipts[number]:
			a.violation(Escrow, "there is escrow or a refund for %s, and no such receipt", id)
		case !ordered[id]:
			a.violation(Escrow, "the receipt %s has escrow or a refund, and no order", id)
		}
	}
}

func keysOfBoth[K int64 | string, A, B any](one map[K]A, other map[K]B) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(one)), maps.Keys(other))
	slices.Sort(keys)
	return slices.Compact(keys)
}
