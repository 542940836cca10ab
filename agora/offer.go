package agora

import (
	"fmt"
	"slices"
	"time"
)

// Offer fixes a price for one buyer. It reserves no stock.
type Offer struct {
	ID      string    `json:"offerId,omitempty"`
	Seller  string    `json:"seller,omitempty"`
	Items   []Item    `json:"items"`
	Total   Money     `json:"total"`
	Expires time.Time `json:"expires,omitzero"`
	// Final says that the seller will not go lower.
	Final bool `json:"final,omitempty"`
	// SellerTags are those of the seller's tags that the buyer's goals ask for.
	SellerTags []string `json:"sellerTags,omitempty"`
	// Round counts the NEGOTIATE messages that led to this offer.
	Round int `json:"round,omitempty"`
	// AuctionID is set on the offer that the market makes of a winning bid.
	AuctionID string `json:"auctionId,omitempty"`
	// Reputation is the seller's when it made the offer, on an agora that shows it.
	Reputation *Reputation `json:"reputation,omitempty"`
	Delivery
}

// Delivery is what offers and receipts also say where an agora has goods with details or sellers with terms.
type Delivery struct {
	// Currency is that of the amounts. Once the market has booked an offer, it is the agora's.
	Currency string `json:"currency,omitempty"`
	// Shipping is part of the total.
	Shipping *Money `json:"shipping,omitempty"`
	// DeliveryAt is when all of the goods arrive, in market time.
	DeliveryAt time.Time `json:"deliveryAt,omitzero"`
}

// Receipt returns the receipt that buying the offer at a market time gives, but for its id and buyer.
func (o Offer) Receipt(at time.Time) Receipt {
	return Receipt{
		Seller: o.Seller, OfferID: o.ID, Items: o.Items, Total: o.Total, SellerTags: o.SellerTags, Delivery: o.Delivery,
		AuctionID: o.AuctionID,
	}.PaidAt(at)
}

// ExpiredAt reports whether it is too late to buy the offer.
func (o Offer) ExpiredAt(now time.Time) bool { return now.After(o.Expires) }

// Replaces reports whether o takes the place of an earlier offer to the same
// buyer: one from the same seller for the same items in the same quantities.
func (o Offer) Replaces(earlier Offer) bool {
	return o.Seller == earlier.Seller && SameItems(o.Items, earlier.Items)
}

// SameItems reports whether two lists hold the same items in any order.
func SameItems(a, b []Item) bool {
	// The count of units and the name of a single item settle most cases, and cost far less than the keys.
	if len(a) == 1 && len(b) == 1 && (a[0].Quantity != b[0].Quantity || keyOf(a[0].Item) != keyOf(b[0].Item)) {
		return false
	}
	return len(a) == len(b) && countUnits(a) == countUnits(b) && slices.Equal(itemKeys(a), itemKeys(b))
}

func countUnits(items []Item) (units int64) {
	for _, item := range items {
		units += item.Quantity
	}
	return units
}

func itemKeys(items []Item) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = fmt.Sprint(item.Key(), "\n", item.Quantity)
	}
	slices.Sort(keys)
	return keys
}

// Receipt is the ledger's record of a settled purchase.
type Receipt struct {
	ID         string    `json:"id"`
	Buyer      string    `json:"buyer"`
	Seller     string    `json:"seller"`
	OfferID    string    `json:"offerId"`
	Items      []Item    `json:"items"`
	Total      Money     `json:"total"`
	SellerTags []string  `json:"sellerTags,omitempty"`
	At         time.Time `json:"at,omitzero"`
	// AuctionID names the auction that has set the price, if one has.
	AuctionID string `json:"auctionId,omitempty"`
	Delivery
}

// PaidAt returns the receipt as paid at a market time. Goods do not arrive before that.
func (r Receipt) PaidAt(at time.Time) Receipt {
	r.At = at
	if !r.DeliveryAt.IsZero() && r.DeliveryAt.Before(at) {
		r.DeliveryAt = at
	}
	return r
}

func (r Receipt) arrival() time.Time {
	if r.DeliveryAt.IsZero() {
		return r.At
	}
	return r.DeliveryAt
}

// Quote is a line of a seller's price list: the price of one lot, the stock
// left and the restocks to come. Unlike an offer it binds nobody.
type Quote struct {
	Ware
	// Price is in the seller's currency, and may have more decimals than that. It holds below the first tier.
	Price Money `json:"price"`
	// For is the number of units that the price was worked out for.
	For int64 `json:"for,omitempty"`
}

// PriceFor returns the price of one lot in a line of some units.
func (q Quote) PriceFor(units int64) Money {
	if tier, reached := q.TierFor(units); reached {
		return tier.Price
	}
	return q.Price
}
