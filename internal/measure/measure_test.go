package measure

import (
	"fmt"
	"strings"
	"testing"
)

func TestMeasuresAreReadAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]string{
		"500 g": "500 g", "500g": "500 g", " 2.50 KG ": "2.5 kg", "0,5 l": "0.5 l", ".75 L": "0.75 l", "0,330 l": "0.33 l",
		"1\u00a0lb": "1 lb", "12 oz.": "12 oz", "3 Inches": "3 in", `3"`: "3 in", "５００ｇ": "500 g", "2.268 kg": "2.268 kg",
		"330 mL": "330 ml", "1500,250 g": "1500.25 g", "0.45359237 kilograms": "0.45359237 kg",
	} {
		if m, err := Parse(written); err != nil || m.String() != want {
			t.Errorf("%q: got %q, %v; want %q", written, m, err, want)
		}
	}
}

func TestWhatCannotBeReadWholeIsRefusedWithItsCause(t *testing.T) {
	for written, cause := range map[string]string{
		"1,500 g": "write 1500 for thousands, or 1.5 for decimals", "1.500 kg": "ambiguous", "1,125 kg": "ambiguous",
		"12 fl. oz.": "US and the imperial", "2 gallons": "US and the imperial", "1 ton": "write it in kg",
		"6 x 330 ml": "content of one unit", "330 ml x 6": "content of one unit", "1/2 lb": "more than one number",
		"1 lb 4 oz": "more than one number", "1½ lb": "more than one number", "500": "no unit", "5 sheets": "unknown unit",
		"2 m²": "unknown unit", "1 500 g": "separators", "1,000,000 g": "separators", "0 g": "more than 0",
		"-5 g": "is not a mass", "large": "is not a mass", "": "is not a mass", "1234567890 g": "too many digits",
		"1e3 g": "more than one number",
	} {
		if _, err := Parse(written); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", written, err, cause)
		}
	}
}

func TestUnitsConvertExactlyAndNeverAcrossDimensions(t *testing.T) {
	for _, same := range [][2]string{
		{"1 lb", "453.59237 g"}, {"16 oz", "1 lb"}, {"1 in", "2.54 cm"}, {"1 yd", "3 ft"}, {"12 in", "1 ft"},
		{"75 cl", "0.75 l"}, {"1 t", "1000 kg"}, {"1 g", "1000 mg"}, {"1 km", "1000000 mm"}, {"5 dl", "500 ml"},
	} {
		if a, b := Of(same[0]), Of(same[1]); a.IsZero() || !a.Equal(b) || a.Key() != b.Key() {
			t.Errorf("%s is not %s", same[0], same[1])
		}
	}
	for _, other := range [][2]string{{"1 l", "1 kg"}, {"1 ml", "1 mm"}, {"1 lb", "454 g"}, {"1 g", ""}} {
		if a, b := Of(other[0]), Of(other[1]); a.Equal(b) || a.Key() == b.Key() {
			t.Errorf("%s is %s", other[0], other[1])
		}
	}
	if _, ok := Of("1 kg").Packs(Of("1 l")); ok {
		t.Error("litres make up a kilogram")
	}
}

func TestPacksAndMultiples(t *testing.T) {
	for size, want := range map[string]int64{"500 g": 5, "1 kg": 3, "1 lb": 6, "25 kg": 1, "0.1 kg": 25} {
		if packs, ok := Of("2.5 kg").Packs(Of(size)); !ok || packs != want {
			t.Errorf("2.5 kg are %d packs of %s, want %d", packs, size, want)
		}
	}
	if got := fmt.Sprint(Multiples([]Measure{Of("2.5 kg"), Of("750 g"), Of("1 kg")})); got != "[10 3 4]" {
		t.Errorf("got %s", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"500 g", "0,5 l", "1.125 kg", "1,500 g", "6 x 330 ml", `3"`, "0.000000000001 oz", "1. lb",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if err != nil {
			return
		}
		again, err := Parse(m.String())
		if err != nil || !m.Base().IsPositive() || !again.Equal(m) || again.String() != m.String() {
			t.Errorf("%q is read as %q, and that as %q, %v", text, m, again, err)
		}
	})
}
