package timing

import "time"

// StartOfDay returns the first moment of a date in a zone, also where a change of the clocks skips or
// repeats midnight. As with [time.Date], the month and the day may be out of their ranges.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	year, month, day = time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, zone)
	changed, changes := midnight.ZoneBounds()
	if midnight.Day() != day && !changes.IsZero() {
		return changes
	}
	if before := changed.Add(-time.Nanosecond); midnight.Sub(changed) < 24*time.Hour && before.Day() == day {
		_, offset := before.Zone()
		return time.Date(year, month, day, 0, 0, 0, 0, time.FixedZone("", offset)).In(zone)
	}
	return midnight
}
