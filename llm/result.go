package llm

import "strings"

// Call is a function call in a reply.
type Call struct {
	Name string `json:"name"`
	// Arguments is what the model wrote, which need not be valid JSON.
	Arguments string `json:"arguments"`
}

// Result is a model's reply.
type Result struct {
	// Response is the raw content or, if there is none, the raw arguments of the calls, joined by newlines.
	Response string `json:"response"`
	// Content is the content alone.
	Content string `json:"content,omitempty"`
	Calls   []Call `json:"calls,omitempty"`
	// Reasoning is what the provider returned apart from the content. Tags such as <think> stay in Content.
	Reasoning string `json:"reasoning,omitempty"`

	ResponseTokens int `json:"responsetokens"`
	// PromptTokens includes those read from or written to the provider's cache.
	PromptTokens int `json:"prompttokens"`
	// Estimated marks that the provider left out at least one count, or gave it as zero.
	Estimated bool `json:"estimated,omitempty"`

	// CutOff marks a reply that the token limit stopped. It may be empty.
	CutOff bool `json:"cutoff,omitempty"`
	// BrokenCall marks a function call that the provider could not read. The reply is then empty.
	BrokenCall bool `json:"brokencall,omitempty"`
	// Fallback is the reply mode that was used, if the server refused the configured one.
	Fallback ReplyMode `json:"fallback,omitempty"`
	// Warning says that the server seems to have cut the prompt, and what to do about that.
	Warning string `json:"warning,omitempty"`
	// Repairs notes how the reply departed from the wire format, and each parameter refused during this call.
	Repairs []string `json:"repairs,omitempty"`
}

func (r *Result) fillResponse() {
	r.Response = r.Content
	if strings.TrimSpace(r.Content) == "" && len(r.Calls) > 0 {
		r.Response = r.arguments()
	}
}

func (r *Result) arguments() string {
	all := make([]string, len(r.Calls))
	for i, call := range r.Calls {
		all[i] = call.Arguments
	}
	return strings.Join(all, "\n")
}
