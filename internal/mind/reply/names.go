package reply

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// nameTail is what servers leave behind a name: the rest of a harmony header, Kimi's call number, or brackets.
	nameTail = regexp.MustCompile(`(?s)(?:<\|.*|:\d+|\(\))$`)
	// namespace ends at the last mark that sets one apart, or at harmony's "to=".
	namespace = regexp.MustCompile(`(?s)^.*(?:[./:=]|__)`)
	// recipientLeadIn is the part of a harmony header before the function's name.
	recipientLeadIn = regexp.MustCompile(`(?s)^.*\bto=`)

	// These stick to a name where the marks between them were dropped.
	gluedPrefixes = []string{"", "functions", "function", "tools", "tool", "defaultapi"}
	gluedSuffixes = []string{"", "json", "commentary", "commentaryjson"}

	withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")
)

// Names reports whether a call's name, as a model or a server wrote it, is that of a function. It forgives letter
// case, separators, a namespace and a channel mark, but no other word: "cancel_submit_plan" is another function.
func Names(written, function string) bool {
	written = recipientLeadIn.ReplaceAllString(strings.TrimSpace(written), "")
	written = namespace.ReplaceAllString(nameTail.ReplaceAllString(written, ""), "")
	before, after, found := strings.Cut(squash(written), squash(function))
	return found && slices.Contains(gluedPrefixes, before) && slices.Contains(gluedSuffixes, after)
}

func squash(name string) string {
	return withoutSeparators.Replace(strings.ToLower(strings.TrimSpace(name)))
}
