package executor

import (
	"context"
	"slices"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/ledger"
)

// How far an Activity looks back.
const (
	recentEvents   = 5000
	recentReceipts = 100
	// priceBytes bounds the text in the prices' items, so that a flood of large offers cannot fill the memory.
	priceBytes = 2 << 20
)

// Activity is an agora's trade up to the event LastEvent, from which the feed continues it.
type Activity struct {
	LastEvent int64 `json:"lastEvent"`
	// Sales counts the whole ledger, and Turnover sums it, less refunds.
	Sales    int64       `json:"sales"`
	Turnover agora.Money `json:"turnover"`
	// Refunded is the sum of the refunds, and nil if there are none.
	Refunded *agora.Money `json:"refunded,omitempty"`
	// Receipts are the last 100, newest first. Beyond 512 KB the oldest are left out.
	Receipts []agora.Receipt `json:"receipts"`
	// Prices are from the last 5,000 events since a reset, oldest first. Beyond 2 MB of items the oldest are left out.
	// Those of the Receipts that are older than these events come before them.
	Prices []Price `json:"prices"`
	// Damaged has the ids of the agents whose conversations are set aside.
	Damaged []string `json:"damaged,omitempty"`
}

// Price is a total that was offered or paid.
type Price struct {
	At      time.Time    `json:"at"`
	Paid    bool         `json:"paid"`
	Buyer   string       `json:"buyer"`
	Seller  string       `json:"seller"`
	OfferID string       `json:"offerId"`
	Items   []agora.Item `json:"items"`
	Total   agora.Money  `json:"total"`
}

// ActivityFilter selects a part of an agora's activity. Its zero value selects all.
type ActivityFilter struct {
	// Seller is the name or id of one that is on the agora, or has sold there.
	Seller string
	// PricesAfter is the LastEvent of an earlier Activity, whose prices are then left out.
	PricesAfter int64
}

// Activity returns an agora's totals, and its recent sales and prices.
func (e *Executor) Activity(ctx context.Context, agoraName string) (Activity, error) {
	return e.FindActivity(ctx, agoraName, ActivityFilter{})
}

// FindActivity is like Activity, for the part that a filter selects.
func (e *Executor) FindActivity(ctx context.Context, agoraName string, filter ActivityFilter) (a Activity, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return a, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		parties := ledger.Filter{Seller: filter.Seller, Owner: access.OwnerIn(ctx)}
		totals := t.Ledger.Receipts.Totals(parties)
		if filter.Seller != "" && totals.Sales == 0 {
			if err := checkSeller(t, filter.Seller); err != nil {
				return err
			}
		}
		a = Activity{
			LastEvent: t.LastEvent(), Sales: totals.Sales, Turnover: totals.Paid.Sub(totals.Refunded),
			Receipts: append([]agora.Receipt{}, t.Ledger.Receipts.Newest(parties, recentReceipts)...),
			Prices:   recentPrices(ctx, t, filter), Damaged: visibleDamaged(ctx, t),
		}
		if a.Sales == 0 {
			a.Turnover = t.Rules.Currency.FromMinor(0) // the books may have no currency fixed yet
		}
		if totals.Refunded.Minor() > 0 {
			a.Refunded = &totals.Refunded
		}
		if filter.PricesAfter == 0 {
			a.Prices = append(olderPayments(a), a.Prices...)
		}
		return nil
	})
	return a, err
}

func checkSeller(t *exchange.Turn, name string) error {
	member, err := t.Roster.Member(name)
	switch {
	case member == nil:
		return err
	case member.Role != agent.Seller:
		return agora.Errorf(agora.CodeWrongRole, "%s is a buyer, and only a seller has sales", member.Name)
	}
	return nil
}

func visibleDamaged(ctx context.Context, t *exchange.Turn) []string {
	damaged, owner := t.Conversations.Damaged(), access.OwnerIn(ctx)
	if owner == "" {
		return damaged
	}
	own := t.Ownerships.Buyers(owner)
	return slices.DeleteFunc(damaged, func(id string) bool { return !slices.Contains(own, id) })
}

// olderPayments returns the prices of an activity's receipts that its events do not reach back to, oldest first.
func olderPayments(a Activity) []Price {
	prices, known := []Price{}, map[string]bool{}
	for _, price := range a.Prices {
		known[price.OfferID] = known[price.OfferID] || price.Paid
	}
	for _, r := range slices.Backward(a.Receipts) {
		// A receipt of the first format has no time.
		if !known[r.OfferID] && !r.At.IsZero() {
			prices = append(prices, payment(r, r.At))
		}
	}
	return prices
}

func payment(r agora.Receipt, at time.Time) Price {
	return Price{
		At: at, Paid: true, Buyer: r.Buyer, Seller: r.Seller, OfferID: r.OfferID, Items: r.Items, Total: r.Total,
	}
}

func recentPrices(ctx context.Context, t *exchange.Turn, filter ActivityFilter) []Price {
	prices, size, seller := []Price{}, 0, agora.ID(filter.Seller)
	for event := range eventsAfter(ctx, t, max(t.LastEvent()-recentEvents, filter.PricesAfter)) {
		if event.Type == EventReset {
			prices, size = prices[:0], 0
		}
		for _, price := range pricesIn(event) {
			if seller == "" || agora.ID(price.Seller) == seller {
				prices = append(prices, price)
				size += price.size()
			}
		}
		for size > priceBytes {
			size -= prices[0].size()
			prices[0] = Price{} // the array must not keep its items alive
			prices = prices[1:]
		}
	}
	return prices
}

func (p Price) size() (bytes int) {
	for _, item := range p.Items {
		bytes += len(item.Item) + len(item.Variant)
		for _, alias := range item.Aliases {
			bytes += len(alias)
		}
	}
	return bytes
}

func pricesIn(event Event) (prices []Price) {
	if event.Message == nil {
		return nil
	}
	if event.Type == EventReceipt {
		return []Price{payment(*event.Message.Receipt, event.Now)}
	}
	for _, o := range event.Message.Offers {
		// An offer counts where its seller makes it, not where another repeats it.
		if o.ID != "" && o.Seller == event.Message.From && o.Seller != event.Agent {
			prices = append(prices, Price{At: event.Now, Buyer: event.Agent, Seller: o.Seller, OfferID: o.ID, Items: o.Items, Total: o.Total})
		}
	}
	return prices
}
