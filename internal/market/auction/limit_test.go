package auction

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/agora/agora/agora"
)

func TestWhatEachNextLotIsWorth(t *testing.T) {
	lot := agora.Offer{Items: []agora.Item{{Item: "wheat", Quantity: 2}}}
	for written, want := range map[string][]int64{
		`[{"item": "wheat", "value": "3.00", "maxPrice": "2.00"}]`: {200, 0},
		`[{"item": "wheat", "quantity": 6, "value": "9.00"}]`:      {300, 300, 300, 0},

		`[{"item": "wheat", "quantity": 2, "value": "1.00"},
		  {"item": "wheat", "quantity": 2, "value": "4.00"}]`: {400, 100, 0},

		`[{"item": "wheat"}, {"item": "lamp"}]`:                                            {500, 0},
		`[{"item": "wheat", "value": "0.00"}]`:                                             {0},
		`[{"anyOf": [{"item": "rye"}, {"item": "wheat", "maxPrice": "1.50"}]}]`:            {150, 0},
		`[{"allOf": [{"item": "rye"}, {"item": "wheat"}], "value": "9.00"}]`:               {0},
		`[{"item": "wheat", "value": "3.00", "sellerTags": ["organic"]}, {"item": "rye"}]`: {0},
	} {
		var goals []agora.Goal
		if err := json.Unmarshal([]byte(written), &goals); err != nil {
			t.Fatal(err)
		}
		var got []int64
		var purchases []agora.Receipt
		for range want {
			got = append(got, Worth(goals, purchases, lot, 1000))
			purchases = append(purchases, agora.Receipt{Items: lot.Items})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the lots are worth %v, want %v", written, got, want)
		}
	}
}
