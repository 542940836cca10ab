package exchange

import (
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

func TestALargeMissionLosesItsOldestOffersFirst(t *testing.T) {
	items := []agora.Item{{Item: strings.Repeat("fig", 1000)}}
	mission := &agora.Mission{Offers: make([]agora.Offer, 400), Receipts: make([]agora.Receipt, 100)}
	for i := range mission.Offers {
		mission.Offers[i] = agora.Offer{Items: items, Round: i}
		mission.Receipts[i/4].Items = items
	}
	answer := agora.Message{Mission: mission}
	fitMission(&answer)
	if weigh(answer) > maxGathered || len(mission.Receipts) != 100 || mission.MoreOffers != 300 || mission.Offers[0].Round != 300 {
		t.Errorf("%d bytes are left, with %d offers and %d receipts", weigh(answer), len(mission.Offers), len(mission.Receipts))
	}
}
