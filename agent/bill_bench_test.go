package agent

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
)

// BenchmarkLargestOrder quotes one order of the most lines, by SKU, from catalogs of several lengths.
func BenchmarkLargestOrder(b *testing.B) {
	for _, lines := range []int{1000, 100_000} {
		rules := agora.DefaultRules("")
		shop := Shop{Listing: agora.Listing{Seller: "Ann"}}
		question := agora.Message{Action: agora.ActionQuery}
		for i := range lines {
			item := agora.Item{
				Item: fmt.Sprint("part ", i/4), SKU: fmt.Sprint("P-", i), Size: fmt.Sprint(i%4+1, " kg"), Quantity: 1,
			}
			shop.Catalog = append(shop.Catalog, agora.Ware{Item: item})
			shop.Prices = append(shop.Prices, Pricing{Price: Fixed(rules.Currency.FromMinor(199))})
			if i%(lines/agora.MaxOrderLines) == 0 {
				question.Items = append(question.Items, agora.Item{SKU: item.SKU, Quantity: 3})
			}
		}
		index := agora.NewDirectory([]agora.Listing{shop.Listing})
		stall := Stall{Seller: &Definition{Shop: shop}, Rules: rules, Index: index, Wares: shop.Catalog, Question: question}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				if reply := stall.BuiltinReply(); len(reply.Offers) != 1 || len(reply.Offers[0].Items) != agora.MaxOrderLines {
					b.Fatal(reply.Text)
				}
			}
		})
	}
}
