package pricelist

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agora/agora/internal/prose"
)

// headerWithin is how many rows that are not empty may come before the header ends.
const headerWithin = 50

// Keys returns what a column can hold, besides the price of one tier, as in "price from 100".
func Keys() []string { return slices.Clone(keys) }

var keys = []string{
	"item", "variant", "price", "sku", "gtin", "size", "quantity", "minOrder", "stock", "leadTime",
	"tiers", "floor", "aliases", "currency",
}

// header is the row that names the columns.
type header struct {
	// index is its place among the table's rows.
	index   int
	columns []Column
	unread  []string
	shopify bool
	errors  []Remark
}

// fold leaves of a name what counts in comparing it, so that "Min. Order" is "minOrder".
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' {
			return r
		}
		return -1
	}, prose.Lower(name))
}

var (
	// withUnit matches "Price (EUR)", "Lead time [days]", "Price in EUR" and "Price €".
	withUnit = regexp.MustCompile(`^(.+?) ?(?:[(\[](?:in )?([^()\[\]]+)[)\]]|[ _](?:in )?([A-Z]{3})|(\p{Sc}))$`)
	tierName = regexp.MustCompile(`^price(?:from(\d{1,10})\+?|(\d{1,10})\+)$`)
)

func splitUnit(label string) (name, unit string) {
	if parts := withUnit.FindStringSubmatch(label); parts != nil {
		return parts[1], parts[2] + parts[3] + parts[4]
	}
	return label, ""
}

// Key returns the key that a name stands for in any case or spacing, or "".
func Key(name string) string {
	folded := fold(name)
	if parts := tierName.FindStringSubmatch(folded); parts != nil {
		return tierPrefix + parts[1] + parts[2]
	}
	for _, key := range keys {
		if strings.EqualFold(key, folded) {
			return key
		}
	}
	return ""
}

const tierPrefix = "price from "

// ownKey returns the key that a header stands for without a mapping.
func ownKey(label string) string {
	if key := Key(label); key != "" {
		return key
	}
	name, unit := splitUnit(label)
	// Other words in brackets, as in "Price (per 100)" or "Stock (kg)", may change what the numbers mean.
	switch key := Key(name); {
	case key == "size", key == "leadTime",
		isPriceKey(key) && (isCurrency(unit) || plainPrice[fold(unit)]),
		isCountKey(key) && pieces[fold(unit)]:
		return key
	}
	return ""
}

var plainPrice = prose.Set("net netto each")

func isPriceKey(key string) bool {
	return key == "price" || key == "floor" || strings.HasPrefix(key, tierPrefix)
}
func isCountKey(key string) bool { return key == "stock" || key == "quantity" || key == "minOrder" }

// currencyInHeader finds the sign or code in a header such as "Preis € netto".
var currencyInHeader = regexp.MustCompile(`[A-Z]{0,2}\p{Sc}|\b[A-Z]{3}\b`)

// currencies returns those that a column's header names.
func (c Column) currencies() []string {
	marks := append(currencyInHeader.FindAllString(strings.ReplaceAll(c.Header, "_", " "), -1), c.unit)
	return slices.Compact(slices.DeleteFunc(marks, func(mark string) bool { return !isCurrency(mark) }))
}

// findHeader returns the first row that has columns for an item and a price, or nil.
func findHeader(t *table, mapping map[string]string) *header {
	for i, r := range t.rows[:min(len(t.rows), headerWithin)] {
		h := readHeader(r, mapping)
		if h.column("item") > 0 && h.column("price") > 0 {
			h.index = i
			return h
		}
	}
	return nil
}

func readHeader(r row, mapping map[string]string) *header {
	const mostColumns = 16384 // a spreadsheet's own limit
	labels := make([]string, min(len(r.texts), mostColumns))
	for i := range labels {
		labels[i] = r.cell(i + 1).text
	}
	h := &header{shopify: isShopify(labels)}
	mapped := map[int]bool{}
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		found := matching(labels, mapping[key])
		if len(found) == 0 && mapping[key] != "" {
			h.errors = append(h.errors, *remarkf(r.number, 0,
				"no column has the header %s, which is named for %s: there are %s",
				quote(mapping[key]), key, quoteAll(r.labels())))
		}
		for _, i := range found {
			mapped[i] = true
			h.add(r.number, newColumn(key, labels[i], i+1))
		}
	}
	for i, label := range labels {
		if mapped[i] || label == "" {
			continue
		}
		key := ownKey(label)
		if h.shopify {
			key = shopifyKeys[fold(label)]
		}
		if _, elsewhere := mapping[key]; key == "" || elsewhere {
			h.unread = append(h.unread, label)
			continue
		}
		h.add(r.number, newColumn(key, label, i+1))
	}
	slices.SortStableFunc(h.columns, func(a, b Column) int { return cmp.Compare(a.Number, b.Number) })
	return h
}

// matching returns the places of the labels that are a header: letter for letter if any is, or else loosely.
func matching(labels []string, wanted string) (found []int) {
	withoutUnit := func(label string) string {
		name, _ := splitUnit(label)
		return fold(name)
	}
	for _, form := range []func(string) string{tidy, fold, withoutUnit} {
		wanted := form(wanted)
		for i, label := range labels {
			if wanted != "" && form(label) == wanted {
				found = append(found, i)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func newColumn(key, label string, number int) Column {
	c := Column{Key: key, Header: label, Number: number}
	_, c.unit = splitUnit(label)
	if from, ok := strings.CutPrefix(key, tierPrefix); ok {
		c.from = from
	}
	return c
}

func (h *header) add(row int, c Column) {
	if first := h.column(c.Key); first > 0 {
		h.errors = append(h.errors, *remarkf(row, c.Number,
			`%s and column %s are both read as %s: rename one, or choose with "columns" or --column`,
			quote(c.Header), letters(first), c.Key))
		return
	}
	h.columns = append(h.columns, c)
}

// column returns the number of a key's column, or 0.
func (h *header) column(key string) int {
	for _, c := range h.columns {
		if c.Key == key {
			return c.Number
		}
	}
	return 0
}
