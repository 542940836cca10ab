package prose

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// timeParts are what a text says of a time. Each may be said once, or again alike.
type timeParts struct {
	// day is the start of a day, and instant a time with its offset.
	day, instant time.Time
	weekday      *time.Weekday
	clock, span  *time.Duration
	// today gives way to another day, as in "sold out today, back on Friday".
	today bool
}

// ReadTime returns the one time that a text names, or the zero time if it names none.
// Numbers that count the goods, or are part of their names, are passed over. Any other
// number or word of time that the grammar does not read is an error.
func ReadTime(text string, now time.Time, goods []string) (time.Time, error) {
	r := newTimeReader(text, now, goods)
	for i := 0; i < len(r.tokenList); {
		next, err := r.read(i)
		if err != nil {
			return time.Time{}, err
		}
		i = next
	}
	return r.combine()
}

// FindTime returns the first words of a text that speak of a time, or "". It finds more than ReadTime reads.
func FindTime(text string, goods []string) string {
	r := newTimeReader(text, time.Time{}, goods)
	if r.stamp != "" {
		return r.stamp
	}
	for i, token := range r.tokenList {
		if r.isGoods(i) {
			continue
		}
		for _, part := range r.readers() {
			if next := part(i); next > i {
				return text[token.Start:r.at(next-1).End]
			}
		}
		if r.isLooseTime(i) || r.isDueDate(i) {
			return text[token.Start:token.End]
		}
	}
	return ""
}

type timeReader struct {
	tokenList
	timeParts
	text, stamp string
	now         time.Time
	goods       names
	// conflict says that a part was said twice, and differently.
	conflict bool
}

var timestamp = regexp.MustCompile(`(?i)\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?`)

func newTimeReader(text string, now time.Time, goods []string) *timeReader {
	r := &timeReader{text: text, now: now, goods: tokenize(goods), stamp: timestamp.FindString(text)}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, strings.ToUpper(r.stamp), now.Location()); err == nil {
			r.instant = at.In(now.Location())
			text = strings.Replace(text, r.stamp, strings.Repeat(" ", len(r.stamp)), 1)
			break
		}
	}
	r.tokenList = Tokens(text)
	return r
}

// readers each read one part of a time at a token, and return the position after it.
func (r *timeReader) readers() []func(int) int {
	return []func(int) int{r.readDate, r.readNamedDay, r.readClock, r.readSpan}
}

func (r *timeReader) read(i int) (next int, err error) {
	if r.isGoods(i) {
		return i + 1, nil
	}
	for _, part := range r.readers() {
		if next := part(i); next > i {
			return next, nil
		}
	}
	n, isNumber := r.numberAt(i)
	switch after := r.word(n.last + 1); {
	case r.word(i) == "utc" && r.now.Location() == time.UTC:
		return i + 1, nil
	case isNumber && (r.isMoney(n) || r.isOrdinal(n) && r.goods.have(r.word(i+2))):
		return n.last + 1, nil
	case isNumber && (IsContainer(after) || after == "x" || adjectives[after] ||
		r.goods.have(after) && (!isUnit(after) || r.isGoods(n.last+1))):
		return n.last + 1, nil
	case isNumber || r.isLooseTime(i) || qualifiers[r.word(i)] && r.timeFollows(r.skip(i+1, "of")):
		return 0, fmt.Errorf("%s cannot be read as part of a time", r.quote(r.text, number{first: i, last: max(n.last, i)}))
	}
	return i + 1, nil
}

// isGoods reports whether a token and a neighbour stand together in a name, as in "7 up" and "day pass".
func (r *timeReader) isGoods(i int) bool {
	return r.goods.havePair(r.word(i-1), r.word(i)) || r.goods.havePair(r.word(i), r.word(i+1))
}

var (
	// looseTimes speak of a time that the grammar does not read.
	looseTimes = Set(`afternoon ago christmas day days easter eod evening fortnight hour hours midnight minute minutes mon
		night overnight sat sun tonight week weekend weeks yesterday cest cet edt est gmt pdt pst utc`)
	longSpans = Set("month months year years")
	// qualifiers move the time that follows them: the day "before Friday" is not Friday.
	qualifiers = Set("after before end following last next")
	dueWords   = Set("avant before bis by hasta till until")
	dateLike   = regexp.MustCompile(`^\d{1,4}([./-])\d\d?([./-])\d{1,4}$|^\d\d?/\d\d?$|^pt?\d+[dhm]`)
)

func (r *timeReader) isLooseTime(i int) bool {
	word := r.word(i)
	month := months[word] != 0 && word != "may" && len(word) > 3
	return (looseTimes[word] || longSpans[word] || month) && !r.goods.have(word) || dateLike.MatchString(word)
}

// isDueDate finds a day that no reader takes: "by the 25th", "bis 25. Mai", "5月25日".
func (r *timeReader) isDueDate(i int) bool {
	before := r.word(i - 1)
	if before == "the" {
		before = r.word(i - 2)
	}
	return r.at(i).Digits && (dueWords[before] || strings.IndexAny(r.word(i+1), "月日") == 0)
}

func (r *timeReader) timeFollows(i int) bool {
	// A span counts from now either way: "after 2 days", "the next 2 days".
	probe := timeReader{tokenList: r.tokenList, now: r.now}
	return probe.readDate(i) > i || probe.readNamedDay(i) > i || probe.readClock(i) > i
}

var errTwoTimes = errors.New("it names more than one time")

func (r *timeReader) combine() (time.Time, error) {
	day := r.day
	if !r.instant.IsZero() {
		day = r.instant
	}
	if r.today && day.IsZero() && r.weekday == nil && r.span == nil {
		day = r.daysAhead(0)
	}
	switch {
	case r.conflict, r.today && r.clock != nil && !day.Equal(r.daysAhead(0)),
		r.span != nil && (!day.IsZero() || r.clock != nil),
		r.span != nil && r.weekday != nil && r.now.Add(*r.span).Weekday() != *r.weekday,
		!r.instant.IsZero() && (!r.day.IsZero() || r.clock != nil),
		r.weekday != nil && !day.IsZero() && day.Weekday() != *r.weekday:
		return time.Time{}, errTwoTimes
	case r.span != nil:
		return r.now.Add(*r.span), nil
	case day.IsZero() && r.weekday != nil:
		day = r.daysAhead((int(*r.weekday-r.now.Weekday()) + 7) % 7)
	case day.IsZero() && r.clock != nil:
		day = r.daysAhead(0)
		if !atClock(day, *r.clock).After(r.now) {
			day = r.daysAhead(1)
		}
	}
	if r.clock != nil {
		return atClock(day, *r.clock), nil
	}
	return day, nil
}

// atClock goes by the wall clock, also on a day on which that is put forward or back.
func atClock(day time.Time, clock time.Duration) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, int(clock.Seconds()), 0, day.Location())
}
