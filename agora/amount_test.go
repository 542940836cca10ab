package agora

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func packs(quantity int64, size string) Item {
	return Item{Item: "rice", Quantity: quantity, Size: size}
}

func riceOf(amount string) Goal { return Goal{Item: "rice", Amount: amount} }

func TestAmountsAddUpExactly(t *testing.T) {
	for name, c := range map[string]struct {
		goals []Goal
		items []Item
		want  string
	}{
		"mixed sizes":       {[]Goal{riceOf("2.5 kg")}, []Item{packs(2, "1 kg"), packs(1, "500 g")}, "[true]"},
		"a milligram short": {[]Goal{riceOf("2.5 kg")}, []Item{packs(2, "1 kg"), packs(1, "499999 mg")}, "[false]"},
		"tenths":            {[]Goal{riceOf("0.3 kg")}, []Item{packs(1, "0.1 kg"), packs(1, "0.2 kg")}, "[true]"},
		"ounces":            {[]Goal{riceOf("1 lb")}, []Item{packs(1, "12 oz"), packs(1, "113.3980925 g")}, "[true]"},
		"nearly a pound":    {[]Goal{riceOf("1 lb")}, []Item{packs(1, "453.59236 g")}, "[false]"},
		"another dimension": {[]Goal{riceOf("1 kg")}, []Item{packs(5, "1 l"), packs(5, "")}, "[false]"},
		"a shared pack":     {[]Goal{riceOf("1.5 kg"), riceOf("500 g")}, []Item{packs(2, "1 kg")}, "[true true]"},
		"nothing twice":     {[]Goal{riceOf("2 kg"), {Item: "rice"}}, []Item{packs(2, "1 kg")}, "[true false]"},
		"a count beside it": {
			[]Goal{riceOf("2 kg"), {Item: "rice"}}, []Item{packs(1, "2 kg"), packs(1, "100 g")}, "[true true]",
		},
		"no half packs": {
			[]Goal{riceOf("100 g"), {Item: "rice", Quantity: 3}}, []Item{packs(1, "5 kg"), packs(1, "100 g")}, "[true false]",
		},
		"the most": {
			[]Goal{riceOf("999999999 t")}, []Item{packs(MaxQuantity, "999999999 lb"), packs(MaxQuantity, "0.000001 mg")},
			"[true]",
		},
		"far too little": {[]Goal{riceOf("999999999 t")}, []Item{packs(MaxQuantity, "0.000001 oz")}, "[false]"},
	} {
		var receipts []Receipt
		for _, item := range c.items {
			receipts = append(receipts, Receipt{Items: []Item{item}})
		}
		if got := fmt.Sprint(Progress(c.goals, receipts)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// mostMet tries every way to give whole packs to the goals that count them. Amounts then share what is left.
func mostMet(counts, amounts, grams []int) (most int) {
	if len(counts) == 0 {
		left := 0
		for _, pack := range grams {
			left += pack
		}
		for chosen := range 1 << len(amounts) {
			met, used := 0, 0
			for i, amount := range amounts {
				met, used = met+chosen>>i&1, used+chosen>>i&1*amount
			}
			if used <= left {
				most = max(most, met)
			}
		}
		return most
	}
	for taken := range 1 << len(grams) {
		var rest []int
		for i, pack := range grams {
			if taken>>i&1 == 0 {
				rest = append(rest, pack)
			}
		}
		if n := len(grams) - len(rest); n == 0 || n == counts[0] {
			most = max(most, min(n, 1)+mostMet(counts[1:], amounts, rest))
		}
	}
	return most
}

func TestAmountsAndCountsAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var counts, amounts, grams []int
		var goals []Goal
		var receipt Receipt
		for range r.IntN(3) {
			counts = append(counts, 1+r.IntN(3))
			goals = append(goals, Goal{Item: "rice", Quantity: int64(counts[len(counts)-1])})
		}
		for range 1 + r.IntN(3) {
			amounts = append(amounts, 250*(1+r.IntN(8)))
			goals = append(goals, riceOf(fmt.Sprint(amounts[len(amounts)-1], " g")))
		}
		for range 1 + r.IntN(3) {
			size, units := oneOf(r, 200, 500, 1000, 2000), 1+r.IntN(2)
			receipt.Items = append(receipt.Items, packs(int64(units), fmt.Sprint(size, " g")))
			for range units {
				grams = append(grams, size)
			}
		}
		count, want := NewTally(goals, []Receipt{receipt}).Count(), mostMet(counts, amounts, grams)
		got := CountMet(count.Met)
		if got > want || got < want && count.Exact || len(counts) == 0 && !count.Exact {
			t.Fatalf("%v with %v: got %+v, want %d", goals, receipt.Items, count, want)
		}
	}
}

func TestOnlyGoodsThatArriveInTimeCount(t *testing.T) {
	friday := time.Date(2030, 1, 4, 23, 59, 59, 0, time.UTC)
	goals := []Goal{{AnyOf: []Goal{riceOf("1 kg"), {Item: "pasta"}}, DeliverBy: friday}}
	for name, c := range map[string]struct {
		receipt Receipt
		want    bool
	}{
		"at the last second": {Receipt{Delivery: Delivery{DeliveryAt: friday}}, true},
		"a second late":      {Receipt{Delivery: Delivery{DeliveryAt: friday.Add(time.Second)}}, false},
		"bought too late":    {Receipt{Delivery: Delivery{DeliveryAt: friday}}.PaidAt(friday.Add(time.Hour)), false},
		"no delivery time":   {Receipt{At: friday.Add(time.Hour)}, false},
	} {
		c.receipt.Items = []Item{packs(1, "1 kg")}
		if got := Progress(goals, []Receipt{c.receipt})[0]; got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestCodesNameGoods(t *testing.T) {
	listed := Item{Item: "toner", Quantity: 1, SKU: "TN-22", GTIN: "036000291452"}
	for want, goals := range map[bool][]Goal{
		true: {{SKU: "tn-22"}, {GTIN: "00036000291452"}, {Item: "TN-22"}, {Item: "toners", SKU: "TN-22"}},
		false: {
			{SKU: "TN-2"}, {SKU: "TN-22s"}, {SKU: "toner"}, {GTIN: "4006381333931"}, {Item: "drum", SKU: "TN-22"},
			{Item: "toner", Size: "1 kg"},
		},
	} {
		for _, goal := range goals {
			if got := Progress([]Goal{goal}, []Receipt{{Items: []Item{listed}}})[0]; got != want {
				t.Errorf("%s: got %t", goal, got)
			}
		}
	}
}

func TestALineThatNoGoalNeedsCannotCarryThePriceOfAnother(t *testing.T) {
	cents := DefaultRules("").Currency.FromMinor
	tally := NewTally([]Goal{{Item: "wine", MaxPrice: new(cents(1000))}}, nil)
	offer := Offer{Total: cents(2100), Items: []Item{
		{Item: "wine", Quantity: 1, Total: new(cents(100))}, {Item: "cork", Quantity: 1, Total: new(cents(2000))},
	}}
	if err := tally.CheckCeilings(offer); CodeOf(err) != CodeOverCeiling {
		t.Errorf("got %v", err)
	}
}
