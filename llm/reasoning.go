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
	if !q.allows(featureReasoning) {
		return ""
	}
	return q.config.Reasoning
}

func (q question) sendsReasoning() bool { return q.reasoning() != "" }
