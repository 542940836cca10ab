package agora

import (
	"testing"
	"time"
)

func TestDeadlines(t *testing.T) {
	athens := time.FixedZone("", 3*3600)
	for text, want := range map[string]string{
		"25.05.2024":           "2024-05-25T23:59:59+03:00",
		"2024-05-25":           "2024-05-25T23:59:59+03:00",
		"25.5.2024 18:00":      "2024-05-25T18:00:00+03:00",
		"2024-05-25T18:00:00Z": "2024-05-25T21:00:00+03:00",
		"25 May 2024":          "2024-05-25T23:59:59+03:00",
		"May 25, 2024":         "2024-05-25T23:59:59+03:00",
		"05/06/2024":           "", "2024-02-30": "", "9999-01-01": "", "soon": "",
	} {
		at, err := ParseDeadline(text, athens)
		if (err != nil) != (want == "") || err == nil && at.Format(time.RFC3339) != want {
			t.Errorf("%q = %s, %v; want %q", text, at, err, want)
		}
	}
}

func TestTimeInIsFalseForWhatIsNotReadWhole(t *testing.T) {
	monday := time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"red bull on Wednesday": "05-22 00:00", "3 cans of red bull": "", "2 days before Friday": "",
	} {
		at, ok := TimeIn(text, monday)
		if ok != (want != "") || ok && at.Format("01-02 15:04") != want {
			t.Errorf("%q = %s, %v; want %q", text, at, ok, want)
		}
	}
}
