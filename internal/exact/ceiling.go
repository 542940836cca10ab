package exact

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// CheckCeiling refuses an offer that costs more than a BUY's total, or than a price in its topic.
func CheckCeiling(buy agora.Message, offer agora.Offer, currency agora.Currency) error {
	if buy.Total != nil && offer.Total.Compare(*buy.Total) > 0 {
		return overCeiling(offer, *buy.Total)
	}
	if buy.Topic == agora.ListItems(offer.Items) {
		return nil
	}
	amounts, err := amountsIn(buy.Topic, offer.Items, currency)
	if err == nil {
		err = checkAmounts(amounts, offer, currency)
	}
	if err == nil {
		err = checkStrays(without(buy.Topic, amounts), offer, currency)
	}
	if buy.Total != nil && agora.CodeOf(err) == agora.CodeUnclear {
		return nil // the field is the answer to an unclear topic
	}
	return err
}

// checkAmounts need not know which of several amounts is the ceiling if the offer is within them all.
func checkAmounts(amounts []amount, offer agora.Offer, currency agora.Currency) error {
	for _, a := range amounts {
		ceiling, err := a.totalFor(unitsOf(offer), currency)
		switch {
		case a.isPriceOf(offer):
		case err != nil:
			return err
		case offer.Total.Compare(ceiling) <= 0:
		case len(amounts) > 1:
			return unclearTotal("it has %d amounts, and the offer %s costs more than one of them", len(amounts), offer.ID)
		default:
			return overCeiling(offer, ceiling)
		}
	}
	return nil
}

// checkStrays refuses a number that may be a ceiling below the offer's price, though the grammar
// does not read it as one: "raki, 20 or less". One that the offer is within does no harm.
func checkStrays(topic string, offer agora.Offer, currency agora.Currency) error {
	for _, stray := range prose.Strays(topic, goodsOf(offer.Items)) {
		isQuantity := slices.ContainsFunc(offer.Items, func(item agora.Item) bool { return item.Quantity == stray.Value })
		ceiling, err := currency.Parse(stray.Text)
		if !isQuantity && (err != nil || ceiling.Compare(offer.Total) < 0) {
			return unclearTotal("%q may be a price below the %s of the offer %s", shorten(stray.Text), offer.Total, offer.ID)
		}
	}
	return nil
}

func goodsOf(items []agora.Item) prose.Goods {
	goods := prose.Goods{Has: func(string) bool { return true }}
	for _, item := range items {
		goods.Names = append(append(goods.Names, item.Item, item.Variant), item.Aliases...)
		goods.Names = append(goods.Names, detailsOf(item)...)
	}
	return goods
}

// detailsOf returns an item's size and codes, but not a SKU that a price could be mistaken for.
func detailsOf(item agora.Item) []string {
	if strings.Trim(item.SKU, "0123456789.,") == "" {
		item.SKU = ""
	}
	return slices.DeleteFunc([]string{item.Size, item.SKU, item.GTIN}, func(detail string) bool { return detail == "" })
}

func overCeiling(offer agora.Offer, ceiling agora.Money) error {
	return agora.Errorf(agora.CodeOverCeiling, "the offer %s costs %s, which is more than the %s that you named",
		offer.ID, offer.Total, ceiling)
}
