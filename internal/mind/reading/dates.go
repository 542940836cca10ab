package reading

import (
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// due is a last time that the task names.
type due struct {
	at time.Time
	span
}

func (r *Reader) mayHaveDate() bool { return !r.text.isEnglish() || prose.FindTime(r.Task, nil) != "" }

// readDates reads the model's quotes with the grammar of times.
func (c *check) readDates(quotes []string) (dates []due) {
	for _, quoted := range quotes {
		words := wordsOf(quoted)
		if len(words) > 1 && dueWords[words[0].Text] {
			words = words[1:] // the task may have another word for "by"
		}
		places := c.text.find(words)
		i := slices.IndexFunc(places, c.allUnread)
		if len(places) == 0 && len(words) > 0 {
			c.drop("the date %s, which is not in the task", quote(quoted))
		}
		if i < 0 || c.text.has(places[i], hurryWords) || len(c.tagsIn(words)) > 0 {
			continue
		}
		if d, ok := c.readDate(places[i]); ok {
			dates = append(dates, d)
		}
	}
	return dates
}

// tagsAmong returns the tags that the model has taken for dates, such as "open on Sundays".
func (c *check) tagsAmong(dates []string) (tags []string) {
	for _, quoted := range dates {
		if words := wordsOf(quoted); len(words) > 0 && !dueWords[words[0].Text] {
			tags = append(tags, textsOf(c.tagsIn(words))...)
		}
	}
	return tags
}

func (c *check) readDate(s span) (due, bool) {
	if before := c.text.word(s.from - 1); c.isUnread(s.from-1) && (shifts[before] || dueWords[before]) {
		s.from--
	}
	written, now := c.text.written(s), c.Now.In(c.Rules.Zone)
	if c.text.isEnglish() && prose.FindTime(written, nil) == "" {
		return due{}, false
	}
	c.mark(s, date)
	at, err := prose.ReadTime(written, now, nil)
	if hour, minute, second := at.Clock(); !at.IsZero() && hour+minute+second == 0 {
		// A span that happens to end at midnight moves with the present, and a day does not.
		if again, _ := prose.ReadTime(written, now.Add(time.Second), nil); again.Equal(at) {
			at = at.AddDate(0, 0, 1).Add(-time.Second)
		}
	}
	switch {
	case err != nil || at.IsZero() || c.text.has(s, shifts) || agora.CheckYear(at) != nil:
		c.ask("Which day is meant by %s? Write it as in 2024-05-25.", c.text.quote(s))
	case at.Before(now):
		c.ask("%s is past. By when is it needed?", c.text.quote(s))
	default:
		return due{at, s}, true
	}
	return due{}, false
}

// placeDates puts a date on the goods that it stands with, and otherwise returns it as the mission's deadline.
func (c *check) placeDates(dates []due, wishes []*wish) (deadline time.Time) {
	for _, d := range dates {
		nth, again := c.subject(d.from, wishes)
		if nth >= 0 && len(wishes) > 1 && (again || len(dates) > 1 || !c.endsList(nth, wishes)) {
			wishes[nth].terms.DeliverBy = agora.Earliest(wishes[nth].terms.DeliverBy, d.at)
			continue
		}
		deadline = agora.Earliest(deadline, d.at)
	}
	// Where goods take time to arrive, to have paid in time is not enough.
	if c.Rules.Detailed || slices.ContainsFunc(c.catalog.listings, agora.Listing.Detailed) {
		for _, w := range wishes {
			w.terms.DeliverBy = agora.Earliest(w.terms.DeliverBy, deadline)
		}
	}
	return deadline
}

// checkDates finds the times that the model has left out. A loose word such as "afternoon" counts only behind "by".
func (c *check) checkDates() {
	for i, w := range c.text.words {
		// "Bis zu" is "up to".
		isForeign := foreignDueWords[w.Text] && isContent(c.text.at(i+1)) && !c.text.says(i, "bis", "zu")
		leadsToDate := i+2 < len(c.owners) && c.owners[i+2] == date // "spätestens am 7.3.2025"
		if isForeign && c.isUnread(i) && c.isUnread(i+1) && !leadsToDate {
			c.askAgain("Which day is meant by %s?", `%s is missing from "dates"`, c.text.quote(span{i, i + 2}))
		}
		found := c.timeAt(i)
		if found == "" {
			continue
		}
		at, _ := prose.ReadTime(found, c.Now.In(c.Rules.Zone), nil)
		isBefore := func(t *thing) bool { return t.from < i && c.text.sameSentence(t.from, i) }
		mayBeSmallTalk := w.Text == "today" && !slices.ContainsFunc(c.things, isBefore)
		if c.text.has(span{i - 5, i}, dueWords) || !at.IsZero() && !mayBeSmallTalk {
			c.mark(c.text.covering(w.Start, w.Start+len(found)), date)
			c.askAgain("Is %s the last day to get the goods?", `%s is missing from "dates"`, quote(found))
		}
	}
}

// timeAt returns the unread words of time that begin at a position, or "".
func (c *check) timeAt(i int) string {
	const longest = 4
	s := span{i, i}
	for s.len() < longest && c.isUnread(s.to) && c.text.sameSentence(i, s.to) {
		s.to++
	}
	if s.len() == 0 {
		return ""
	}
	written := c.text.written(s)
	if found := prose.FindTime(written, nil); strings.HasPrefix(written, found) {
		return found
	}
	return ""
}
