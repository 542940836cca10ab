package llm

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/agora/agora/internal/wording"
)

var (
	badKey = pattern(`\b(invalid|incorrect|missing|expired|no\b).{0,12}api.?key|` +
		`api.?key.{0,12}(invalid|not valid|expired|missing)`)
	// unknownModel wants the words close together, since many a complaint mentions the model in passing.
	unknownModel = pattern(`model_not_found|\bmodel:? (\S+ )?(was |is )?(not found|does not exist|unknown)|` +
		`(unknown|invalid|not a valid|no such) model\b`)
	aboutModel        = pattern(`\bmodels?\b`)
	retiredModel      = pattern(`no longer (available|supported)|model.* has been (deprecated|decommissioned|retired)`)
	notForChat        = pattern(`not a chat model|does not support chat|only supported in \S*responses`)
	unknownDeployment = pattern(`DeploymentNotFound`)
	noRoute           = pattern(`no (allowed providers|endpoints)`)
	filtered          = pattern(`content_filter|content management policy|requires moderation`)
	blockedRegion     = pattern(`(country|region|territory|location).{0,12} not supported`)
	unverified        = pattern(`organization must be verified`)
	outOfMemory       = pattern(`requires more system memory`)
)

// advice says what the user can do about the failure that ended a call.
func advice(q question, f *failure) string {
	switch _, refused := findRefusal(q, f); {
	case refused && toolsWithReasoning.MatchString(f.detail):
		return `set reasoning to "none", or replyMode to "schema"`
	case refused:
		return modeAdvice(q.mode())
	case f.status == 0:
		return f.fix
	case f.redirected():
		return "redirects are not followed: set baseUrl to the final address"
	case f.outOfCredit():
		return "the account is out of credit: check its billing"
	case f.retryAfter > longestRetryAfter:
		return fmt.Sprintf("the server asks for a wait of %s: try again then", f.retryAfter.Round(time.Second))
	case f.status == http.StatusTooManyRequests:
		return "this is a rate limit: try again later, lower maxInFlight or raise retries"
	case f.promptTooLong():
		return fmt.Sprintf("lower contextTokens (now %d) to what the model has, or give the server a larger context",
			q.config.ContextTokens)
	case f.passing():
		return "the error is on the server's side: try again later"
	}
	return settingAdvice(q.config, f)
}

// knownCauses come before the status, which they share with a wrong key, name or URL.
var knownCauses = []struct {
	complaint *regexp.Regexp
	fix       string
}{
	{filtered, "the provider's content filter stopped the prompt: check the instructions and the sellers' texts"},
	{blockedRegion, "the provider does not serve this region: choose another provider"},
	{unverified, "verify your organization with the provider, or choose another model"},
	{outOfMemory, "the model does not fit the server's memory: choose a smaller one, or a smaller context"},
	{retiredModel, "the provider has retired this model: choose a newer one"},
	{notForChat, "this model takes no chat completions: choose one that does"},
	{unknownDeployment, "on Azure, model is the name of your deployment: check it, and the resource in baseUrl"},
	{noRoute, "the router has no provider for this request: check the model, extraBody and the account's data policy"},
}

// settingAdvice is for a request that the server will never accept.
func settingAdvice(c Config, f *failure) string {
	for _, known := range knownCauses {
		if known.complaint.MatchString(f.complaint()) {
			return known.fix
		}
	}
	field, blamesField := c.extraFieldIn(f.complaint())
	switch {
	case f.status == http.StatusUnauthorized || f.status == http.StatusForbidden || badKey.MatchString(f.detail):
		return keyAdvice(c)
	case limitBelowBudget.MatchString(f.detail):
		return fmt.Sprintf(`raise maxTokens (now %d), or set reasoning to "none"`, c.MaxTokens)
	case f.limitTooHigh():
		return fmt.Sprintf("lower maxTokens (now %d)", c.MaxTokens)
	case unknownModel.MatchString(f.complaint()), f.status == http.StatusNotFound && aboutModel.MatchString(f.complaint()):
		return modelAdvice(c)
	case f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed:
		return urlAdvice(c)
	case blamesField:
		return fmt.Sprintf("check %s in extraBody", field)
	}
	return "check this model's settings against the server's message"
}

func modeAdvice(refused ReplyMode) string {
	if refused == ReplyTools {
		return `tools are not supported: set replyMode to "schema" or "text"`
	}
	return `a schema is not supported: set replyMode to "tools" or "text"`
}

func keyAdvice(c Config) string {
	if names := strings.Join(c.variables(), ", "); names != "" {
		return fmt.Sprintf("check the credentials in %s, and that they may use this model",
			strings.TrimPrefix(c.APIKeyEnv+", "+names, ", "))
	}
	if c.APIKeyEnv == "" {
		return "no API key was sent: set apiKeyEnv to the name of the variable that holds one"
	}
	return fmt.Sprintf("check the API key in %s, and that it may use this model", c.APIKeyEnv)
}

func modelAdvice(c Config) string {
	if c.Provider == "ollama" {
		return "check the model's name, or fetch it with: ollama pull " + c.Model
	}
	return "check the model's name"
}

func isAzure(baseURL string) bool {
	u, err := url.Parse(baseURL)
	return err == nil && strings.HasSuffix(strings.ToLower(u.Hostname()), ".azure.com")
}

func urlAdvice(c Config) string {
	if c.Provider == "openai" && isAzure(c.BaseURL) && !strings.HasSuffix(c.BaseURL, "/openai/v1") {
		return "on Azure, baseUrl ends in /openai/v1"
	}
	if !strings.Contains(c.BaseURL, "/v1") {
		return fmt.Sprintf("baseUrl may lack /v1: try %q", c.BaseURL+"/v1")
	}
	return "check baseUrl, and that provider fits the server"
}

// excerpt makes a server's words fit one line of a log or a terminal.
func excerpt(text string) string {
	const longest = 300
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	return wording.Shorten(strings.Join(words, " "), longest)
}
