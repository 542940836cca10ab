package executor

import (
	"context"
	"slices"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/market/exchange"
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
	// Receipts are the last 100, newest first. Beyond 512 KB the oldest are left out.
	Receipts []agora.Receipt `json:"receipts"`
	// Prices are from the last 5,000 events since a reset, oldest first. Beyond 2 MB of items the oldest are left out.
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

// Activity returns an agora's totals, and its recent sales and prices.
func (e *Executor) Activity(ctx context.Context, agoraName string) (a Activity, err error) {
	m, err := e.market(agoraName)
	if err != nil {
		return a, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		a = Activity{LastEvent: t.LastEvent(), Damaged: t.Conversations.Damaged(), Prices: recentPrices(ctx, t)}
		var newest []agora.Receipt
		if owner := access.OwnerIn(ctx); owner != "" {
			own := t.Ownerships.Buyers(owner)
			a.Damaged = slices.DeleteFunc(a.Damaged, func(id string) bool { return !slices.Contains(own, id) })
			a.Sales, a.Turnover = t.Ledger.Receipts.TurnoverOf(owner)
			newest = t.Ledger.Receipts.NewestOf(owner, recentReceipts)
		} else {
			a.Sales, a.Turnover = t.Ledger.Receipts.Turnover()
			newest = t.Ledger.Receipts.Newest(recentReceipts)
		}
		a.Receipts = append([]agora.Receipt{}, newest...)
		if a.Sales == 0 {
			a.Turnover = t.Rules.Currency.FromMinor(0) // the books may have no currency fixed yet
		}
		return nil
	})
	return a, err
}

func recentPrices(ctx context.Context, t *exchange.Turn) []Price {
	prices, size := []Price{}, 0
	for event := range eventsAfter(ctx, t, t.LastEvent()-recentEvents) {
		if event.Type == EventReset {
			prices, size = prices[:0], 0
		}
		for _, price := range pricesIn(event) {
			prices = append(prices, price)
			size += price.size()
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
	if r := event.Message.Receipt; event.Type == EventReceipt {
		return []Price{{At: event.Now, Paid: true, Buyer: r.Buyer, Seller: r.Seller, OfferID: r.OfferID, Items: r.Items, Total: r.Total}}
	}
	for _, o := range event.Message.Offers {
		// An offer counts where its seller makes it, not where another repeats it.
		if o.ID != "" && o.Seller == event.Message.From && o.Seller != event.Agent {
			prices = append(prices, Price{At: event.Now, Buyer: event.Agent, Seller: o.Seller, OfferID: o.ID, Items: o.Items, Total: o.Total})
		}
	}
	return prices
}
