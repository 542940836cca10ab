package agora

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Each case is "topic -> quantity", where 0 means that none is named, or "topic -> code".
var countCases = map[string][]string{
	"red bull|7 up|beer|iPhone 15|can opener|mac and cheese": {
		"3 cans of red bull -> 3", "price of three red bulls -> 3", "3x red bull -> 3", "3 × red bull -> 3",
		"red bull x3 -> 3",
		"red bull x 3 -> 3", "red bull 3x -> 3", "red bull (3 cans) -> 3", "red bull, 3 cans -> 3",
		"red bull, quantity: 3 -> 3",
		"Could you kindly send me 3 cold beers? -> 3", "3 redbull -> 3", "３ beers -> 3", "a dozen beers -> 12",
		"1,000 beers -> 1000",
		"2 cans of 7 up -> 2", "2 7 up -> 2", "2 iPhone 15 -> 2", "15 iPhone 15 -> 15", "3 can openers -> 3",
		"2 mac and cheese -> 2",
		"3 beers for under 10$ -> 3", "$10 for 3 beers -> 3", "3 beers by 25.05.2024 -> 3", "3 beers within 2 days -> 3",
		"current price for 3 red bull -> 3", "Restock check: 3 red bull -> 3", "Good morning! Can I get 3 red bull? -> 3",
		"a lot of 4 beers -> 4", "3 cans of red bull at 2.50 each -> 3", "Zorro 3 beer -> unclear",
		"7 up -> 0", "iPhone 15 -> 0", "red bull -> 0", "3 beers or 4 red bull -> 0", "beer, the cheapest one -> 0",
		"beer (my budget is 20) -> 0", "$20 beer -> 0", "iPhone 16 -> 0", "5 unicorns -> 5",
		"15 iPhone -> unclear", "6 pack beer -> unclear", "beer 6-pack -> unclear", "2 six-packs of beer -> unclear",
		"beer for 4 -> unclear",
		"3 beers and 2.5 red bull -> unclear", "2. beer -> unclear",
		"0 beers -> invalid", "-3 beers -> invalid", "99999999999999999999 beers -> invalid",
	},
	"eggs": {
		"half a dozen eggs -> 6", "two dozen eggs -> 24", "3 dozen eggs -> 36", "twenty-four eggs -> 24",
		"twenty four eggs -> 24",
		"fifteen eggs -> 15", "a hundred eggs -> 100", "one hundred and twenty eggs -> 120",
		"two thousand five hundred eggs -> 2500",
		"2 x 6 eggs -> unclear", "2x6 eggs -> unclear", "2 boxes of 6 eggs -> unclear", "1.000 eggs -> unclear",
		"1 000 eggs -> unclear",
		"1,5 eggs -> unclear", "2-3 eggs -> unclear", "3 or 4 eggs -> unclear", "2 to 3 eggs -> unclear",
		"½ dozen eggs -> unclear",
		"10² eggs -> unclear", "2k eggs -> unclear", "a few eggs -> unclear", "a couple of eggs -> unclear",
		"dozens of eggs -> unclear",
		"a dozen and a half eggs -> unclear", "a million eggs -> unclear", "up to 12 eggs -> unclear", "eggs 12 -> unclear",
		"drei eggs -> unclear",
		"٣ eggs -> unclear", ".5 eggs -> unclear", "two five eggs -> unclear",
	},
	"rice|monitor|sofa|frame|toner|calendar|puzzle|screws": {
		"500 g rice -> unclear", "500g rice -> unclear", "2 kg rice -> unclear", "2.5 kg rice -> unclear",
		"rice 5 lb -> unclear",
		"half a kilo of rice -> unclear", "one kg of rice -> unclear", "2 500 g rice -> unclear",
		"27 inch monitor -> unclear", `27" monitor -> unclear`,
		"27-inch monitor -> unclear", "4K monitor -> unclear", "4 seat sofa -> unclear", "10 x 15 cm frame -> unclear",
		"26A toner -> unclear",
		"2024 calendar -> unclear", "frame for 2 monitors -> unclear", "puzzle, 1000 pieces -> unclear",
		"2 x 500 g rice -> 2", "2 bags of 500 g rice -> 2", "two 27 inch monitors -> 2", "a 27 inch monitor -> 0",
		"1 27 inch monitor -> 1",
		"100 M4 screws -> unclear", "100 x M4 screws -> 100", "screws (100 pcs) -> 100", "2024 x screws -> 2024",
		"37 screws -> 37",
		"26X toner -> unclear", "monitor X13 -> unclear", "monitor 5600x -> unclear", "501 screws -> unclear",
		"65 monitor -> 65", "18650 toner -> unclear",
	},
	"rice/500 g|3 seat sofa|BMW X3|jeans/32|five spice|raki/half litre|pint of beer|euro pallet|M4 screw|$20 gift card": {
		"500 g rice -> 0", "rice 500g -> 0", "2 500 g rice -> 2", "2 rice (500 g) -> 2", "250 g rice -> unclear",
		"3 seat sofa -> 0", "2 x 3 seat sofa -> 2", "4 seat sofa -> unclear", "BMW X3 -> 0", "BMW X5 -> 0",
		"jeans 32 -> 0", "2 jeans (32) -> 2", "32 jeans -> unclear", "five spice -> 0", "2 five spice -> 2",
		"2 half litre raki -> 2",
		"2 pints of beer -> 2", "10 euro pallets -> 10", "10000 M4 screw -> 10000", "$20 gift card -> 0",
		"2 x $20 gift card -> 2",
	},
	"苹果|大米": {"3个苹果 -> 3", "我要苹果3个 -> 3", "三个苹果 -> unclear", "十二苹果 -> unclear", "500克大米 -> unclear", "苹果 -> 0"},
}

func TestACountIsReadWholeOrRefused(t *testing.T) {
	for listed, cases := range countCases {
		directory := NewDirectory([]Listing{{Catalog: wares(strings.Split(listed, "|")...)}})
		for _, c := range cases {
			topic, want, _ := strings.Cut(c, " -> ")
			quantity, err := directory.Quantity(Message{Topic: topic})
			got := fmt.Sprint(quantity)
			if err != nil {
				got = string(CodeOf(err))
			}
			if got != want || CodeOf(err) == CodeUnclear && !strings.Contains(err.Error(), `"quantity"`) {
				t.Errorf("%q asks for %s (%v), want %s", topic, got, err, want)
			}
		}
	}
}

func TestAFieldSettlesAnUnclearTopic(t *testing.T) {
	directory := NewDirectory([]Listing{{Catalog: wares("rice")}})
	query := Message{Topic: "500 g rice", Quantity: 2}
	quantity, err := directory.Quantity(query)
	if found := directory.Search(query); quantity != 2 || err != nil || len(found) != 1 ||
		found[0].Wares[0].Quantity != 2 {
		t.Errorf("got %d, %v and %+v", quantity, err, found)
	}
	if _, err := directory.Quantity(Message{Topic: "500 g rice", Items: []Item{{Item: "rice", Quantity: 1}}}); err != nil {
		t.Error(err)
	}
}

func TestACountThatAFieldSettlesIsNotSearchedFor(t *testing.T) {
	directory := NewDirectory([]Listing{{Catalog: wares("dried figs grade 4", "figs")}})
	for quantity, line := range map[int64]int{4: 1, 2: 0} {
		found := directory.Search(Message{Topic: "4 figs", Quantity: quantity})
		if len(found) != 1 || !slices.Contains(found[0].Wares, WareMatch{line, quantity}) {
			t.Errorf("with the quantity %d it finds %+v", quantity, found)
		}
	}
}
