package pricelist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/measure"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/wording"
)

// shopifyKeys maps the folded headers of a Shopify product export, older and newer, to keys.
// Those that are not among Keys are read here alone.
var shopifyKeys = map[string]string{
	"handle": "handle", "urlhandle": "handle",
	"title":     "item",
	"published": "published", "publishedononlinestore": "published",
	"status":       "status",
	"option1value": "option 1", "option2value": "option 2", "option3value": "option 3",
	"variantsku": "sku", "sku": "sku",
	"variantbarcode": "gtin", "variantbarcodes": "gtin", "barcode": "gtin",
	"variantprice": "price", "price": "price",
	"variantinventorytracker": "tracker", "inventorytracker": "tracker",
	"variantinventoryqty": "stock", "inventoryquantity": "stock",
	"variantinventorypolicy": "policy", "continuesellingwhenoutofstock": "policy",
	"unitpricetotalmeasure": "size", "unitpricetotalmeasureunit": "size unit",
}

func isShopify(labels []string) bool {
	has := func(key string) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return shopifyKeys[fold(label)] == key })
	}
	return has("handle") && has("item") && has("price")
}

// product is what a product's first row says of all its variants.
type product struct{ title, published, status string }

// whyUnsold returns "" for a product that is on sale. Empty cells mean that it is.
func (p product) whyUnsold() string {
	switch status := prose.Lower(p.status); {
	case status != "" && status != "active":
		return "its status is " + wording.Shorten(fold(status), 20)
	// A spreadsheet saves FALSE in its own language, or as 0.
	case p.published != "" && !isTrue[prose.Lower(p.published)]:
		return "it is not published"
	}
	return ""
}

var isTrue = prose.Set("true 1 yes wahr vrai verdadero vero waar")

// readShopify reads a product export. A product has a row for each variant and each further image, all with one handle.
// Nothing in a row is an error, since the shop's owner did not write the file for us.
func (r *reader) readShopify() {
	products := map[string]product{}
	for _, row := range r.rows {
		handle, title := r.text(row, "handle"), r.text(row, "item")
		if _, known := products[handle]; !known && title != "" {
			products[handle] = product{title, r.text(row, "published"), r.text(row, "status")}
		}
	}
	var handles []string
	for _, row := range r.rows {
		handle := r.text(row, "handle")
		p := products[handle]
		if handle == "" {
			p = product{r.text(row, "item"), r.text(row, "published"), r.text(row, "status")}
		}
		if line, ok := r.readVariant(row, p); ok {
			r.Lines, handles = append(r.Lines, line), append(handles, handle)
		}
	}
	r.dropShared("sku", prose.Lower)
	r.dropShared("gtin", gtin.Key)
	r.tellTitlesApart(handles)
	if r.header.column("stock") == 0 && r.header.column("tracker") > 0 {
		r.note(0, 0, "the export has no inventory quantities, as with several locations, so stock is unlimited")
	}
}

func (r *reader) text(row row, key string) string { return row.cell(r.header.column(key)).text }

func (r *reader) readVariant(row row, p product) (line Line, ok bool) {
	options := []string{r.text(row, "option 1"), r.text(row, "option 2"), r.text(row, "option 3")}
	onlyImage := cmp.Or(r.text(row, "item"), cmp.Or(options...), r.text(row, "price"), r.text(row, "sku")) == ""
	options = slices.DeleteFunc(options, func(o string) bool {
		return o == "" || strings.EqualFold(o, "Default Title")
	})
	name := cmp.Or(p.title, r.text(row, "handle"))
	switch misfit := r.misfit(row); {
	case misfit != nil:
		r.leaveOut(row.number, name, misfit.Message)
	case onlyImage:
	case p.title == "":
		r.leaveOut(row.number, name, "no row gives its title")
	case p.whyUnsold() != "":
		r.leaveOut(row.number, name, p.whyUnsold())
	case r.text(row, "price") == "":
		r.leaveOut(row.number, name, "it has no price")
	default:
		line = Line{Row: row.number, Values: []Value{{"item", p.title, r.header.column("item")}}}
		if len(options) > 0 && r.header.column("variant") == 0 {
			line.set("variant", strings.Join(options, " / "), r.header.column("option 1"))
		}
		ok = r.readVariantCells(&line, row)
	}
	return line, ok
}

// sizeUnits are Shopify's units of mass, volume and length that mean the same everywhere.
var sizeUnits = prose.Set("mg g kg oz lb ml cl l mm cm m in")

