package reply

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// syntaxError words its message only on demand, because most are about brackets in prose and never shown.
type syntaxError struct {
	text       string
	at         int
	wanted     string
	unfinished bool // all was well until the text ended
	tooDeep    bool
}

func (e *syntaxError) Error() string {
	switch {
	case e.tooDeep:
		return fmt.Sprintf("the JSON is nested more than %d levels deep", maxDepth)
	case e.unfinished:
		return "the JSON ends before all its strings and brackets are closed: write it out in full"
	}
	line := 1 + strings.Count(e.text[:e.at], "\n")
	return fmt.Sprintf("the JSON is invalid on line %d: expected %s at %s", line, e.wanted, excerpt(e.text[e.at:]))
}

// excerpt quotes the start of something that a model wrote.
func excerpt(text string) string {
	const maxRunes = 40
	if utf8.RuneCountInString(text) > maxRunes {
		return fmt.Sprintf("%#.*q...", maxRunes, text)
	}
	return fmt.Sprintf("%#q", text)
}
