package llm

import (
	"net/http"
	"regexp"
)

// refusal recognises a server's complaint about one feature. There is no common error code for that, only prose.
type refusal struct {
	feature  feature
	inUse    func(question) bool
	mentions *regexp.Regexp
	note     string
}

// refusals go from the smallest sacrifice to the largest, since one complaint may fit several.
var refusals = []refusal{
	{
		featureTemperature, question.sendsTemperature,
		pattern(`temperature`), "the server refused temperature: left it out",
	},
	{
		featureLimitName, func(q question) bool { return q.wire() == openAIWire{} && q.allows(featureLimitName) },
		limitName, "the server refused the token limit's name: swapped max_tokens and max_completion_tokens",
	},
	{
		featureCache, question.sendsCacheControl,
		pattern(`cache_control|\bsystem\b`), "the server refused cache_control: left it out",
	},
	{
		featureSystemRole, question.sendsSystem,
		pattern(`system.? (role|message|prompt)|role.*\bsystem\b|developer instruction`),
		"the server refused a system message: put it in the user message",
	},
	{
		featureToolChoice, question.sendsToolChoice,
		pattern(`tool.choice`), "the server refused tool_choice: left it out",
	},
	{
		featureReasoning, question.sendsReasoning,
		pattern(`reasoning|\bthink(ing)?\b`), "the server refused the reasoning setting: left it out",
	},
	{
		featureTools, func(q question) bool { return q.mode() == ReplyTools },
		pattern(`\btools\b|tool.(choice|use|calling)\b|function.(calling|declarations)|schema for function`),
		"the server refused tools: changed the reply mode",
	},
	{
		featureStrict, question.sendsStrict,
		pattern(`\bstrict\b|invalid schema`), "the server refused a strict schema: sent it as a loose one",
	},
	{
		featureSchema, func(q question) bool { return q.mode() == ReplySchema },
		pattern(`response.format|output.(config|format)|structured output|schema|grammar|json mode`),
		"the server refused the schema: changed the reply mode",
	},
}

var (
	limitName   = pattern(`max_(completion_)?tokens`)
	outOfRange  = pattern(`too (large|big|high)|exceed|maximum|at most|less than|greater than|range|[<>]`)
	unsupported = pattern(`unsupported|not support|that support|requires|must be one of`)
)

func pattern(expression string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + expression) }

func findRefusal(q question, f *fault) (refusal, bool) {
	if !f.blamesParameter() {
		return refusal{}, false
	}
	for _, r := range refusals {
		if r.mentions.MatchString(f.complaint()) && r.inUse(q) {
			return r, true
		}
	}
	return refusal{}, false
}

func (f *fault) blamesParameter() bool {
	switch f.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return !f.promptTooLong() && !f.limitTooHigh()
	case http.StatusNotFound, http.StatusInternalServerError, http.StatusNotImplemented:
		// Routers say 404 and older llama.cpp 500, but these codes mostly mean something else.
		return unsupported.MatchString(f.complaint())
	}
	return false
}

func (f *fault) limitTooHigh() bool {
	return limitName.MatchString(f.complaint()) && outOfRange.MatchString(f.complaint())
}
