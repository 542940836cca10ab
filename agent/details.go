package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/measure"
)

// What models are told of codes, sizes, tiers and terms. None of it reaches a model unless the rules are Detailed.

const buyerDetails = `An item in "items" may also have a "size", such as "500 g", or be named by its "sku" alone. "quantity" counts packs, and is never a weight or a length.
An offer's total includes shipping, which is charged once for each offer. So ask a seller for all that you want from it in one QUERY with "items".
A goal for an amount is met by packs of any sizes that add up to it. Goods that arrive after a goal's day of delivery do not count.
{"action": "BUY", "offerIds": ["<id>", "<id>"]} buys several offers, all or none. Use it when one is of no use without the others.`

const sellerDetails = `Give each item's "sku" and "size" if it has them. A "total" is for the goods alone: ` +
	`your shipping is added to it for you.`

const briefingDetails = `For a weight, volume or length in all, write "amount" in place of "quantity": "2.5 kg of flour" is {"item": "flour", "amount": "2.5 kg"}.
For packs of one size, add "size": "three 500 g bags of flour" is {"item": "flour", "quantity": 3, "size": "500 g"}. An article number can stand as the "item".
If the task says by when something must be delivered, add "deliverBy" with that date to its goal. Otherwise "size" and "deliverBy" are "".`

// ifDetailed returns a paragraph for the rules that have details, and "" for others.
func ifDetailed(rules agora.Rules, text string) string {
	if rules.Detailed {
		return text
	}
	return ""
}

// describeDelivery words an offer's shipping and arrival.
func describeDelivery(d agora.Delivery, v View) (remarks []string) {
	if d.Shipping != nil && d.Shipping.Minor() > 0 {
		remarks = append(remarks, "includes "+d.Shipping.String()+" shipping")
	}
	if d.DeliveryAt.After(v.Now) {
		remarks = append(remarks, "arrives "+Day(d.DeliveryAt.In(v.Rules.Zone)))
	}
	return remarks
}

// describeTerms words what makes a larger order from a seller cheaper, or possible.
func describeTerms(m agora.Message, rules agora.Rules) (parts []string) {
	const mostWares = 5
	currency := cmp.Or(m.Currency, rules.Currency.String())
	if m.MinTotal != nil {
		parts = append(parts, fmt.Sprintf("takes orders from %s %s", m.MinTotal, currency))
	}
	if m.Shipping != nil && m.Shipping.FreeOver != nil {
		parts = append(parts, fmt.Sprintf("ships free from %s %s", m.Shipping.FreeOver, currency))
	}
	told := map[string]bool{}
	for _, line := range m.Prices {
		// Without an offer, the list is all that a buyer has to go by.
		noteworthy := len(line.Tiers) > 0 || line.MinOrder > 0 || len(m.Offers) == 0 && m.MinTotal != nil
		if noteworthy && len(told) < mostWares && !told[line.Key()] {
			told[line.Key()] = true
			parts = append(parts, describeQuote(line, currency))
		}
	}
	if len(parts) > 0 && m.Rate != nil {
		parts = append(parts, fmt.Sprintf("1 %s is %s %s", currency, m.Rate, rules.Currency))
	}
	return parts
}

func describeQuote(line agora.Quote, currency string) string {
	text := fmt.Sprintf("lists %s at %s %s for %d", quote(line.Label()), line.Price, currency, line.Quantity)
	for _, tier := range line.Tiers {
		text += fmt.Sprintf(", at %s from %d units", tier.Price, tier.From)
	}
	if line.MinOrder > 0 {
		text += fmt.Sprintf(", with a minimum order of %d", line.MinOrder)
	}
	return text
}

// describeWare words a ware's details for its own seller.
func describeWare(ware agora.Ware) (text string) {
	for _, p := range detailsOf(ware.Item) {
		text += fmt.Sprintf(", %s %q", p[0], p[1])
	}
	if ware.MinOrder > 0 {
		text += fmt.Sprintf(", at least %d in an order", ware.MinOrder)
	}
	return text
}

// detailsOf returns the keys and values that tell an item from others of its name and variant.
func detailsOf(item agora.Item) [][2]string {
	details := [][2]string{{"sku", item.SKU}, {"size", item.Size}}
	if item.SKU == "" {
		details[0] = [2]string{"gtin", item.GTIN}
	}
	return slices.DeleteFunc(details, func(detail [2]string) bool { return detail[1] == "" })
}

// detailKeys are those that a model is taught only where the rules have details.
var detailKeys = []string{
	"sku", "gtin", "size", "amount", "deliverBy", "unitPrice", "currency", "shipping", "deliveryAt",
}

// withoutDetails drops those keys from a model's JSON, like any others that it makes up, unless the rules have details.
func withoutDetails(data []byte, rules agora.Rules) []byte {
	written := func(key string) bool { return bytes.Contains(data, []byte(`"`+key+`"`)) }
	if rules.Detailed || !slices.ContainsFunc(detailKeys, written) && !written("offers") {
		return data
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return data
	}
	dropDetails(value, "")
	return []byte(quoteJSON(value))
}

func dropDetails(value any, under string) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			dropDetails(element, under)
		}
	case map[string]any:
		for key, member := range value {
			if slices.Contains(detailKeys, key) || under == "items" && key == "total" {
				delete(value, key)
			}
			dropDetails(member, key)
		}
	}
}

// packTopics returns the topics that ask for an amount in each size that sellers have shown: in enough packs, and in
// one fewer where other packs might make up the rest.
func (v View) packTopics(need agora.Need) (topics []string) {
	const most = 8
	add := func(item agora.Item, tags []string) {
		if !need.Takes(item, tags) {
			return
		}
		packs := agora.Item{Item: item.Item, Variant: item.Variant, Size: item.Size, Quantity: need.Units(item)}
		counts := []int64{packs.Quantity}
		if !measure.Of(item.Size).Times(packs.Quantity).Equal(measure.Of(need.Amount)) && packs.Quantity > 1 {
			counts = append(counts, packs.Quantity-1)
		}
		for _, packs.Quantity = range counts {
			if len(topics) < most && !slices.Contains(topics, packs.String()) {
				topics = append(topics, packs.String())
			}
		}
	}
	for i := range v.Talk {
		line := &v.Talk[i]
		for _, listed := range line.Prices {
			add(listed.Item, line.Tags)
		}
		for _, offer := range line.Offers {
			for _, item := range offer.Items {
				add(item, offer.SellerTags)
			}
		}
	}
	return topics
}

// unaskedPacks leaves out the topics that the buyer has sent since its last purchase.
func (v View) unaskedPacks(need agora.Need) []string {
	topics := v.packTopics(need)
	for i := len(v.Talk) - 1; i >= 0 && v.Talk[i].Receipt == nil; i-- {
		if line := &v.Talk[i]; line.From == v.Name && !line.Deferred {
			topics = slices.DeleteFunc(topics, func(topic string) bool { return strings.EqualFold(topic, line.Topic) })
		}
	}
	return topics
}
