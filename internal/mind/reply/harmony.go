package reply

import (
	"cmp"
	"regexp"
	"strings"
)

// In harmony, the format of gpt-oss, a reply is a row of messages. Each has a header that names its channel and,
// for a function call, its recipient.
const (
	channelAnalysis   = "analysis"
	channelCommentary = "commentary"
	channelFinal      = "final"

	harmonyEnd = "<|end|>"

	channelPattern   = `(analysis|commentary|final)`
	recipientPattern = `(?:\s*to=([\w.-]+))?`
)

// Each pattern captures a recipient before the channel, the channel, and a recipient after it.
var (
	fullHeader = regexp.MustCompile(`(?i)^(?:(?:<\|start\|>)?\s*assistant` + recipientPattern + `\s*)?` +
		`<\|channel\|>\s*` + channelPattern + `\b` + recipientPattern +
		`(?:\s*<\|constrain\|>\s*\w+| +(?:json|code)\b)?(?:\s*<\|message\|>)?`)
	// strippedHeader is what a server that drops special tokens leaves of a header, such as "assistantfinal".
	strippedHeader = regexp.MustCompile(`(?i)^(?:<\|start\|>)?assistant(?: to=([\w.-]+?) ?)?` + channelPattern +
		recipientPattern + `(?:\s*<\|constrain\|>\s*json)?(?:<\|message\|>)?`)
	// firstHeader is the same at the start of a reply, where "assistant" was part of the prompt.
	firstHeader = regexp.MustCompile(`^\s*(?:to=([\w.-]+?) ?)?` + channelPattern + recipientPattern +
		`(?:\s*<\|constrain\|>\s*json)?(?:<\|message\|>)?`)
	// finalInProse starts a sentence or a name, as in "finally" or "final_price".
	finalInProse = regexp.MustCompile(`^\s*final[a-z_ ]`)
)

func headerAt(text string) (mark, bool) {
	if !hasPrefixFold(text, "<|start|>") && !hasPrefixFold(text, "<|channel|>") && !hasPrefixFold(text, "assistant") {
		return mark{}, false
	}
	if header, isHeader := matchHeader(fullHeader, text); isHeader {
		return header, true
	}
	return matchHeader(strippedHeader, text)
}

func matchHeader(pattern *regexp.Regexp, text string) (mark, bool) {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return mark{}, false
	}
	// Without <|constrain|> between them, the content type sticks to the recipient.
	recipient := strings.TrimSuffix(cmp.Or(match[1], match[3]), "json")
	return mark{role: roleHeader, text: match[0], name: strings.ToLower(match[2]), recipient: recipient}, true
}

// startsReasoning counts commentary without a recipient as reasoning: it only tells what the model is about to do.
func (m mark) startsReasoning() bool {
	return m.name == channelAnalysis || m.name == channelCommentary && m.recipient == ""
}

// strippedThought is what is left of Gemma's <|channel>thought without its special token.
const strippedThought = "thought\n"

// strippedOpening recognises a first mark of which a server left only the word: the channel of gpt-oss or of Gemma.
func strippedOpening(text string) (mark, bool) {
	if strings.HasPrefix(text, strippedThought) {
		return mark{role: roleOpensReasoning, text: strippedThought, name: gemmaChannel}, true
	}
	if finalInProse.MatchString(text) {
		return mark{}, false
	}
	return matchHeader(firstHeader, text)
}
