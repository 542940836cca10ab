package accounting

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
)

var header = []string{
	"type", "receipt", "line", "date", "at", "buyer", "owner", "seller", "item", "variant", "size", "sku", "gtin",
	"quantity", "unitPrice", "amount", "shipping", "total", "currency", "approval", "approver", "note",
}

// cellKind says how a spreadsheet is to take a column.
type cellKind int

const (
	textCell cellKind = iota
	countCell
	amountCell
	dateCell
)

// kinds has the columns that are not text.
var kinds = map[string]cellKind{
	"line": countCell, "quantity": countCell, "date": dateCell,
	"unitPrice": amountCell, "amount": amountCell, "shipping": amountCell, "total": amountCell,
}

// row is a line of a receipt, or of a refund.
type row struct {
	kind     string
	sale     *ledger.Sale
	approver string
	line     int64
	at       time.Time
	// item has a negative quantity where its price has gone back.
	item             agora.Item
	amount, shipping agora.Money
	note             string
}

// cells are in the order of the header.
func (r row) cells(zone *time.Location, currency agora.Currency) []string {
	at := r.at.In(zone)
	var quantity, unitPrice string
	if r.item.Quantity != 0 {
		quantity = strconv.FormatInt(r.item.Quantity, 10)
	}
	if r.item.UnitPrice != nil {
		unitPrice = r.item.UnitPrice.String()
	}
	return []string{
		r.kind, r.sale.ID, strconv.FormatInt(r.line, 10), at.Format(time.DateOnly), at.Format(time.RFC3339),
		r.sale.Buyer, r.sale.Owner, r.sale.Seller, r.item.Item, r.item.Variant, r.item.Size, r.item.SKU, r.item.GTIN,
		quantity, unitPrice, r.amount.String(), r.shipping.String(), r.amount.Add(r.shipping).String(),
		currency.String(), r.sale.Approval, r.approver, r.note,
	}
}

// saleRows returns a row for each line, which together come to the receipt's total. The first has the shipping.
func saleRows(sale ledger.Sale, approver string, currency agora.Currency) []row {
	nothing := currency.FromMinor(0)
	rows := make([]row, max(len(sale.Items), 1))
	for i := range rows {
		rows[i] = row{
			kind: "receipt", sale: &sale, approver: approver, line: int64(i + 1), at: sale.At,
			amount: nothing, shipping: nothing,
		}
	}
	if sale.Shipping != nil {
		rows[0].shipping = *sale.Shipping
	}
	for i, item := range sale.Items {
		rows[i].item = item
	}
	priceLines(rows, sale.Total.Sub(rows[0].shipping), currency)
	return rows
}

// priceLines spreads what the goods cost over the rows. Where the seller has named one price for several lines,
// that stays whole on the first, since a share for each would be a guess.
func priceLines(rows []row, goods agora.Money, currency agora.Currency) {
	first := &rows[0]
	switch {
	case !slices.ContainsFunc(rows, func(r row) bool { return r.item.Total == nil }):
		for i := range rows {
			rows[i].amount = *rows[i].item.Total
		}
	case len(rows) > 1:
		first.amount = goods
		for i := range rows {
			rows[i].item.UnitPrice, rows[i].note = nil, fmt.Sprintf("one price for %d lines, on line 1", len(rows))
		}
	default:
		first.amount = goods
		each := goods.Decimal().Div(decimal.NewFromInt(max(first.item.Quantity, 1)))
		if price, err := currency.RoundPrice(each, agora.PriceDecimals); err == nil {
			first.item.UnitPrice = &price
		}
	}
}

// refundRows reverses each line of a receipt that is refunded whole, as a credit note does.
// A refund of a part is one row without a quantity, which names the goods only if the receipt has a single line.
func refundRows(refund ledger.Refund, approver string, currency agora.Currency) []row {
	nothing, rows := currency.FromMinor(0), saleRows(refund.Sale, approver, currency)
	for i := range rows {
		r := &rows[i]
		r.kind, r.at = "refund", refund.At
		r.item.Quantity, r.amount, r.shipping = -r.item.Quantity, nothing.Sub(r.amount), nothing.Sub(r.shipping)
	}
	if refund.Amount.Equal(refund.Sale.Total) {
		return rows
	}
	part := rows[0]
	part.line, part.amount, part.shipping = refund.Nth, nothing.Sub(refund.Amount), nothing
	part.item.Quantity, part.item.UnitPrice, part.note = 0, nil, "a part of "+refund.Sale.Total.String()
	if len(rows) > 1 {
		part.item = agora.Item{}
	}
	return []row{part}
}
