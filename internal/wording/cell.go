package wording

import (
	"regexp"
	"strings"
)

// Where a spreadsheet may begin a cell: some split at semicolons, and then see no quotes around a line break.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[=+\-@＝＋－＠]|[\t\r])`)

// Inert keeps a spreadsheet from taking text for a formula.
func Inert(text string) string {
	if !strings.ContainsAny(text, "=+-@＝＋－＠\t\r") {
		return text
	}
	return formulaStart.ReplaceAllString(text, "$1'$2")
}
