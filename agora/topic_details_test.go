package agora

import (
	"fmt"
	"strings"
	"testing"
)

func TestSizesAndCodesInATopicNarrowItAndAreNoCounts(t *testing.T) {
	ware := func(item Item) Ware {
		item.Quantity = 1
		return Ware{Item: item}
	}
	directory := NewDirectory([]Listing{{Seller: "Ann", Catalog: []Ware{
		ware(Item{Item: "rice", Size: "500 g", SKU: "R 500"}),
		ware(Item{Item: "rice", Size: "1 kg", SKU: "1001", GTIN: "4006381333931"}),
		ware(Item{Item: "rice", Variant: "brown", Size: "1 kg"}),
		ware(Item{Item: "pen", SKU: "20"}),
	}}})
	for topic, want := range map[string]string{
		"500 g rice": "0×0", "rice 0,5 kg": "0×0", "3 bags of 500g rice": "0×3", "2 x 500 g of rice": "0×2",
		"2 × rice (brown / 1 kg)": "2×2", "4 × rice (1 kg) [1001]": "1×4", "1001": "1×0", "3 × R 500": "0×3",
		"5 of SKU 1001": "1×5", "04006381333931": "1×0", "20 pens": "3×20", "500 g rice and 3 pens": "0×0 3×3",
		"750 g rice": "unclear", "500 ml rice": "unclear", "500 g 1 kg rice": "unclear",
	} {
		query := Message{Topic: topic}
		var got []string
		if _, err := directory.Quantity(query); err != nil {
			got = append(got, string(CodeOf(err)))
		} else {
			for _, match := range directory.Search(query) {
				for _, w := range match.Wares {
					got = append(got, fmt.Sprint(w.Index, "×", w.Quantity))
				}
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %s", topic, got, want)
		}
	}
}
