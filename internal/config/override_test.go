package config

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestAnOverrideIsJSONOrElseText(t *testing.T) {
	for setting, want := range map[string]any{
		"a.b=20.50":        json.Number("20.50"),
		" a.b = false":     false,
		"a.b=null":         nil,
		`a.b="20"`:         "20",
		"a.b=20$":          "20$",
		"a.b=7,50":         "7,50",
		"a.b=2025-03-03":   "2025-03-03",
		"a.b=$total >= 10": "$total >= 10",
		`a.b=["x", 1]`:     []any{"x", json.Number("1")},
	} {
		got, err := ParseOverride(setting)
		if err != nil || !reflect.DeepEqual(got, Override{"a.b", want}) {
			t.Errorf("%s is %#v, %v", setting, got, err)
		}
	}
	for _, setting := range []string{"a.b", "=3", "a.b=", `a.b={"x": 1`, `a.b=[x]`} {
		if got, err := ParseOverride(setting); err == nil {
			t.Errorf("%s is taken as %#v", setting, got)
		}
	}
}

func FuzzParseOverride(f *testing.F) {
	f.Add(`buyers.goals=[{"item": "fig"}]`)
	f.Add("buyers.budget=20$")
	f.Fuzz(func(t *testing.T, setting string) {
		o, err := ParseOverride(setting)
		if err != nil {
			return
		}
		if _, err := json.Marshal(o.Value); err != nil || o.Path == "" {
			t.Errorf("%q gives %#v, which no file can hold: %v", setting, o, err)
		}
	})
}
