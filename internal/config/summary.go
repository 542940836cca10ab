package config

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/wording"
)

// kind is the same for repeats of one mistake. Each wrong key is a mistake of its own.
func (f Fault) kind() string {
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

// summarised keeps the first faults of each kind, and lets the last of those say where the others are.
// The faults are those of one file, whose lines are called by a noun.
func (faults Faults) summarised(kept int, noun string) (summary Faults) {
	const mostKinds, fewestRepeats = 20, 3
	var kinds []string
	byKind := map[string]Faults{}
	for _, fault := range faults.sorted() {
		kind := fault.kind()
		if byKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		byKind[kind] = append(byKind[kind], fault)
	}
	for _, kind := range kinds[:min(len(kinds), mostKinds)] {
		same := byKind[kind]
		if len(same) >= kept+fewestRepeats {
			same[kept-1].Message += same[kept:].whereabouts(noun)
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

func (faults Faults) whereabouts(noun string) string {
	const mostNamed = 5
	var lines []string
	for i, fault := range faults {
		if i == 0 || fault.Line != faults[i-1].Line {
			lines = append(lines, strconv.Itoa(fault.Line))
		}
	}
	if len(lines) > 1 {
		noun += "s"
	}
	if len(lines) > mostNamed {
		lines = append(lines[:mostNamed-1:mostNamed-1], "…", lines[len(lines)-1])
	}
	return fmt.Sprintf(" (and %s like this, in %s %s)",
		wording.Count(len(faults), "other"), noun, strings.Join(lines, ", "))
}
