package config

import (
	"cmp"

	"github.com/agora/agora/agora"
)

var termsKeys = []string{"currency", "leadTime", "minTotal", "shipping"}

// readTerms reads what a seller asks of every order. It returns the file as it is to be read from then on: with amounts
// in the seller's currency.
func (f agentFile) readTerms() agentFile {
	terms := &f.definition.Shop.Terms
	if f.has("currency") {
		own := *f.agora
		own.readCurrency(f.get("currency"))
		if !own.unread.currency {
			terms.Currency = own.Rules.Currency.String()
		}
		if !own.unread.currency && !f.agora.unread.currency && !f.agora.unread.rates {
			_, err := f.agora.Rules.Rate(terms.Currency)
			f.get("currency").check(err)
		}
		own.Rules.Currency = own.Rules.Currency.OfSeller()
		f.agora = &own
	}
	terms.LeadTime = f.get("leadTime").leadTime()
	terms.MinTotal = f.agora.readMoney(f.get("minTotal"))
	if shipping, ok := f.get("shipping").object("fee", "freeOver"); ok {
		fee := cmp.Or(f.agora.readMoney(shipping.require("fee")), new(agora.Money))
		terms.Shipping = &agora.Shipping{Fee: *fee, FreeOver: f.agora.readMoney(shipping.get("freeOver"))}
	}
	return f
}

func (f agentFile) readTiers(v value) (tiers []agora.Tier) {
	entries := v.oneOrMore(agora.MaxTiers)
	if len(entries) == 0 {
		return nil
	}
	read := v.readsCleanly(func() {
		for _, entry := range entries {
			o, _ := entry.object("from", "price")
			price := cmp.Or(f.agora.readPrice(o.require("price")), new(agora.Money))
			tiers = append(tiers, agora.Tier{From: o.require("from").quantity(), Price: *price})
		}
	})
	if read {
		v.check(agora.SortTiers(tiers))
	}
	return tiers
}
