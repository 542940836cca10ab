package wording

import (
	"path/filepath"
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@%+=,-]+$`)

// ShellWord quotes a path or an argument, if need be, so that it can be pasted into a command.
func ShellWord(word string) string {
	if plainWord.MatchString(filepath.ToSlash(word)) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
