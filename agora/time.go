package agora

import (
	"strings"
	"time"

	"github.com/agora/agora/internal/prose"
)

var (
	dayLayouts = []string{
		"2006-1-2", "2.1.2006", "2006/1/2", "2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006",
	}
	timeOfDay   = []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04"}
	zoneLayouts = []string{"", "Z07:00", "Z0700"}
)

// ParseTime reads RFC 3339, "2024-05-25" or "25.05.2024", the last two with an
// optional time of day. A day alone means its start in zone.
func ParseTime(text string, zone *time.Location) (time.Time, error) {
	at, _, err := parseTime(text, zone)
	return at, err
}

// ParseDeadline is like ParseTime, but a day alone means its last second.
func ParseDeadline(text string, zone *time.Location) (time.Time, error) {
	at, wholeDay, err := parseTime(text, zone)
	if wholeDay {
		at = at.AddDate(0, 0, 1).Add(-time.Second)
	}
	return at, err
}

func parseTime(text string, zone *time.Location) (at time.Time, wholeDay bool, err error) {
	tidy := strings.ToUpper(strings.TrimSpace(text))
	for _, day := range dayLayouts {
		if at, err := time.ParseInLocation(day, tidy, zone); err == nil {
			return at, true, CheckYear(at)
		}
		for _, clock := range timeOfDay {
			for _, offset := range zoneLayouts {
				if at, err := time.ParseInLocation(day+clock+offset, tidy, zone); err == nil {
					return at.In(zone), false, CheckYear(at)
				}
			}
		}
	}
	return time.Time{}, false, invalid("%q is not a time such as 2024-05-25, 25.05.2024 or 2024-05-25T18:00:00Z",
		excerpt(text))
}

// CheckYear refuses a time outside the years 1900 to 2999. That leaves room to add
// any allowed duration and still write RFC 3339.
func CheckYear(at time.Time) error {
	if at.Year() < 1900 || at.Year() > 2999 {
		return invalid("the year %d is not between 1900 and 2999", at.Year())
	}
	return nil
}

// TimeIn returns the one time that prose names: a date, a span such as "2 days", "tomorrow",
// or the start of a weekday, which may be today's. It is false for a text that cannot be read whole.
func TimeIn(text string, now time.Time) (time.Time, bool) {
	at, err := prose.ReadTime(text, now, nil)
	return at, err == nil && !at.IsZero()
}

// deadlineText leaves out the hour at the end of a day, which is what the day alone means.
func deadlineText(at time.Time) string {
	if at.Format(time.TimeOnly) == "23:59:59" {
		return at.Format("Monday 2006-01-02")
	}
	return at.Format("Monday 2006-01-02 15:04")
}
