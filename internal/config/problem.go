package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/wording"
)

// Problem is one mistake in a configuration. One that concerns a whole file or
// folder is at line 1, column 1.
type Problem struct {
	// File is relative to the workspace, such as configurations/heraklion/states.JSON.
	File         string
	Line, Column int
	Message      string
}

var controlCharacter = regexp.MustCompile(`\p{Cc}`)

// String is one line, whatever the names and keys in it hold.
func (f Problem) String() string {
	line := fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
	return controlCharacter.ReplaceAllStringFunc(line, func(c string) string {
		return strings.Trim(strconv.Quote(c), `"`)
	})
}

// Problems is an error with one problem a line. An empty one is no nil error, so
// check its length before returning it as one.
type Problems []Problem

func (problems Problems) Error() string {
	lines := make([]string, len(problems))
	for i, problem := range problems {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// add notes a problem of a whole file or folder.
func (problems *Problems) add(file, format string, args ...any) {
	*problems = append(*problems, Problem{file, 1, 1, fmt.Sprintf(format, args...)})
}

// sorted puts the problems in reading order and drops repeats.
func (problems Problems) sorted() Problems {
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.Compact(problems)
}

// excerpt keeps the user's text short where a message repeats it.
func excerpt(text string) string {
	const most = 80
	return wording.Shorten(text, most)
}

func quote(text string) string { return strconv.Quote(excerpt(text)) }

// advise ends a message with the nearest known word, or else with all of them.
func advise(word string, known []string) string {
	const mostListed = 40
	if hint := spell.Hint(word, known); hint != "" || len(known) == 0 || len(known) > mostListed {
		return hint
	}
	return "; expected one of " + strings.Join(known, ", ")
}
