package prose

import (
	"testing"
	"time"
)

var monday = time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)

const unclear = "unclear"

var timeCases = map[string]string{
	"":                   "",
	"a restock":          "",
	"3 cans of red bull": "",
	"3 red bull":         "",
	"7 up":               "",
	"a day pass":         "",
	"a price under 5$":   "",
	"a second offer":     "",

	"2 days":             "05-22 09:00",
	"two days":           "05-22 09:00",
	"for 90 min":         "05-20 10:30",
	"1.5 hours":          "05-20 10:30",
	"0,5 h":              "05-20 09:30",
	"half an hour":       "05-20 09:30",
	"an hour":            "05-20 10:00",
	"a week":             "05-27 09:00",
	"1h30m":              "05-20 10:30",
	"twenty-four hours":  "05-21 09:00",
	"1 day and 6 hours":  "05-21 15:00",
	"2 hours 30 minutes": "05-20 11:30",
	"1,000 minutes":      "05-21 01:40",
	"after 2 days":       "05-22 09:00",

	"tomorrow":                         "05-21 00:00",
	"the day after tomorrow":           "05-22 00:00",
	"3 cans of red bull on Wednesday":  "05-22 00:00",
	"Fri":                              "05-24 00:00",
	"Monday":                           "05-20 00:00",
	"Wednesday at 15:30":               "05-22 15:30",
	"tomorrow 3pm":                     "05-21 15:00",
	"noon":                             "05-20 12:00",
	"8:00":                             "05-21 08:00",
	"until 23.05.2024":                 "05-23 00:00",
	"Wednesday 2024-05-22":             "05-22 00:00",
	"Wednesday 2024-05-22 14:00":       "05-22 14:00",
	"2024-05-21T10:30:00+02:00 please": "05-21 08:30",
	"May 22nd":                         "05-22 00:00",
	"22 May 2024":                      "05-22 00:00",
	"the 1st of June":                  "06-01 00:00",

	"2024-05-22 00:00 UTC":                 "05-22 00:00",
	"22/05/2024":                           "05-22 00:00",
	"Wednesday morning":                    "05-22 00:00",
	"today at 15:00":                       "05-20 15:00",
	"2 days, for the restock on Wednesday": "05-22 09:00", "sold out today; back on Friday": "05-24 00:00",

	"end of Wednesday": unclear, "PT2H": unclear, "2 days, until Friday": unclear, "today at 15:00 or Friday": unclear,
	"an hour and a half":    unclear,
	"two and a half days":   unclear,
	"a few days":            unclear,
	"2-3 days":              unclear,
	"2 or 3 days":           unclear,
	"1.000 minutes":         unclear,
	"-2 days":               unclear,
	"90":                    unclear,
	"2 Tage":                unclear,
	"a month":               unclear,
	"a fortnight":           unclear,
	"next week":             unclear,
	"next Wednesday":        unclear,
	"the day before Friday": unclear,
	"2 days after Friday":   unclear,
	"Wednesday evening":     unclear,
	"tomorrow at 3":         unclear,
	"Tuesday or Friday":     unclear,
	"Thursday 2024-05-22":   unclear,
	"05/06/2024":            unclear,
	"2024-02-30":            unclear,
	"30 February":           unclear,
	"June":                  unclear,
	"15:00 EST":             unclear, "25:00": unclear, "2024-13-01T10:00": unclear, "99999999999 weeks": unclear,
}

func TestATimeIsReadWholeOrRefused(t *testing.T) {
	for text, want := range timeCases {
		at, err := ReadTime(text, monday, []string{"red bull", "7 up", "day pass"})
		got := at.Format("01-02 15:04")
		if err != nil {
			got = unclear
		} else if at.IsZero() {
			got = ""
		}
		if got != want {
			t.Errorf("%q = %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestAClockTimeHoldsOnTheDayOfAClockChange(t *testing.T) {
	athens, err := time.LoadLocation("Europe/Athens")
	if err != nil {
		t.Skip("this machine has no time zone data")
	}
	at, err := ReadTime("tomorrow at 15:00", time.Date(2024, 3, 30, 9, 0, 0, 0, athens), nil)
	if got := at.Format(time.RFC3339); err != nil || got != "2024-03-31T15:00:00+03:00" {
		t.Errorf("got %s, %v", got, err)
	}
}

// FuzzReadTime checks that FindTime misses nothing that ReadTime reads, and that neither panics.
func FuzzReadTime(f *testing.F) {
	for text := range timeCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		at, err := ReadTime(text, monday, nil)
		if found := FindTime(text, nil); err == nil && !at.IsZero() && found == "" {
			t.Errorf("%q is read as %s, but no time is found in it", text, at)
		}
	})
}
