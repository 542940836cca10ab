package config

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestOverridesReachEveryKindOfFile(t *testing.T) {
	files, err := Examples().Vary("heraklion", []Override{
		{"offerOrder", "arrival"}, {"agora.clock", nil}, {
			"states.states.0", map[string]any{"name": "entering", "on_enter": "evaluate", "prompt": "Hurry."},
		}, {"models.local.temperature", json.Number("0.5")},
		{"buyers.limits.steps", json.Number("7")}, {"agents.xenos.goals.0", nil},
		{"sellers.catalog.*.stock", json.Number("5")},
	})
	dir := t.TempDir()
	if err != nil || files.WriteTo(dir) != nil {
		t.Fatal(err)
	}
	w, err := Load(dir, "")
	if err != nil || len(w.Problems()) > 0 {
		t.Fatal(err, w.Problems())
	}
	a := w.Agoras[0]
	joker, xenos := a.Agents[1], a.Agents[4]
	got := []any{
		a.Rules.ArrivalOrder, a.Rules.Simulated(), *w.Models["local"].Temperature, xenos.Mandate.Limits.Steps,
		xenos.Mandate.Goals[0].Item, *joker.Shop.Catalog[1].Stock,
		a.Flow.Spec().States[0].Prompt.Text,
	}
	if want := []any{true, false, 0.5, 7, "red bull", int64(5), "Hurry."}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnOverrideOfEveryModelPassesOverTheSchemaKey(t *testing.T) {
	varied, err := Examples().Vary("heraklion", []Override{{"models.*.retries", 7}})
	must(t, err)
	dir := t.TempDir()
	must(t, varied.WriteTo(dir))
	expectEqual(t, *load(t, dir).Models["local"].Retries, 7)
}
