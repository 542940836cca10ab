package agora

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
)

func TestSumsBeyondAnInt64AreExact(t *testing.T) {
	usd, random := currencyOf(t, "USD"), rand.New(rand.NewPCG(3, 4))
	edges := []int64{math.MaxInt64, math.MinInt64, maxMinor, 1, -1, 0}
	for range 200 {
		sum, want := usd.FromMinor(0), decimal.Zero
		for range 20 {
			term, before := usd.FromMinor(edges[random.IntN(len(edges))]), sum
			if random.IntN(4) == 0 {
				term = sum
			}
			if random.IntN(3) == 0 {
				sum, want = sum.Sub(term), want.Sub(term.Decimal())
			} else {
				sum, want = sum.Add(term), want.Add(term.Decimal())
			}
			var read Money
			err := read.UnmarshalText([]byte(want.StringFixed(2)))
			if sum.String() != want.StringFixed(2) || !sum.Decimal().Equal(want) || read != sum || err != nil {
				t.Fatalf("%s and %s gave %s, want %s, which reads as %s, %v", before, term, sum, want, read, err)
			}
			if sum.Compare(before) != want.Cmp(before.Decimal()) || sum.Compare(Money{}) != want.Sign() {
				t.Fatalf("%s is compared wrongly with %s or with nothing", sum, before)
			}
		}
	}
}

func TestAHugeSumNeverPassesForASmallAmount(t *testing.T) {
	usd := currencyOf(t, "USD")
	huge := usd.FromMinor(math.MaxInt64).Add(usd.FromMinor(math.MaxInt64)).Add(usd.FromMinor(3))
	if huge.Minor() != math.MaxInt64 || (Money{}).Sub(huge).Minor() != math.MinInt64 {
		t.Errorf("%s has %d minor units", huge, huge.Minor())
	}
	if product, err := huge.Times(2); err == nil {
		t.Errorf("twice %s is %s", huge, product)
	}
	if sum := huge.Add(Money{minor: 1, digits: 3}); sum.Compare(huge) < 0 {
		t.Errorf("%s and 0.001 gave %s", huge, sum)
	}
	for _, text := range []string{strings.Repeat("9", 29), strings.Repeat("9", 1000), "99999999999999999999x", "1_0"} {
		if err := new(Money).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%.40s was read", text)
		}
	}
}
