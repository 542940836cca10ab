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

// Fault is one mistake in a configuration. One that concerns a whole file or
// folder is at line 1, column 1.
type Fault struct {
	// File is relative to the workspace, such as configurations/heraklion/states.JSON.
	File         string
	Line, Column int
	Message      string
}

var controlCharacter = regexp.MustCompile(`\p{Cc}`)

// String is one line, whatever the names and keys in it hold.
func (f Fault) String() string {
	line := fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
	return controlCharacter.ReplaceAllStringFunc(line, func(c string) string { return strings.Trim(strconv.Quote(c), `"`) })
}

// Faults is an error with one fault a line. An empty one is no nil error, so
// check its length before returning it as one.
type Faults []Fault

func (faults Faults) Error() string {
	lines := make([]string, len(faults))
	for i, fault := range faults {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "\n")
}

// add notes a fault of a whole file or folder.
func (faults *Faults) add(file, format string, args ...any) {
	*faults = append(*faults, Fault{file, 1, 1, fmt.Sprintf(format, args...)})
}

// sorted puts the faults in reading order and drops repeats.
func (faults Faults) sorted() Faults {
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.Compact(faults)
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
