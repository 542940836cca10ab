package reply

import (
	"regexp"
	"strings"
)

// Values that follow each other with nothing said between them are parts of one answer. With words between them, or
// with words around them that speak of an example or a choice, each may be an answer of its own, or none.

var (
	// hedge is a short list that errs toward a refusal, which costs only another call.
	hedge = regexp.MustCompile(`(?i)\b(?:examples?|for instance|such as|either|one of|alternativ\w+|options?|instead|` +
		`could|might|would (?:be|look|call|run|send|write)|do not|don't|will not|won't|never)\b|\be\.g\.`)
	// callOpening is a tag that starts one call.
	callOpening = regexp.MustCompile(`(?i)<(?:tool_call|function_call|function)s?(?:=[\w.]+)?>|\[TOOL_CALLS\]`)
)

// readGap looks at the prose before a piece. It reports whether that is more than layout, and whether it starts a call.
func (s Shape) readGap(gap []byte) (hasWords, startsCall bool) {
	startsCall = callOpening.Match(gap)
	bare := string(callTag.ReplaceAll(codeFence.ReplaceAll(gap, []byte(" ")), []byte(" ")))
	isLayout := func(r rune) bool { return strings.ContainsRune(spaces+",;()", r) }
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(bare, "[ARGS]", " "), isLayout) {
		if len(word) > maxMarkLength || !Names(word, s.Function) {
			return true, startsCall
		}
		startsCall = true
	}
	return false, startsCall
}
