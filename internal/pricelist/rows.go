package pricelist

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// reader turns the rows below a header into lines.
type reader struct {
	*List
	table    *table
	header   *header
	rows     []row
	notation *notation
	currency agora.Currency
	// marks holds what is wrong, if anything, with each sign or word that has stood beside a price.
	marks map[string]error
	// narrowest is the fewest cells that a row has.
	narrowest int
}

func newReader(t *table, h *header, o Options) *reader {
	r := &reader{
		List:  &List{Sheet: t.sheet, Shopify: h.shopify, Columns: h.columns, Unread: h.unread, Errors: h.errors},
		table: t, header: h, rows: t.rows[h.index+1:], notation: newNotation(o.Decimal),
		currency: o.Currency, marks: map[string]error{"": nil}, narrowest: maxCells,
	}
	for _, c := range h.columns {
		for _, mark := range c.currencies() {
			if c.isPrice() {
				r.fail(t.rows[h.index], c, r.checkCurrency(mark))
			}
		}
	}
	for _, row := range r.rows {
		r.narrowest = min(r.narrowest, len(row.texts))
		r.learnFrom(row)
	}
	// Shopify always writes a decimal point, and a currency without cents has little use for one.
	if n := r.notation; !n.points["."] && !n.points[","] && !n.groups["."] {
		n.points["."] = h.shopify
		n.groups[","] = n.groups[","] || o.Currency.FromMinor(1).String() == "1"
	}
	return r
}

func (c Column) isPrice() bool { return isPriceKey(c.Key) }

func (r *reader) learnFrom(row row) {
	for _, column := range r.Columns {
		c := row.cell(column.Number)
		switch {
		case c.text == "" || c.kind != textCell:
		case column.isPrice():
			r.notation.learn(c.text)
		case column.Key == "tiers":
			for _, entry := range entries(row.texts[column.Number-1]) {
				_, price, _ := strings.Cut(entry, ":")
				r.notation.learn(price)
			}
		}
	}
}

// about words an error that goes on from a cell's text.
func about(row row, c Column, err error) Remark {
	subject := quote(row.cell(c.Number).text)
	if errors.Is(err, errUncomputed) {
		subject = "the cell"
	}
	return *remarkf(row.number, c.Number, "%s: %s %v", c.Key, subject, err)
}

func (r *reader) fail(row row, c Column, err error) {
	if err != nil {
		r.Errors = append(r.Errors, about(row, c, err))
	}
}

func (r *reader) note(row, column int, format string, args ...any) {
	r.Notes = append(r.Notes, *remarkf(row, column, format, args...))
}

func (r *reader) leaveOut(row int, name, why string) {
	r.LeftOut++
	r.note(row, 0, "%s is left out: %s", quote(name), why)
}

// readRows reads a list that has a row for each line.
func (r *reader) readRows() {
	item, price := r.header.column("item"), r.header.column("price")
	labels := r.table.rows[r.header.index]
	for _, row := range r.rows {
		if misfit := r.misfit(row); misfit != nil {
			r.Errors = append(r.Errors, *misfit)
			continue
		}
		name, amount := row.cell(item), row.cell(price)
		first := tidy(row.texts[slices.IndexFunc(row.texts, isFilled)])
		switch {
		case name.text == labels.cell(item).text && amount.text == labels.cell(price).text:
			// The header is repeated, as on each page of a printed list.
		case isTotal(first):
			r.leaveOut(row.number, first, "it is a row of totals")
		case amount.text == "" && amount.kind != uncomputedCell:
			r.leaveOut(row.number, cmp.Or(name.text, first), "it has no price")
		case name.text == "" && name.kind != uncomputedCell:
			r.Errors = append(r.Errors, *remarkf(row.number, item, "item: the cell is empty, but the row has a price"))
		default:
			r.addLine(row)
		}
	}
}

var totals = regexp.MustCompile(`^(?i)(?:(?:sub|grand)[- ]?)?(?:totals?|sum|summe|gesamt):?$`)

func isTotal(text string) bool { return len(text) <= len("grand totals:") && totals.MatchString(text) }

// misfit explains a row of a text file whose cells cannot be matched with the header's.
func (r *reader) misfit(row row) *Remark {
	width := len(r.table.rows[r.header.index].texts)
	if row.broken != nil || r.table.separator == 0 || len(row.texts) <= width {
		return row.broken
	}
	// Empty cells at the end are harmless, unless a price seems to have been cut at its comma.
	price := r.header.column("price")
	cut := r.table.separator == ',' && len(row.texts) > r.narrowest &&
		isDigits(row.cell(price).text) && isDigits(row.cell(price+1).text)
	if !cut && !slices.ContainsFunc(row.texts[width:], isFilled) {
		return nil
	}
	return remarkf(row.number, width+1,
		"the row has more cells than the header: put quotes around a cell that holds %q",
		string(r.table.separator))
}

func (r *reader) addLine(row row) {
	line, before := Line{Row: row.number, Values: make([]Value, 0, len(r.Columns))}, len(r.Errors)
	for _, c := range r.Columns {
		r.fail(row, c, r.readCell(&line, row, c))
	}
	if len(r.Errors) == before {
		r.Lines = append(r.Lines, line)
	}
}

// Exports often fill an unused tier with 0, which would give the largest orders away.
var errFreeTier = errors.New("could mean free or no such tier: leave the cell empty if there is none")

var noValue = prose.Set("- – —")

// readCell adds a cell's value to a line, if it has one.
func (r *reader) readCell(line *Line, row row, column Column) error {
	c := row.cell(column.Number)
	required := column.Key == "item" || column.Key == "price"
	if err := c.check(); err != nil || c.text == "" || noValue[c.text] && !required {
		return err
	}
	switch column.Key {
	case "currency":
		return r.checkCurrency(c.text)
	case "tiers":
		tiers, err := r.tiers(row.texts[column.Number-1], column.Number)
		line.Tiers = append(line.Tiers, tiers...)
		return err
	case "aliases":
		for _, alias := range entries(row.texts[column.Number-1]) {
			line.Values = append(line.Values, Value{column.Key, alias, column.Number})
		}
		return nil
	}
	text, err := r.plain(c, column)
	if err != nil || text == "" {
		return err
	}
	// A formula's result, such as a third, has all the decimals that a float can hold.
	if c.kind == numberCell && column.isPrice() && rounded(text) != text {
		r.note(row.number, column.Number, "%s: %s is rounded to %s", column.Key, text, rounded(text))
		text = rounded(text)
	}
	if column.Key == "price" && text == "0" {
		r.note(row.number, column.Number, "the price is 0, so this is given away")
	}
	if column.from != "" && text == "0" {
		return errFreeTier
	}
	if column.from != "" {
		line.Tiers = append(line.Tiers, Tier{column.from, text, column.Number})
	} else {
		line.Values = append(line.Values, Value{column.Key, text, column.Number})
	}
	return nil
}

// plain returns the one value in a cell, or "" if the cell says that there is none.
func (r *reader) plain(c cell, column Column) (string, error) {
	switch key := column.Key; {
	case column.isPrice():
		return r.price(c)
	case key == "stock" && strings.EqualFold(c.text, "unlimited"):
		return "", nil
	case isCountKey(key):
		count, err := r.count(c)
		if key == "minOrder" && count == "0" {
			return "", err
		}
		return count, err
	case key == "size":
		return r.size(c, column.unit)
	case key == "leadTime":
		return readLeadTime(c, column.unit)
	case key == "gtin":
		return readGTIN(c)
	case key == "sku", c.kind == numberCell:
		return code(c)
	}
	return c.text, nil
}
