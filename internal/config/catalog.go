package config

import (
	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

const maxRestocks = 100

var wareKeys = []string{
	"item", "variant", "quantity", "aliases", "price", "floor", "stock", "restock",
	"sku", "gtin", "size", "minOrder", "tiers", "leadTime",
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
	var lines []object
	for _, entry := range f.get("catalog").list(agora.MaxWares) {
		line, ok := entry.object(wareKeys...)
		if !ok {
			continue
		}
		ware := f.readWare(line)
		checkDistinct(line, ware, lines, shop.Catalog)
		lines, shop.Catalog = append(lines, line), append(shop.Catalog, ware)
		if pricing, ok := f.readPricing(line, ware); ok {
			shop.Prices = append(shop.Prices, pricing)
		}
	}
	if len(shop.Prices) < len(shop.Catalog) {
		shop.Prices = nil
	}
	shop.Listing = f.agora.Rules.Products.Join(shop.Listing)
}

func (f agentFile) readWare(line object) agora.Ware {
	ware := agora.Ware{Item: agora.Item{
		Item: line.require("item").oneLine(), Variant: line.get("variant").optionalLine(),
		Quantity: max(line.get("quantity").quantity(), 1), Aliases: line.get("aliases").labels(),
		SKU: line.get("sku").sku(), GTIN: line.get("gtin").gtin(), Size: line.get("size").measure(),
	}}
	ware.MinOrder, ware.LeadTime = line.get("minOrder").quantity(), line.get("leadTime").leadTime()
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

func checkDistinct(line object, ware agora.Ware, earlierLines []object, earlier []agora.Ware) {
	if ware.Item.Item == "" || ware.Variant == "" && !line.get("variant").isBlank() {
		return
	}
	for i, other := range earlier {
		if agora.SameName(other.Item.Item, ware.Item.Item) && agora.SameName(other.Variant, ware.Variant) &&
			detailsKey(other) == detailsKey(ware) {
			line.get("item").fail(`%s is listed twice, first on line %d: merge them, or give each a "variant"`,
				quote(ware.Name()), earlierLines[i].node.Line)
			return
		}
	}
}

// detailsKey is the same for wares that no size or code tells apart.
func detailsKey(ware agora.Ware) string {
	return agora.Item{SKU: ware.SKU, GTIN: ware.GTIN, Size: ware.Size}.Key()
}

// readPricing reports false if the line has no usable price.
func (f agentFile) readPricing(line object, ware agora.Ware) (agent.Pricing, bool) {
	if !f.definition.Remote || line.has("floor") {
		line.require("price")
	}
	price, priceOK := f.readAmount(line.get("price"), priceVariables)
	floor, floorOK := f.readAmount(line.get("floor"), floorVariables)
	pricing := agent.Pricing{Price: price.Amount}
	if !priceOK || !f.tryPricing(line.get("price"), pricing, ware) {
		return pricing, false
	}
	if floorOK {
		pricing.Floor = &floor.Amount
		f.tryPricing(line.get("floor"), pricing, ware)
	}
	if floor.fixed != nil && price.fixed != nil && floor.fixed.Compare(*price.fixed) > 0 {
		line.get("floor").fail("%s is above the price, %s", floor.fixed, price.fixed)
	}
	return pricing, true
}
