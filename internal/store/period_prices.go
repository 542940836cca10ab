package store

import (
	"encoding/json"

	"github.com/agora/agora/agora"
)

// PeriodPrices hold what each seller has asked and got for each thing in a period. A row that
// cannot be read counts as none, since no money depends on it.
type PeriodPrices struct{ table }

// PeriodPrice is one row. Revenue is what all of the units that were sold came to.
type PeriodPrice struct {
	agora.PublicPrice
	Revenue agora.Money `json:"revenue"`
}

// Get returns a seller's row for some goods, which is new if there is none.
func (t PeriodPrices) Get(period int, seller string, goods agora.Item) PeriodPrice {
	price := PeriodPrice{PublicPrice: agora.PublicPrice{
		Seller: seller, Item: goods.Item, Variant: goods.Variant, Size: goods.Size,
	}}
	var body []byte
	found := t.One([]any{&body},
		`SELECT body FROM period_prices WHERE agora = $1 AND period = $2 AND goods = $3 AND seller = $4`,
		t.agora, period, price.Goods().Key(), agora.ID(seller))
	if found {
		_ = json.Unmarshal(body, &price)
	}
	return price
}

// Save stores a row.
func (t PeriodPrices) Save(period int, price PeriodPrice) {
	t.Exec(`INSERT INTO period_prices (agora, period, goods, seller, body) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (agora, period, goods, seller) DO UPDATE SET body = excluded.body`,
		t.agora, period, price.Goods().Key(), agora.ID(price.Seller), t.Encode(price))
}

// Of returns the first prices of a period, in the order of their goods, and how many more there are.
func (t PeriodPrices) Of(period, limit int) (prices []agora.PublicPrice, more int) {
	const rows = ` FROM period_prices WHERE agora = $1 AND period = $2`
	var body []byte
	t.Each([]any{&body}, func() {
		var price agora.PublicPrice
		if json.Unmarshal(body, &price) == nil {
			prices = append(prices, price)
		}
	}, `SELECT body`+rows+` ORDER BY goods, seller LIMIT $3`, t.agora, period, limit)
	if len(prices) == limit {
		more = int(t.Number(`SELECT COUNT(*)`+rows, t.agora, period)) - limit
	}
	return prices, more
}

// Forget deletes a period's rows.
func (t PeriodPrices) Forget(period int) {
	t.Exec(`DELETE FROM period_prices WHERE agora = $1 AND period = $2`, t.agora, period)
}
