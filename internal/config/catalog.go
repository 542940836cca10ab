package config

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/pricelist"
	"github.com/agora/agora/internal/prose"
)

const maxRestocks = 100

var wareKeys = []string{
	"item", "variant", "quantity", "aliases", "price", "floor", "stock", "restock",
	"sku", "gtin", "size", "minOrder", "tiers", "leadTime", "cost",
}

func (f agentFile) requireCatalog() {
	if !f.definition.Remote && (!f.has("catalog") || f.get("catalog").isEmptyList()) {
		f.fail(`a seller that is not remote needs a "catalog", such as [{"item": "olives", "price": 2}]`)
	}
}

func (f agentFile) readShop() {
	f = f.readTerms()
	shop := &f.definition.Shop
	shop.Seller = f.definition.Name
	if catalog := f.get("catalog"); catalog.is(jsonfile.Object) {
		f.readPriceList(catalog)
	} else {
		f.readInlineCatalog(catalog)
	}
	if len(shop.Prices) < len(shop.Catalog) {
		shop.Prices = nil
	}
	shop.Listing = f.agora.Rules.Products.Join(shop.Listing)
}

func (f agentFile) readInlineCatalog(v value) {
	if v.is(jsonfile.List) && len(v.node.Items) > agora.MaxWares {
		v.fail(`there are %d entries: the limit is %d, or %d in a price list such as {"file": "prices.csv"}`,
			len(v.node.Items), agora.MaxWares, pricelist.MaxLines)
		return
	}
	var problems Problems
	v.problems = &problems
	entries := v.list(agora.MaxWares)
	catalog := f.newCatalog("on line", len(entries))
	for _, entry := range entries {
		if line, ok := entry.object(wareKeys...); ok {
			catalog.add(line)
		}
	}
	*f.problems = append(*f.problems, problems.summarised(1, "line")...)
}

// catalogReader adds lines to a seller's shop, whether they are in its file or in a price list.
type catalogReader struct {
	agentFile
	// place is how a message points at a line, such as "in row".
	place string
	// earlier holds the lines so far, by a key that all lines for one ware share.
	earlier map[string][]listedLine
}

type listedLine struct {
	item, variant string
	line          int
}

func (f agentFile) newCatalog(place string, lines int) catalogReader {
	shop := &f.definition.Shop
	shop.Catalog, shop.Prices = slices.Grow(shop.Catalog, lines), slices.Grow(shop.Prices, lines)
	return catalogReader{f, place, make(map[string][]listedLine, lines)}
}

// add leaves out a line that is invalid.
func (c catalogReader) add(line object) {
	before := len(*line.problems)
	ware := c.readWare(line)
	c.checkDistinct(line, ware)
	pricing, priced := c.readPricing(line, ware)
	if len(*line.problems) > before {
		return
	}
	shop := &c.definition.Shop
	shop.Catalog = append(shop.Catalog, ware)
	if priced {
		shop.Prices = append(shop.Prices, pricing)
	}
}

func (c catalogReader) checkDistinct(line object, ware agora.Ware) {
	if ware.Item.Item == "" || ware.Variant == "" && !line.get("variant").isBlank() {
		return
	}
	key := prose.NameKey(ware.Item.Item) + "\n" + prose.NameKey(ware.Variant) + detailsKey(ware)
	for _, other := range c.earlier[key] {
		if agora.SameName(other.item, ware.Item.Item) && agora.SameName(other.variant, ware.Variant) {
			line.get("item").fail(`%s is listed twice, first %s %d: merge them, or give each a "variant"`,
				quote(ware.Name()), c.place, other.line)
			return
		}
	}
	c.earlier[key] = append(c.earlier[key], listedLine{ware.Item.Item, ware.Variant, line.node.Line})
}

func (f agentFile) readWare(line object) agora.Ware {
	ware := agora.Ware{Item: agora.Item{
		Item: line.require("item").oneLine(), Variant: line.get("variant").optionalLine(),
		Quantity: max(line.get("quantity").quantity(), 1), Aliases: line.get("aliases").labels(),
		SKU: line.get("sku").sku(), GTIN: line.get("gtin").gtin(),
		Size: remembered(f.known, line.get("size"), value.measure),
	}}
	ware.MinOrder = line.get("minOrder").quantity()
	ware.LeadTime = remembered(f.known, line.get("leadTime"), value.leadTime)
	ware.Tiers = f.readTiers(line.get("tiers"))
	if line.has("stock") {
		stock, _ := line.get("stock").whole(0)
		ware.Stock = &stock
	}
	for _, entry := range line.get("restock").oneOrMore(maxRestocks) {
		ware.Restocks = append(ware.Restocks, f.readRestock(entry))
	}
	if len(ware.Restocks) > 0 && ware.Stock == nil {
		line.get("restock").fail(`it adds to "stock", which is missing: write "stock": 0 for none at the start`)
	}
	return ware
}

func (f agentFile) readRestock(v value) agora.Restock {
	o, _ := v.object("at", "stock")
	stock, _ := o.require("stock").whole(0)
	return agora.Restock{At: o.require("at").time(agora.ParseTime, f.agora.Rules.Zone), Stock: stock}
}

// detailsKey is the same for wares that no size or code tells apart.
func detailsKey(ware agora.Ware) string {
	return agora.Item{SKU: ware.SKU, GTIN: ware.GTIN, Size: ware.Size}.Key()
}

// readPricing reports false if the line has no usable price.
func (f agentFile) readPricing(line object, ware agora.Ware) (agent.Pricing, bool) {
	if line.has("cost") && !line.has("price") && !line.has("floor") && len(ware.Tiers) == 0 {
		return f.readCostAlone(line, ware)
	}
	if !f.definition.Remote || line.has("floor") || line.has("cost") {
		line.require("price")
	}
	price, priceOK := f.readAmount(line.get("price"), priceVariables)
	floor, floorOK := f.readAmount(line.get("floor"), floorVariables)
	pricing := agent.Pricing{Price: price.Amount, Cost: f.agora.readPrice(line.get("cost"))}
	if !priceOK || price.fixed == nil && !f.tryPricing(line.get("price"), pricing, ware) {
		return pricing, false
	}
	if floorOK {
		pricing.Floor = new(floor.Amount)
	}
	if floorOK && floor.fixed == nil {
		f.tryPricing(line.get("floor"), pricing, ware)
	}
	if floor.fixed != nil && price.fixed != nil && floor.fixed.Compare(*price.fixed) > 0 {
		line.get("floor").fail("%s is above the price, %s", floor.fixed, price.fixed)
	}
	return pricing, true
}

// readCostAlone reads the pricing of goods that are only auctioned.
func (f agentFile) readCostAlone(line object, ware agora.Ware) (agent.Pricing, bool) {
	cost := f.agora.readPrice(line.get("cost"))
	if cost == nil {
		return agent.Pricing{}, false
	}
	*f.unpriced = append(*f.unpriced, unpricedLine{ware, line})
	return agent.Pricing{Price: agent.Fixed(*cost), Cost: cost, AuctionOnly: true}, true
}
