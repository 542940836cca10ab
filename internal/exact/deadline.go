package exact

import (
	"fmt"
	"regexp"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

var byDate = regexp.MustCompile(`(?i)\b(?:by|no later than|deadline(?: is|:)?)\s+` +
	`(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?\.\d\d?\.\d{4}|\d\d? \pL+ \d{4}|\pL+ \d\d?, \d{4})` +
	`([T ]\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)?`)

// Deadline returns the time that a task gives as "by" or "no later than" a date with its
// year, or the zero time if the task speaks of no time. Any other word of time is an error.
func Deadline(task string, goals []agora.Goal, zone *time.Location) (deadline time.Time, err error) {
	if found := byDate.FindStringSubmatchIndex(task); found != nil {
		if at, err := agora.ParseDeadline(task[found[2]:found[1]], zone); err == nil {
			deadline, task = at, task[:found[0]]+task[found[1]:]
		}
	}
	if other := prose.FindTime(task, Names(goals)); other != "" {
		return time.Time{}, fmt.Errorf("%q there cannot be read as a deadline", shorten(other))
	}
	return deadline, nil
}
