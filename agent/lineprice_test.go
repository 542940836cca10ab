package agent

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/agora/agora/agora"
)

func sellerWith(t *testing.T, price, floor string) (*Definition, agora.Ware) {
	t.Helper()
	formula := func(source string) Amount {
		amount, err := Formula(source)
		if err != nil {
			t.Fatal(err)
		}
		return amount
	}
	pricing := Pricing{Price: formula(price)}
	if floor != "" {
		pricing.Floor = new(formula(floor))
	}
	return &Definition{Shop: Shop{Prices: []Pricing{pricing}}}, agora.Ware{Item: agora.Item{Item: "screw", Quantity: 1}}
}

func TestALineIsRoundedOnce(t *testing.T) {
	for _, c := range []struct {
		price, floor string
		units        int64
		want         string // the lot, the total and the floor
	}{
		{"0.035", "", 10_000, "0.035 350.00 350.00"},
		{"0.012", "", 10_000, "0.012 120.00 120.00"},
		{"0.004", "", 10_000, "0.004 40.00 40.00"},
		{"0.035", "", 1, "0.035 0.04 0.04"},
		{"0.004", "", 1, "0.004 0.01 0.01"},
		{"1 / 10 ** 20", "", 1, "0.000001 0.01 0.01"},
		{"0", "", 5, "0.00 0.00 0.00"},
		{"0.035", "$price * 0.9", 10_000, "0.035 350.00 315.00"},
		{"0.035", "0.0301", 10, "0.035 0.35 0.31"},
		{"0.012", "0.011", 1, "0.012 0.02 0.02"},
		{"0.01", "0.025", 100, "0.025 2.50 2.50"},
		{"2 + 10 / $quantity", "", 30_000, "2.000333 60010.00 60010.00"},
		{"10", "20 / 3", 3, "10.00 30.00 20.00"},
		{"0.025 / 3", "", 3, "0.008333 0.03 0.03"},
	} {
		seller, ware := sellerWith(t, c.price, c.floor)
		line, err := seller.PriceLine(agora.DefaultRules(""), 0, ware, c.units, time.Time{})
		if got := fmt.Sprint(line.Lot, line.Total, line.Floor); err != nil || got != c.want {
			t.Errorf("%d at %s with the floor %q: %s, %v; want %s", c.units, c.price, c.floor, got, err, c.want)
		}
	}
}

func TestLotPriceCountsInMinorUnits(t *testing.T) {
	seller, ware := sellerWith(t, "10 / 3", "0.004")
	price, floor, err := seller.LotPrice(agora.DefaultRules(""), 0, ware, 1, time.Time{})
	if err != nil || price.Minor() != 333 || floor.Minor() != 1 {
		t.Errorf("got %s and %s, %v", price, floor, err)
	}
}

func TestAScriptsPriceIsRoundedOnlyInTheTotal(t *testing.T) {
	for result, want := range map[string]string{
		"0.035": "350.00", "0.004": "40.00", "1.0349999999999999": "10350.00", "1e-12": "0.01", "-1e-17": "0.00",
	} {
		seller, ware := sellerWith(t, "1", "")
		stall := Stall{Seller: seller, Rules: agora.DefaultRules(""), Wares: []agora.Ware{ware}}
		stall.Reprice = func(json.RawMessage) (agora.Money, error) {
			return ReadPrice(json.RawMessage(result), stall.Rules.Currency)
		}
		if priced, err := stall.price(0, 10_000); err != nil || priced.amount.Due.String() != want {
			t.Errorf("10,000 at %s cost %s, %v; want %s", result, priced.amount.Due, err, want)
		}
	}
}
