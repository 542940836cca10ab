package executor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestAFixedFeeTakesFewQuotes(t *testing.T) {
	for _, feeSellers := range []int{1, 6} {
		files := worktest.Files{annFile: `{"catalog": [{"item": "raki", "price": 2.10, "stock": 63}]}`}
		for i := range feeSellers {
			files[fmt.Sprintf("heraklion/agents/Fee%d.JSON", i)] = fmt.Sprintf(
				`{"catalog": [{"item": "raki", "price": "2 + %d / $quantity"}]}`, 10+i)
		}
		m := open(t, worktest.Heraklion(t).With(files).
			Set(xenosFile, `{"budget": 200, "goals": [{"item": "raki", "quantity": 64}]}`))
		got := m.run()
		expect(t, got, "success finished 138.00")
		if quotes := len(strings.Fields(m.offered())); quotes > 4*(feeSellers+1) || got.Steps > 8 {
			t.Errorf("%d sellers with a fee made %d quotes in %d plans", feeSellers, quotes, got.Steps)
		}
	}
}

func TestTheBudgetJustSufficesForASplitAtFinePrices(t *testing.T) {
	w := worktest.Heraklion(t).With(worktest.Files{
		annFile:                     `{"catalog": [{"item": "nail", "price": 0.012, "stock": 5005}]}`,
		"heraklion/agents/Bea.JSON": `{"catalog": [{"item": "nail", "price": 0.014}]}`,
	})
	// 5,005 × 0.012 is 60.06, and 4,996 × 0.014 is 69.944.
	w.Set(xenosFile, `{"budget": 130, "goals": [{"item": "nail", "quantity": 10001}]}`)
	expect(t, open(t, w).run(), "success finished 130.00")
}
