package prose

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// longestSpan keeps a sum of spans from overflowing.
	longestSpan = 250 * 365 * day
)

var spanUnits = func() map[string]time.Duration {
	units := map[string]time.Duration{}
	for unit, words := range map[time.Duration]string{
		time.Second: "s sec secs second seconds", time.Minute: "m min mins minute minutes",
		time.Hour: "h hr hrs hour hours", day: "d day days", 7 * day: "w wk wks week weeks",
	} {
		for _, word := range strings.Fields(words) {
			units[word] = unit
		}
	}
	return units
}()

var (
	// Three decimals may be thousands.
	decimalSpan = regexp.MustCompile(`^\d+[.,]\d\d?$`)
	// Tokens leaves the rest of "1h30m" in one word.
	compactSpan = regexp.MustCompile(`^\d+(?:[hm]\d+[ms]){1,2}$|^\d+h\d+m\d+s$`)
)

// readSpan reads terms with ever smaller units: "two days", "1.5 hours", "1 day and 6 hours", "1h30m".
func (r *timeReader) readSpan(i int) int {
	if compact := r.word(i) + r.word(i+1); r.glued(i+1) && compactSpan.MatchString(compact) {
		span, err := time.ParseDuration(compact)
		if err != nil {
			return i
		}
		set(r, &r.span, span)
		return i + 2
	}
	total, larger, end := time.Duration(0), longestSpan, i
	for at := i; ; at = r.skip(end, "and") {
		count, unitAt := r.spanCountAt(at)
		unit := spanUnits[r.word(unitAt)]
		if count <= 0 || unit == 0 || unit >= larger || count*float64(unit) > float64(longestSpan-total) ||
			r.isGoods(unitAt) {
			break
		}
		total += time.Duration(count * float64(unit)).Round(time.Millisecond)
		larger, end = unit, unitAt+1
	}
	if end > i {
		set(r, &r.span, total)
	}
	return end
}

// spanCountAt returns how many units a term has, or 0, and where its unit stands.
func (r *timeReader) spanCountAt(i int) (count float64, unitAt int) {
	n, isNumber := r.numberAt(i)
	switch word := r.word(i); {
	case word == "half" && isArticle(r.word(i+1)) && !n.whole:
		return 0.5, i + 2
	case isArticle(word) && r.word(i+1) != "second": // as in "a second offer"
		return 1, i + 1
	case decimalSpan.MatchString(word) && !strings.HasSuffix(r.at(i).Gap, "-"):
		count, _ = strconv.ParseFloat(strings.ReplaceAll(word, ",", "."), 64)
		return count, i + 1
	case isNumber && n.whole && !r.isMoney(n):
		return float64(n.value), n.last + 1
	}
	return 0, i
}
