package llm

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Validate reports every mistake in c, each with its key in models.JSON and the fix. It does no I/O, and the
// key's variable need not be set. Values that may hold a secret are never repeated.
func (c Config) Validate() error {
	return errors.Join(
		c.validateProvider(),
		require(strings.TrimSpace(c.Model) != "", "model", "is missing: give the provider's name for the model"),
		validateBaseURL(c.BaseURL),
		validateKeyEnv(c.APIKeyEnv),
		c.validateTemperature(),
		c.validateReplyMode(),
		c.validateReasoning(),
		c.validateLimits(),
		c.validateExtraBody(),
		c.headers().validate(),
		require(!c.InputPrice.IsNegative(), "inputPrice", "is negative: give the price of a million prompt tokens"),
		require(!c.OutputPrice.IsNegative(), "outputPrice", "is negative: give the price of a million response tokens"),
	)
}

// keyError is a mistake in the value of one key of models.JSON.
type keyError struct{ key, complaint string }

func (e keyError) Error() string { return e.key + " " + e.complaint }

// Key lets the reader of the file point at the value.
func (e keyError) Key() string { return e.key }

func invalid(key, format string, args ...any) error {
	return keyError{key, fmt.Sprintf(format, args...)}
}

func require(ok bool, key, complaint string) error {
	if ok {
		return nil
	}
	return keyError{key, complaint}
}

func (c Config) validateProvider() error {
	const fix = `use "openai" (also for llama.cpp and other compatible servers), "anthropic", "ollama" or "gemini"`
	if c.Provider == "" {
		return invalid("provider", "is missing: %s", fix)
	}
	if _, known := providers[c.Provider]; !known {
		return invalid("provider", "%q is unknown: %s", c.Provider, fix)
	}
	return nil
}

func validateBaseURL(base string) error {
	if base == "" {
		return nil
	}
	u, err := url.Parse(base)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return invalid("baseUrl", `is not an http or https URL: write it like "http://127.0.0.1:8080/v1"`)
	}
	if u.Query().Has("api-version") || isAzure(base) && strings.Contains(u.Path, "/deployments/") {
		return invalid("baseUrl", `is in Azure's older form: write "https://NAME.openai.azure.com/openai/v1", `+
			"and give the deployment's name as model")
	}
	if u.User != nil || strings.ContainsAny(base, "?#") {
		return invalid("baseUrl", "has a user, query or fragment: remove it, and name a key's variable in apiKeyEnv")
	}
	for _, route := range []string{"/chat/completions", "/messages"} {
		if strings.HasSuffix(strings.TrimRight(u.Path, "/"), route) {
			return invalid("baseUrl", "ends in %s: remove that part, which is added to each call", route)
		}
	}
	return nil
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// Some keys are valid variable names too, but no word in a real name is this long.
	keyLike = regexp.MustCompile(`^AIza|[A-Za-z0-9]{24}`)
)

func validateKeyEnv(name string) error {
	return require(name == "" || variableName.MatchString(name) && !keyLike.MatchString(name),
		"apiKeyEnv", `must name an environment variable, such as "OPENAI_API_KEY", and not hold the key itself: `+
			"put the key in a variable and give that variable's name")
}

func (c Config) validateTemperature() error {
	p, known := providers[c.Provider]
	if t := c.Temperature; !known || t == nil || *t >= 0 && *t <= p.maxTemperature {
		return nil
	}
	return invalid("temperature", "%v is out of range: use 0 to %v, or leave it out", *c.Temperature, p.maxTemperature)
}

func (c Config) validateReplyMode() error {
	switch c.ReplyMode {
	case "", ReplyTools, ReplySchema, ReplyText:
		return nil
	}
	return invalid("replyMode", `%q is unknown: use "tools", "schema" or "text"`, c.ReplyMode)
}

func (c Config) validateReasoning() error {
	switch c.Reasoning {
	case "", ReasoningNone, ReasoningLow, ReasoningMedium, ReasoningHigh:
		return nil
	}
	return invalid("reasoning", `%q is unknown: use "none", "low", "medium" or "high"`, c.Reasoning)
}

func (c Config) validateLimits() error {
	const fix = "is negative: give a positive value, or leave it out for the default"
	filled := c.withDefaults()
	return errors.Join(
		require(c.MaxTokens >= 0, "maxTokens", fix),
		require(c.ContextTokens >= 0, "contextTokens", fix),
		require(c.Timeout >= 0, "timeout", fix),
		require(c.MaxInFlight >= 0, "maxInFlight", fix),
		require(*filled.Retries >= 0, "retries", "is negative: use 0 for none, or leave it out for the default"),
		require(filled.ContextTokens <= 0 || filled.MaxTokens < filled.ContextTokens, "maxTokens", fmt.Sprintf(
			"(%d) leaves no room for a prompt in contextTokens (%d): lower the first or raise the second",
			filled.MaxTokens, filled.ContextTokens)),
	)
}