// readVariantCells reports whether the variant can be sold. It can without a code or a size.
func (r *reader) readVariantCells(line *Line, row row) bool {
	for _, c := range r.Columns {
		if c.Key == "size" && r.header.column("size unit") > 0 {
			c.unit = prose.Lower(r.text(row, "size unit"))
			if !sizeUnits[c.unit] {
				continue
			}
		}
		if c.Key == "item" || c.from == "" && !slices.Contains(keys, c.Key) || c.Key == "stock" && !r.isLimited(row) {
			continue
		}
		var problem string
		if err := r.readCell(line, row, c); err != nil {
			problem = about(row, c, err).Message
		} else if err := checkDetail(c.Key, line.Get(c.Key)); err != nil {
			problem = c.Key + ": " + err.Error()
		}
		switch {
		case problem == "":
		case c.Key == "sku", c.Key == "gtin", c.Key == "size":
			r.note(row.number, c.Number, "%s is sold without its %s", quote(line.Get("item")), problem)
			line.set(c.Key, "", 0)
		default:
			r.LeftOut++
			r.note(row.number, c.Number, "%s is left out: %s", quote(line.Get("item")), problem)
			return false
		}
	}
	r.settleStock(line, row)
	return true
}

// checkDetail finds a code or size that would cost a line its place in the catalog.
// Shopify takes any text for a barcode.
func checkDetail(key, text string) (err error) {
	switch {
	case text == "":
	case key == "sku":
		err = agora.CheckLabel(text)
	case key == "gtin":
		_, err = gtin.Parse(text)
	case key == "size":
		_, err = measure.Parse(text)
	}
	return err
}

// isLimited reports whether the shop stops selling a variant when it runs out.
// The quantity of one that is not tracked means nothing.
func (r *reader) isLimited(row row) bool {
	policy := prose.Lower(r.text(row, "policy"))
	tracked := r.header.column("tracker") == 0 || r.text(row, "tracker") != ""
	return tracked && policy != "continue" && !isTrue[policy]
}

// settleStock takes a limited variant for sold out if its quantity is negative or, though tracked, empty.
func (r *reader) settleStock(line *Line, row row) {
	column := r.header.column("stock")
	switch stock := line.Get("stock"); {
	case strings.HasPrefix(stock, "-"):
		r.note(row.number, column, "%s has a stock of %s, and is listed as sold out", quote(line.Get("item")), stock)
		line.set("stock", "0", column)
	case stock == "" && column > 0 && r.text(row, "tracker") != "" && r.isLimited(row):
		line.set("stock", "0", column)
	}
}

// set replaces the value of a key. An empty text removes it.
func (l *Line) set(key, text string, column int) {
	l.Values = slices.DeleteFunc(l.Values, func(v Value) bool { return v.Key == key })
	if text != "" {
		l.Values = append(l.Values, Value{key, text, column})
	}
}

// tellTitlesApart adds the handle to the variant of a line that neither name nor code tells from another product's.
func (r *reader) tellTitlesApart(handles []string) {
	firstNamed := map[[2]string]int{}
	for i := range r.Lines {
		line := &r.Lines[i]
		if line.Get("sku") != "" || line.Get("gtin") != "" {
			continue
		}
		name := [2]string{prose.NameKey(line.Get("item")), prose.NameKey(line.Get("variant"))}
		first, taken := firstNamed[name]
		if !taken {
			firstNamed[name] = i
		}
		if !taken || handles[first] == handles[i] || !sameName(*line, r.Lines[first]) {
			continue
		}
		variant := strings.TrimPrefix(line.Get("variant")+" / "+handles[i], " / ")
		r.note(line.Row, 0, "%s is also the title in row %d, so this one is sold as the variant %s",
			quote(line.Get("item")), r.Lines[first].Row, quote(variant))
		line.set("variant", variant, r.header.column("handle"))
	}
}

// dropShared takes a code from all lines that share it, since it does not say which of them to buy.
func (r *reader) dropShared(key string, identity func(string) string) {
	count := map[string]int{}
	for _, line := range r.Lines {
		count[identity(line.Get(key))]++
	}
	for i := range r.Lines {
		line := &r.Lines[i]
		if code := line.Get(key); code != "" && count[identity(code)] > 1 {
			r.note(line.Row, r.header.column(key), "%s is sold without its %s: %s is on another row too",
				quote(line.Get("item")), key, quote(code))
			line.set(key, "", 0)
		}
	}
}

func sameName(a, b Line) bool {
	return agora.SameName(a.Get("item"), b.Get("item")) && agora.SameName(a.Get("variant"), b.Get("variant"))
}
