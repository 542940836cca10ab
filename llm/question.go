package llm

// feature is a set of the optional things in a request that a server may refuse.
type feature uint32

const (
	featureTemperature feature = 1 << iota
	featureLimitName           // the name that the token limit is given first
	featureToolChoice
	featureTools
	featureStrict
	featureSchema
	featureCache
	featureSystemRole
	featureReasoning
	featureNoReasoning           // the level "none"
	featureAdaptive              // Anthropic's effort, in place of a budget of tokens
	featureToolsWithOwnReasoning // tools, while the level is left to the provider
)

// question is a request as one attempt puts it, without what the server has refused.
type question struct {
	Request
	config   Config
	refused  feature
	keepMode bool // a refusal of the reply mode is an error
}

func (q question) wire() wire { return providers[q.config.Provider].wire }

func (q question) allows(f feature) bool { return q.refused&f == 0 }

// mode is the configured reply mode or, if the server refused that, the next best.
func (q question) mode() ReplyMode {
	switch {
	case q.Reply == nil || q.config.ReplyMode == ReplyText:
		return ReplyText
	case q.allows(featureTools) && (q.config.ReplyMode == ReplyTools || !q.allows(featureSchema)):
		return ReplyTools
	case q.allows(featureSchema):
		return ReplySchema
	}
	return ReplyText
}

// messages splits the prompt in two. Providers insist on a user message, so a lone system message becomes one.
func (q question) messages() (system, user string) {
	p := q.Prompt
	system, user = joinParts(p.System, p.Agora), joinParts(p.Task, p.Memory)
	if user == "" || !q.allows(featureSystemRole) {
		return "", p.String()
	}
	return system, user
}

func (q question) sendsSystem() bool {
	system, _ := q.messages()
	return system != ""
}

func (q question) sendsTemperature() bool {
	return (q.config.Temperature != nil || q.Greedy && !q.config.Reasoning.thinks()) && q.allows(featureTemperature)
}

// sendsToolChoice leaves a thinking model of Anthropic free, since that cannot be forced to call a function.
func (q question) sendsToolChoice() bool {
	return q.mode() == ReplyTools && q.allows(featureToolChoice) && !q.sendsThinking()
}

func (q question) sendsStrict() bool {
	return q.wire() == openAIWire{} && q.mode() == ReplySchema && q.allows(featureStrict) &&
		fitsStrictMode(q.Reply.Parameters)
}

func (q question) sendsCacheControl() bool {
	return q.wire() == anthropicWire{} && q.sendsSystem() && q.allows(featureCache)
}

// sendsLegacyLimit chooses max_tokens over max_completion_tokens. OpenAI's reasoning models refuse the old name,
// while Ollama and others ignore the new one, and so would run without a limit.
func (q question) sendsLegacyLimit() bool {
	prefersLegacy := q.config.BaseURL != providers["openai"].baseURL
	return prefersLegacy == q.allows(featureLimitName)
}
