package reply

import (
	"regexp"
	"slices"
	"strings"
)

// maxMarkLength bounds how far a mark is looked for, which keeps reading linear.
const maxMarkLength = 200

// role is what a mark does to the text around it.
type role uint8

const (
	roleUnknown        role = iota // a control token that may or may not set reasoning apart
	roleUnknownChannel             // a channel that may or may not be reasoning
	roleOpensReasoning
	roleClosesReasoning
	roleStartsAnswer
	roleHeader   // the start of a harmony message
	roleHarmless // the end of a turn, or a wrapper around a call
	roleOpensTag // of a tag that has no meaning here
	roleClosesTag
)

// mark is a control token, tag or fixed phrase of a model's chat template.
type mark struct {
	role role
	text string
	// name pairs an opening mark with its closing one. A header's name is its channel.
	name string
	// recipient is the function that a header addresses.
	recipient string
	// ordinary tells a tag that people write too, such as <answer>, from a control token.
	ordinary bool
}

// reasoningNames are the tags, and the keys, under which models think aloud.
var reasoningNames = []string{
	"think", "thinking", "thought", "thoughts", "reasoning", "reasoning_content", "analysis", "reflection",
	"scratchpad", "scratch_pad", "inner_monologue", "longcat_think", "cot_budget_reflect",
}

// gemmaChannel names the reasoning between <|channel>thought and <channel|>.
const gemmaChannel = "<|channel>thought"

// reasoningPairs are the opening and closing marks that are not tags of the form <name> and </name>.
var reasoningPairs = map[string]string{
	gemmaChannel:                   "<channel|>",
	"<unused94>":                   "<unused95>",             // MedGemma
	"[think]":                      "[/think]",               // Mistral
	"[thinking]":                   "[/thinking]",            // a common variant of Mistral's
	"<|start_thinking|>":           "<|end_thinking|>",       // Cohere
	"◁think▷":                      "◁/think▷",               // Kimi-VL
	"<|open|>think<|sep|>":         "<|close|>think<|sep|>",  // Kimi K3
	"<|inner_prefix|>":             "<|inner_suffix|>",       // Apertus
	"<|begin_of_thought|>":         "<|end_of_thought|>",     // OpenThinker
	"[unused16]":                   "[unused17]",             // Pangu
	"here is my thought process:":  "here is my response:",   // Granite 3.2
	"here are my reasoning steps:": "[begin final response]", // Apriel
}

var answerTokens = []string{"<|start_response|>", "<|start_text|>", "<|begin_of_solution|>", "<|open|>response<|sep|>"}

var harmlessTokens = []string{
	// The end of a turn.
	"<|end|>", "<|return|>", "<|call|>", "<|im_end|>", "<|endoftext|>", "<|end_of_text|>", "<|eot_id|>", "<|eom_id|>",
	"<|eot|>", "<|eom|>", "<|eos|>", "<|end_of_turn|>", "<|endofturn|>", "[|endofturn|]", "<|end_of_turn_token|>",
	"<end_of_turn>", "<turn|>", "<eos>", "</s>", "<seed:eos>", "</longcat_s>", "<|assistant_end|>", "<|end_of_msg|>",
	"<｜end▁of▁sentence｜>", "<|close|>message<|sep|>",
	// The start of the model's own turn.
	"<|im_start|>assistant", "<|assistant|>", "<|assistant_start|>", "<｜assistant｜>",
	// Around an answer.
	"<|end_response|>", "<|end_text|>", "<|end_of_solution|>", "<|close|>response<|sep|>", "[end final response]",
	"<|begin_of_box|>", "<|end_of_box|>",
	// Around a call.
	"<|python_tag|>", "<|python_start|>", "<|python_end|>", "<|start_action|>", "<|end_action|>", "<|action_start|>",
	"<|action_end|>", "<|plugin|>", "<|tools_prefix|>", "<|tools_suffix|>", "<｜tool▁sep｜>",
}

// stopTokens hand the turn to somebody else, so they are harmless only as the last thing in a reply.
var stopTokens = []string{"<|user|>", "<|observation|>", "<|tool_response>"}

var answerTags = []string{"answer", "response", "final", "final_answer"}

// fixedMarks has every mark with one spelling, in lower case.
var fixedMarks = func() map[string]mark {
	marks := map[string]mark{}
	for opening, closing := range reasoningPairs {
		marks[opening] = mark{role: roleOpensReasoning, name: opening}
		marks[closing] = mark{role: roleClosesReasoning, name: opening}
	}
	for _, token := range answerTokens {
		marks[token] = mark{role: roleStartsAnswer}
	}
	for _, token := range harmlessTokens {
		marks[token] = mark{role: roleHarmless}
	}
	return marks
}()

