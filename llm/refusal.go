package llm

import (
	"net/http"
	"regexp"
	"strings"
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
		featureToolsWithOwnReasoning,
		func(q question) bool {
			return q.mode() == ReplyTools && q.config.Reasoning == "" && q.allows(featureToolsWithOwnReasoning)
		},
		toolsWithReasoning, `the server refused tools with reasoning: set reasoning to "none"`,
	},
	{
		// Reasoning that was asked for is worth more than the reply mode.
		featureTools, func(q question) bool { return q.mode() == ReplyTools && q.reasoning().thinks() },
		toolsWithReasoning, "the server refused tools with reasoning: changed the reply mode",
	},
	{
		featureAdaptive, question.sendsAdaptiveThinking,
		pattern(`adaptive|\beffort\b`), "the server refused adaptive thinking: sent a budget of tokens",
	},
	{
		featureNoReasoning,
		func(q question) bool { return q.config.Reasoning == ReasoningNone && q.reasoning() == ReasoningNone },
		aboutReasoning, `the server refused the reasoning "none": tried "low"`,
	},
	{
		featureReasoning, question.sendsReasoning,
		aboutReasoning, "the server refused the reasoning setting: left it out",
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

	aboutReasoning     = pattern(`reasoning|\bthink(ing)?(\b|_)`)
	toolsWithReasoning = pattern(`tools with reasoning`)
	limitBelowBudget   = pattern(`max_tokens.* greater than .*budget_tokens`)
	limitReached       = pattern(`output limit was reached`)
)

func pattern(expression string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + expression) }

func findRefusal(q question, f *failure) (refusal, bool) {
	if !f.blamesParameter() {
		return refusal{}, false
	}
	for _, r := range refusals {
		if r.isMeantBy(f.complaint(), q.config.Model) && r.inUse(q) {
			return r, true
		}
	}
	return refusal{}, false
}

// isMeantBy overlooks the model's name, which may be one like "qwen3-thinking".
func (r refusal) isMeantBy(complaint, model string) bool {
	if r.mentions.MatchString(model) {
		complaint = strings.ReplaceAll(complaint, model, "")
	}
	return r.mentions.MatchString(complaint)
}

func (f *failure) blamesParameter() bool {
	switch f.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return !f.promptTooLong() && !f.limitTooHigh() && !filtered.MatchString(f.complaint())
	case http.StatusNotFound, http.StatusInternalServerError, http.StatusNotImplemented:
		// Routers say 404 and older llama.cpp 500, but these codes mostly mean something else.
		return unsupported.MatchString(f.complaint())
	}
	return false
}

func (f *failure) limitTooHigh() bool {
	return limitName.MatchString(f.complaint()) && outOfRange.MatchString(f.complaint())
}

// spentLimit knows how OpenAI reports a reasoning model that used up its tokens before it answered.
func (f *failure) spentLimit() bool {
	return f.status == http.StatusBadRequest && limitReached.MatchString(f.detail)
}
