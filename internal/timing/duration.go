package timing

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/agora/agora/internal/wording"
)

const (
	day      = 24 * time.Hour
	maxYears = 100
	// MaxDuration is the longest that Parse reads. A year has 365¼ days.
	MaxDuration = maxYears * (365*day + day/4)

	// Expected describes what Parse reads.
	Expected = `a duration such as "5s", "90m", "2d" or a number of seconds`

	durationTerm = `(\d+(?:\.\d+)?) ?(ms|s|m|h|d) ?`
)

// ErrNegative is Parse's refusal of a duration below zero.
var ErrNegative = errors.New("a duration cannot be negative")

var (
	writtenSeconds  = regexp.MustCompile(`^\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$`)
	writtenDuration = regexp.MustCompile(`^(?:` + durationTerm + `)+$`)
	durationTerms   = regexp.MustCompile(durationTerm)
	durationUnits   = map[string]time.Duration{
		"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": day,
	}
)

// Parse reads a number of seconds, or text such as "5s" and "1d12h". time.ParseDuration has no days.
func Parse(written string) (time.Duration, error) {
	const longest = 60
	unsigned, negative := strings.CutPrefix(written, "-")
	switch nanoseconds, ok := count(unsigned); {
	case !ok:
		return 0, fmt.Errorf("%q is not %s", wording.Shorten(written, longest), Expected)
	case negative:
		return 0, ErrNegative
	case nanoseconds > float64(MaxDuration):
		return 0, fmt.Errorf("%q is too long: the limit is %d years", wording.Shorten(written, longest), maxYears)
	default:
		return time.Duration(math.Round(nanoseconds)), nil
	}
}

// count works in floats, which cannot overflow.
func count(written string) (nanoseconds float64, ok bool) {
	if writtenSeconds.MatchString(written) {
		seconds, _ := strconv.ParseFloat(written, 64)
		return seconds * float64(time.Second), true
	}
	if !writtenDuration.MatchString(written) {
		return 0, false
	}
	for _, term := range durationTerms.FindAllStringSubmatch(written, -1) {
		number, _ := strconv.ParseFloat(term[1], 64)
		nanoseconds += number * float64(durationUnits[term[2]])
	}
	return nanoseconds, true
}

// Format writes a duration as Parse reads it, to the millisecond.
func Format(d time.Duration) string {
	var text strings.Builder
	for _, name := range []string{"d", "h", "m", "s", "ms"} {
		if unit := durationUnits[name]; d >= unit {
			text.WriteString(strconv.FormatInt(int64(d/unit), 10) + name)
			d %= unit
		}
	}
	if text.Len() == 0 {
		return "0d"
	}
	return text.String()
}
