package exchange

import (
	"testing"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestTheFingerprintChangesWithEverySettingAndNotWithTheFolder(t *testing.T) {
	const rules, moe, xenos = "heraklion/agora.JSON", "heraklion/agents/Moe.JSON", "heraklion/agents/Xenos.JSON"
	of := func(file, change string) int64 {
		workspace, err := config.Load(worktest.Heraklion(t).Set(file, change).Dir, "")
		if err != nil {
			t.Fatal(err)
		}
		a, _ := workspace.Agora("heraklion")
		if len(a.Problems) > 0 {
			t.Fatalf("%s: %v", change, a.Problems)
		}
		return fingerprint(a)
	}
	seen := map[int64]string{}
	for _, c := range [][2]string{
		{rules, `{}`}, {rules, `{"title": "Other"}`}, {rules, `{"currency": "CAD"}`}, {rules, `{"timezone": "Asia/Tokyo"}`},
		{rules, `{"approvalTimeout": "3h"}`}, {rules, `{"replyTimeout": "7s"}`}, {rules, `{"offerOrder": "arrival"}`},
		{rules, `{"searchResults": 7}`}, {rules, `{"negotiationRounds": 7}`}, {rules, `{"prompt": "Be brief."}`},
		{rules, `{"state": {"a": 1, "b": [2], "c": {"d": null}}}`}, {rules, `{"state": {"a": "1", "b": [2], "c": {"d": null}}}`},
		{rules, `{"settlement": "escrow"}`}, {rules, `{"settlement": "escrow", "deliveryGrace": "2d"}`},
		{moe, `{"catalog": [{"item": "raki", "price": 3}]}`}, {moe, `{"catalog": [{"item": "raki", "price": 4}]}`},
		{moe, `{"catalog": [{"item": "raki", "price": 4, "floor": 2}]}`},
		{moe, `{"catalog": [{"item": "raki", "price": "$quantity * 2"}]}`},
		{moe, `{"catalog": [{"item": "raki", "price": "$quantity * 3"}]}`},
		{xenos, `{"budget": 21}`}, {xenos, `{"approval": "$total > 9"}`}, {moe, `{"state": {"mood": "calm"}}`},
	} {
		got := of(c[0], c[1])
		if other, taken := seen[got]; taken {
			t.Errorf("%s has the fingerprint of %s", c[1], other)
		}
		seen[got] = c[1]
		if of(c[0], c[1]) != got {
			t.Errorf("%s has another fingerprint in another folder", c[1])
		}
	}
}
