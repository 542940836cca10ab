package llm

import "time"

// provider is what differs between the services that a Config can name.
type provider struct {
	baseURL string
	keyEnv  string // read only for baseURL, so that a real key never goes to another host unasked
	apiPath string // added to a baseUrl that is a bare host, where the service has no other

	wire           wire
	maxTemperature float64
	replyMode      ReplyMode // the default, if not ReplyTools
	reasoning      Reasoning // the default, if the provider's own does not suit
	hosted         limits    // at baseURL
	elsewhere      limits    // at any other URL, where the hardware is unknown
}

// limits are the defaults that depend on how large the server is likely to be.
type limits struct {
	contextTokens int
	maxTokens     int
	maxInFlight   int
	timeout       time.Duration
}

var (
	hostedLimits  = limits{contextTokens: 128_000, maxTokens: 4096, maxInFlight: 64, timeout: 2 * time.Minute}
	unknownLimits = limits{contextTokens: 8192, maxTokens: 1024, maxInFlight: 64, timeout: 5 * time.Minute}
	// On a laptop's CPU a call can take minutes, and Ollama answers the calls in flight one after another.
	ollamaLimits = limits{contextTokens: 8192, maxTokens: 1024, maxInFlight: 4, timeout: 30 * time.Minute}
)

var providers = map[string]provider{
	"openai": {
		baseURL: "https://api.openai.com/v1", keyEnv: "OPENAI_API_KEY",
		wire: openAIWire{}, maxTemperature: 2, hosted: hostedLimits, elsewhere: unknownLimits,
	},
	"anthropic": {
		baseURL: "https://api.anthropic.com/v1", keyEnv: "ANTHROPIC_API_KEY", apiPath: "/v1",
		wire: anthropicWire{}, maxTemperature: 1, hosted: hostedLimits, elsewhere: unknownLimits,
	},
	"gemini": {
		baseURL: "https://generativelanguage.googleapis.com/v1beta/openai", keyEnv: "GEMINI_API_KEY",
		apiPath: "/v1beta/openai",
		wire:    openAIWire{}, maxTemperature: 2, hosted: hostedLimits, elsewhere: unknownLimits,
	},
	"ollama": {
		baseURL: "http://127.0.0.1:11434/v1", apiPath: "/v1",
		wire: openAIWire{}, maxTemperature: 2, hosted: ollamaLimits, elsewhere: ollamaLimits,
		// Ollama ignores tool_choice, so only a schema holds a small model to the form. It also turns thinking on,
		// which can use up the whole reply limit before the answer begins.
		replyMode: ReplySchema, reasoning: ReasoningNone,
	},
}
