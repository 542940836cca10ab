package allot

import (
	"fmt"
	"math"
	"testing"
)

func TestSharesAddUp(t *testing.T) {
	for want, c := range map[string]struct {
		amount  int64
		weights []int64
	}{
		"[33 33 34]": {100, []int64{1, 1, 1}},
		"[0 7 0]":    {7, []int64{0, 5, 0}},
		"[2 3]":      {5, []int64{0, 0}},
		"[]":         {5, nil},
		"[4611686018427387903 4611686018427387904]": {math.MaxInt64, []int64{1e18, 1e18}},
	} {
		if got := fmt.Sprint(Share(c.amount, c.weights)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
