package llm

// Reasoning says how long a model may think before it answers.
type Reasoning string

// The levels of reasoning.
const (
	ReasoningNone   Reasoning = "none"
	ReasoningLow    Reasoning = "low"
	ReasoningMedium Reasoning = "medium"
	ReasoningHigh   Reasoning = "high"
)

// thinks reports whether reasoning was asked for. With no level, a model may think or not.
func (r Reasoning) thinks() bool { return r != "" && r != ReasoningNone }

// reasoning is the level that an attempt sends, or empty for none at all.
func (q question) reasoning() Reasoning {
	switch level := q.config.Reasoning; {
	case !q.allows(featureReasoning):
		return ""
	case level == "" && q.mode() == ReplyTools && !q.allows(featureToolsWithOwnReasoning):
		return ReasoningNone
	case level == ReasoningNone && !q.allows(featureNoReasoning):
		return ReasoningLow
	default:
		return level
	}
}

func (q question) sendsReasoning() bool { return q.reasoning() != "" }

// sendsThinking reports whether Anthropic is asked to think, in either of its two forms.
func (q question) sendsThinking() bool { return q.wire() == anthropicWire{} && q.reasoning().thinks() }

func (q question) sendsAdaptiveThinking() bool { return q.sendsThinking() && q.allows(featureAdaptive) }

// thinking is Anthropic's field. Its newer models take only an effort, and its older ones only a budget of tokens.
func (q question) thinking() object {
	const least = 1024 // that Anthropic takes
	switch {
	case !q.sendsThinking():
		return object{"type": "disabled"}
	case q.sendsAdaptiveThinking():
		return object{"type": "adaptive"}
	}
	budget := map[Reasoning]int{ReasoningMedium: 4096, ReasoningHigh: 12288}[q.reasoning()]
	return object{"type": "enabled", "budget_tokens": max(least, min(budget, q.config.MaxTokens*3/4))}
}
