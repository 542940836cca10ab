package accounting

import (
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/timing"
)

// ParsePeriod reads the two ends of a period, of which either may be empty. A day or a month in the zone
// is included whole. A time in to is the first moment that is left out, so that periods can join without a gap.
func ParsePeriod(from, to string, zone *time.Location) (period ledger.Period, err error) {
	period.Start, _, err = parseSpan("from", from, zone)
	if err != nil {
		return period, err
	}
	_, period.End, err = parseSpan("to", to, zone)
	if err != nil {
		return period, err
	}
	if from != "" && to != "" && !period.Start.Before(period.End) {
		return period, agora.Errorf(agora.CodeInvalid, "from: %.40q is not before the end that to gives, %.40q", from, to)
	}
	return period, nil
}

// parseSpan returns the start and the end of a month or a day. For a time, they are the same.
func parseSpan(field, text string, zone *time.Location) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	span := func(first time.Time, months time.Month, days int) (start, end time.Time, _ error) {
		year, month, day := first.Date()
		return timing.StartOfDay(year, month, day, zone), timing.StartOfDay(year, month+months, day+days, zone), nil
	}
	month, err := time.Parse("2006-1", strings.TrimSpace(text))
	if err == nil && agora.CheckYear(month) == nil {
		return span(month, 1, 0)
	}
	at, err := agora.ParseTime(text, zone)
	switch {
	case err != nil:
		return start, end, agora.Errorf(agora.CodeInvalid,
			`%s: %v, or a month such as 2024-05; in a URL, write "+" as %%2B`, field, err)
	case strings.Contains(text, ":"):
		return at, at, nil
	}
	day, _ := agora.ParseTime(text, time.UTC) // the zone may have no midnight on that day
	return span(day, 0, 1)
}
