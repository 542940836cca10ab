package chaos

import (
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/store"
)

// trade is the world's own count of money and figs, at one point of the event feed.
type trade struct {
	sold           map[string]int64
	spent          map[int64]int64
	spentByOwnerOn map[string]int64
	sales          map[string]*sale
}

type sale struct {
	agora.Receipt
	mission, refunded int64
	restocked         bool
}

// checkTrade plays the feed again, since a refund frees money and goods only for the purchases that follow it.
func (w *world) checkTrade(b *store.Books, receipts []agora.Receipt, events []store.Event) {
	t := trade{map[string]int64{}, map[int64]int64{}, map[string]int64{}, map[string]*sale{}}
	for _, event := range events {
		switch event.Type {
		case store.EventReceipt:
			offer, _ := ledger.Of(b).Offers.Get(event.Message.Receipt.OfferID)
			t.sell(w, &sale{Receipt: *event.Message.Receipt, mission: offer.Mission})
		case store.EventOrder:
			t.follow(*event.Order)
		}
	}
	for _, receipt := range receipts {
		if s := t.sales[receipt.ID]; s == nil || !s.Total.Equal(receipt.Total) || s.OfferID != receipt.OfferID {
			w.failf("the feed does not have the receipt %s as the ledger has it", receipt.ID)
		}
		if isRemote(receipt.Seller) && !w.network.receipts[receipt.ID] {
			w.failf("%s never had the receipt %s", receipt.Seller, receipt.ID)
		}
	}
}

func (t trade) sell(w *world, s *sale) {
	t.sales[s.ID] = s
	t.charge(s, s.Total.Minor())
	t.sold[s.Seller] += s.figs()
	if budget := w.market.budgets[s.Buyer]; t.spent[s.mission] > budget || s.Total.Minor() < 0 {
		w.failf("with %s, %s has spent %d cents of %d", s.ID, s.Buyer, t.spent[s.mission], budget)
	}
	if spent := t.spentByOwnerOn[s.day()]; w.market.limit > 0 && spent > w.market.limit {
		w.failf("with %s, the owner's buyers have spent %d cents of %d", s.ID, spent, w.market.limit)
	}
	if t.sold[s.Seller] > w.market.figs[s.Seller] {
		w.failf("%s has sold %d figs of %d", s.Seller, t.sold[s.Seller], w.market.figs[s.Seller])
	}
}

func (t trade) follow(order agora.Order) {
	s := t.sales[order.ID]
	t.charge(s, s.refunded-order.Refunded.Minor())
	s.refunded = order.Refunded.Minor()
	if order.Status.Undone() && order.DeliveredAt.IsZero() && !s.restocked {
		t.sold[s.Seller] -= s.figs()
		s.restocked = true
	}
}

func (t trade) charge(s *sale, cents int64) {
	t.spent[s.mission] += cents
	if slices.Contains(owned, s.Buyer) {
		t.spentByOwnerOn[s.day()] += cents
	}
}

func (s *sale) day() string { return s.At.UTC().Format(time.DateOnly) }

func (s *sale) figs() (figs int64) {
	for _, item := range s.Items {
		if item.Item == "fig" {
			figs += item.Quantity
		}
	}
	return figs
}