var (
	// markShape finds where something that may be a mark ends.
	markShape = regexp.MustCompile(`(?i)^(?:<\|(?:open|close)\|>[^<>]*<\|sep\|>|<\|channel>\w*|` +
		`<\|im_start\|>assistant\b|<[^<>\s][^<>]*>|\[[/|]?[a-z][\w ]*\|?\]|◁/?\w+▷|` +
		`here(?: is|'s) my (?:thought process|response):|here are my reasoning steps:)`)
	// tagShape gives a tag's slash and its name, without a vendor's prefix as in <seed:think>.
	tagShape = regexp.MustCompile(`^[<\[](/?)(?:[a-z]+:)?([a-z][\w-]*)(?:[\s=][^<>{\[]*)?[>\]]$`)
	// callToken has the many spellings of the control tokens around a function call.
	callToken = regexp.MustCompile(`^<\S*(?:tool|function)[_▁]?call\S*>$|^</?｜dsml｜(?:invoke|parameter)|` +
		`^<\|(?:open|close)\|>(?:tools|call|json|argument)\b`)
	// controlToken has the shapes that vendors give to special tokens, and any other tag that speaks of reasoning.
	controlToken = regexp.MustCompile(`^(?:</?[|｜]|\[\||◁)|[|｜]>$|^</?[a-z]\w*[|:]\w+>$|` +
		`^[<\[]/?(?:unused|special_)\d+[>\]]$|` +
		`^(?:</?[\w-]*|\[/?(?:begin|start|end)[_ ][\w ]*)(?:think|thought|reasoning)|` +
		`^</?channel\b|^<start_of_turn>$`)
)

// markAt recognises the mark that a text starts with, in any letter case.
func markAt(text string) (mark, bool) {
	window := text[:min(len(text), maxMarkLength)]
	if !mayStartMark(window) {
		return mark{}, false
	}
	if header, isHeader := headerAt(window); isHeader {
		return header, true
	}
	written := markShape.FindString(window)
	if written == "" {
		return mark{}, false
	}
	token := strings.Replace(strings.ToLower(written), "here's", "here is", 1)
	found, isMark := classify(token, text[len(written):])
	found.text = written
	return found, isMark
}

// mayStartMark spares most bytes of a reply the regular expressions.
func mayStartMark(text string) bool {
	switch text[0] {
	case '<':
		return strings.Contains(text, ">")
	case '[':
		return strings.Contains(text, "]")
	case 'a', 'A':
		return hasPrefixFold(text, "assistant")
	case 'h', 'H':
		return hasPrefixFold(text, "here")
	}
	return strings.HasPrefix(text, "◁")
}

func classify(token, after string) (mark, bool) {
	if fixed, isFixed := fixedMarks[token]; isFixed {
		return fixed, true
	}
	tag, isTag := asTag(token)
	switch {
	case isTag && token[0] == '<' && slices.Contains(reasoningNames, tag.name):
		if tag.role == roleClosesTag {
			return mark{role: roleClosesReasoning, name: tag.name}, true
		}
		return mark{role: roleOpensReasoning, name: tag.name}, true
	case callToken.MatchString(token):
		return mark{role: roleHarmless, ordinary: isTag}, true
	case slices.Contains(stopTokens, token) && strings.TrimLeft(after, spaces) == "":
		return mark{role: roleHarmless}, true
	case strings.HasPrefix(token, "<|channel"):
		return mark{role: roleUnknownChannel}, true
	case controlToken.MatchString(token):
		return mark{role: roleUnknown}, true
	case isTag && token[0] == '<' && tag.role == roleOpensTag && slices.Contains(answerTags, tag.name):
		tag.role = roleStartsAnswer
	}
	return tag, isTag
}

func asTag(token string) (mark, bool) {
	match := tagShape.FindStringSubmatch(token)
	if match == nil {
		return mark{}, false
	}
	tag := mark{role: roleOpensTag, name: match[2], ordinary: true}
	if match[1] != "" {
		tag.role = roleClosesTag
	}
	return tag, true
}

// decidesAnswer tells a mark that has a say in which part of a reply is the answer.
func (m mark) decidesAnswer() bool {
	return !m.ordinary && m.role != roleHarmless
}

// indexOfMark finds the first mark that decides the answer, or gives -1. Quotes hide none.
func indexOfMark(text string) int {
	for at := range len(text) {
		if found, isMark := markAt(text[at:]); isMark && found.decidesAnswer() {
			return at
		}
	}
	return -1
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
