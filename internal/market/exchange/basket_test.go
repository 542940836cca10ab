package exchange_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestABasketHasALimitOnItsItems(t *testing.T) {
	var wares, items []string
	for i := range 200 {
		wares = append(wares, fmt.Sprintf(`{"item": "part x%d", "price": 1}`, i))
		items = append(items, fmt.Sprintf(`{"item": "part x%d", "quantity": COUNT}`, i))
	}
	f := open(t, []txtar.File{
		{Name: "agents/Ann.JSON", Data: []byte(`{"catalog": [` + strings.Join(wares, ",") + `]}`)},
		{Name: "agents/Bo.JSON", Data: []byte(`{"budget": 5000, "goals": [{"item": "part x1", "quantity": 99}]}`)},
	})
	query := `> Bo plans QUERY "targetAgent": "Ann", "items": [` + strings.Join(items, ",") + "]\n"
	for _, count := range []string{"1", "2", "3"} {
		f.play(strings.ReplaceAll(query, "COUNT", count))
	}
	for _, c := range [][2]string{{`"o1", "o2", "o3"`, "(too_large) offerIds: the offers have 600 items"}, {`"o1", "o2"`, "RECEIPT r2"}} {
		if got := f.play(`> Bo plans BUY "offerIds": [` + c[0] + "]\n"); !strings.Contains(got, c[1]) {
			t.Errorf("%.300s", got)
		}
	}
}
