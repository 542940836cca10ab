package prose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (r *timeReader) setDay(day time.Time) {
	r.conflict = r.conflict || !r.day.IsZero() && !r.day.Equal(day)
	r.day = day
}

func set[T comparable](r *timeReader, part **T, value T) {
	r.conflict = r.conflict || *part != nil && **part != value
	*part = &value
}

func (r *timeReader) daysAhead(days int) time.Time {
	return time.Date(r.now.Year(), r.now.Month(), r.now.Day()+days, 0, 0, 0, 0, r.now.Location())
}

var months = func() map[string]time.Month {
	byName := map[string]time.Month{"sept": time.September}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		byName[name], byName[name[:3]] = month, month
	}
	return byName
}()

// readDate reads "2024-05-22", "22.05.2024", "2024/05/22", "22nd of May 2024" and "May 22".
func (r *timeReader) readDate(i int) int {
	for _, layout := range []string{"2006-1-2", "2.1.2006", "2006/1/2"} {
		if day, err := time.ParseInLocation(layout, r.word(i), r.now.Location()); err == nil {
			r.setDay(day)
			return i + 1
		}
	}
	// With slashes, the day and the month can be told apart only if one of them is above 12.
	dayFirst, errDayFirst := time.ParseInLocation("2/1/2006", r.word(i), r.now.Location())
	monthFirst, errMonthFirst := time.ParseInLocation("1/2/2006", r.word(i), r.now.Location())
	if (errDayFirst == nil) != (errMonthFirst == nil) {
		r.setDay(cmp.Or(dayFirst, monthFirst))
		return i + 1
	}
	month, dayAt := months[r.word(i)], i
	if month != 0 {
		dayAt++
	}
	dayOfMonth, err := strconv.Atoi(r.word(dayAt))
	if err != nil {
		return i
	}
	next := r.skip(dayAt+1, "st", "nd", "rd", "th")
	if month == 0 {
		next = r.skip(next, "of")
		month = months[r.word(next)]
		next++
	}
	year, err := strconv.Atoi(r.word(next))
	hasYear := err == nil && len(r.word(next)) == 4
	if hasYear {
		next++
	} else {
		year = r.now.Year()
	}
	day := time.Date(year, month, dayOfMonth, 0, 0, 0, 0, r.now.Location())
	if !hasYear && day.Before(r.daysAhead(0)) {
		day = day.AddDate(1, 0, 0)
	}
	if month == 0 || day.Day() != dayOfMonth {
		return i
	}
	r.setDay(day)
	return next
}

func (l tokenList) skip(i int, words ...string) int {
	if slices.Contains(words, l.word(i)) {
		return i + 1
	}
	return i
}

// weekdays leaves out "mon", "sat" and "sun", which are other words too.
var weekdays = map[string]time.Weekday{
	"monday": time.Monday, "tuesday": time.Tuesday, "wednesday": time.Wednesday, "thursday": time.Thursday,
	"friday": time.Friday, "saturday": time.Saturday, "sunday": time.Sunday,
	"tue": time.Tuesday, "wed": time.Wednesday, "thu": time.Thursday, "fri": time.Friday,
}

func (r *timeReader) readNamedDay(i int) int {
	weekday, isWeekday := weekdays[r.word(i)]
	switch {
	case isWeekday:
		set(r, &r.weekday, weekday)
	case r.word(i) == "today":
		r.today = true
	case r.word(i) == "tomorrow":
		r.setDay(r.daysAhead(1))
	case r.word(i) == "day" && r.word(i+1) == "after" && r.word(i+2) == "tomorrow":
		r.setDay(r.daysAhead(2))
		return i + 3
	default:
		return i
	}
	return i + 1
}

// readClock reads "15:30", "15:30:00", "3pm", "3:30 pm" and "noon".
func (r *timeReader) readClock(i int) int {
	written, layouts, next := r.word(i), []string{"15:04", "15:04:05"}, i+1
	if half := r.word(next); half == "am" || half == "pm" {
		written, layouts, next = written+half, []string{"3pm", "3:04pm"}, next+1
	} else if written == "noon" {
		written = "12:00"
	}
	for _, layout := range layouts {
		if at, err := time.Parse(layout, written); err == nil {
			set(r, &r.clock, at.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)))
			return next
		}
	}
	return i
}
