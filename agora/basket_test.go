package agora

import (
	"fmt"
	"strings"
	"testing"
)

func TestABasketHasALimit(t *testing.T) {
	var ids []string
	for count := 1; count <= MaxOffers+1; count++ {
		ids = append(ids, fmt.Sprintf(`"o%d"`, count))
		buy := `{"action": "BUY", "offerIds": [` + strings.Join(ids, ",") + `]}`
		m, err := DefaultRules("fair").DecodeMessage([]byte(buy), BuyerActions())
		if count <= MaxOffers && (err != nil || len(m.OfferIDs) != count) ||
			count > MaxOffers && CodeOf(err) != CodeTooLarge {
			t.Errorf("%d offers: %v, %v", count, m.OfferIDs, err)
		}
	}
}
