package config

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/wording"
)

// kind is the same for repeats of one mistake. Each wrong key is a mistake of its own.
func (f Problem) kind() string {
	if strings.HasPrefix(f.Message, "unknown key ") || strings.HasPrefix(f.Message, "the key ") {
		return f.Message
	}
	// Repeats differ in their quoted texts and their numbers.
	kind := make([]byte, 0, len(f.Message))
	for rest := f.Message; rest != ""; {
		length := 1
		if rest[0] == '"' {
			quoted, _ := strconv.QuotedPrefix(rest)
			length = max(len(quoted), 1)
		} else if strings.IndexByte("0123456789.-", rest[0]) < 0 {
			kind = append(kind, rest[0])
		}
		rest = rest[length:]
	}
	return string(kind)
}

// summarised keeps the first problems of each kind, and lets the last of those say where the others are.
// The problems are those of one file, whose lines are called by a noun.
func (problems Problems) summarised(kept int, noun string) (summary Problems) {
	const mostKinds, fewestRepeats = 20, 3
	var kinds []string
	byKind := map[string]Problems{}
	for _, problem := range problems.sorted() {
		kind := problem.kind()
		if byKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		byKind[kind] = append(byKind[kind], problem)
	}
	for _, kind := range kinds[:min(len(kinds), mostKinds)] {
		same := byKind[kind]
		if len(same) >= kept+fewestRepeats {
			same[kept-1].Message += same[kept:].locations(noun)
			same = same[:kept]
		}
		summary = append(summary, same...)
	}
	if len(kinds) > mostKinds {
		first, rest := byKind[kinds[mostKinds]][0], 0
		for _, kind := range kinds[mostKinds:] {
			rest += len(byKind[kind])
		}
		first.Message += fmt.Sprintf(" (the first of %d more that are not shown)", rest)
		summary = append(summary, first)
	}
	return summary.sorted()
}

func (problems Problems) locations(noun string) string {
	const mostNamed = 5
	var lines []string
	for i, problem := range problems {
		if i == 0 || problem.Line != problems[i-1].Line {
			lines = append(lines, strconv.Itoa(problem.Line))
		}
	}
	if len(lines) > 1 {
		noun += "s"
	}
	if len(lines) > mostNamed {
		lines = append(lines[:mostNamed-1:mostNamed-1], "…", lines[len(lines)-1])
	}
	return fmt.Sprintf(" (and %s like this, in %s %s)",
		wording.Count(len(problems), "other"), noun, strings.Join(lines, ", "))
}
