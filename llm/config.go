package llm

import (
	"cmp"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// ReplyMode says how a model is told the shape of the reply wanted.
type ReplyMode string

// The reply modes.
const (
	ReplyTools  ReplyMode = "tools"  // declare the shape as a function, and ask for a call of it
	ReplySchema ReplyMode = "schema" // constrain the content to the shape
	ReplyText   ReplyMode = "text"   // rely on the prompt alone
)

const defaultRetries = 3

// Config describes one model, as an entry of models.JSON does. Only Provider and Model are required.
//
// "Hosted" below means openai, anthropic or gemini at the provider's own URL.
type Config struct {
	// Provider is "openai" (also for every compatible server), "anthropic", "ollama" or "gemini".
	Provider string
	// Model is the provider's name for the model.
	Model string
	// BaseURL is the API's root, such as "http://127.0.0.1:8080/v1". The default is the provider's own.
	BaseURL string
	// APIKeyEnv names the environment variable that holds the key. A hosted model defaults to OPENAI_API_KEY,
	// ANTHROPIC_API_KEY or GEMINI_API_KEY. Any other URL gets a key only if it is named here.
	APIKeyEnv string
	// Temperature is not sent if nil.
	Temperature *float64
	// MaxTokens limits a reply, reasoning included. The default is 4096 if hosted and otherwise 1024, and four times
	// that if Reasoning is low or above, but at most a quarter of ContextTokens.
	MaxTokens int
	// ReplyMode defaults to ReplyTools, or to ReplySchema for ollama.
	ReplyMode ReplyMode
	// Reasoning is left to the provider if empty, except that ollama defaults to ReasoningNone.
	Reasoning Reasoning `json:",omitempty"`
	// ContextTokens is the room for prompt and reply together; fitting a prompt into it is the caller's duty.
	// The default is 128,000 if hosted and otherwise 8192.
	ContextTokens int
	// Timeout limits each attempt. The default is 2 minutes if hosted, 30 for ollama and otherwise 5.
	Timeout time.Duration
	// Retries is how often a transient failure is tried again. Nil means 3.
	Retries *int
	// MaxInFlight caps concurrent calls. The default is 64, or 4 for ollama.
	MaxInFlight int
	// InputPrice and OutputPrice are per million tokens. With both zero, the cost is unknown.
	InputPrice, OutputPrice decimal.Decimal
	// ExtraBody is a JSON object that is merged into each request, where null removes a field. Its texts may name
	// environment variables, as those of Headers do.
	ExtraBody string `json:",omitempty"`
	// Headers are added to each request. The pointer keeps Config comparable.
	Headers *Headers `json:",omitempty"`
}

// withDefaults fills in the zero values of a valid Config. The result shares no pointer with c.
func (c Config) withDefaults() Config {
	p := providers[c.Provider]
	c.BaseURL = p.resolveURL(c.BaseURL)
	defaults := p.elsewhere
	if c.BaseURL == p.baseURL {
		defaults = p.hosted
		c.APIKeyEnv = cmp.Or(c.APIKeyEnv, p.keyEnv)
	}
	c.ReplyMode = cmp.Or(c.ReplyMode, p.replyMode, ReplyTools)
	c.Reasoning = cmp.Or(c.Reasoning, p.reasoning)
	if c.Reasoning.thinks() {
		defaults.maxTokens *= 4
	}
	c.ContextTokens = cmp.Or(c.ContextTokens, defaults.contextTokens)
	c.MaxTokens = cmp.Or(c.MaxTokens, min(defaults.maxTokens, max(1, c.ContextTokens/4)))
	c.Timeout = cmp.Or(c.Timeout, defaults.timeout)
	c.MaxInFlight = cmp.Or(c.MaxInFlight, defaults.maxInFlight)
	c.Retries = new(*cmp.Or(c.Retries, new(defaultRetries)))
	if c.Temperature != nil {
		c.Temperature = new(*c.Temperature)
	}
	if c.Headers != nil {
		c.Headers = new(maps.Clone(*c.Headers))
	}
	return c
}

func (p provider) resolveURL(configured string) string {
	base := strings.TrimRight(cmp.Or(configured, p.baseURL), "/")
	if u, err := url.Parse(base); err == nil && u.Path == "" {
		return base + p.apiPath
	}
	return base
}
