package llm

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

const (
	redacted = "[redacted]"
	// shortestSecret tells a key from a stand-in such as "x" or "ollama", whose removal would mangle replies.
	shortestSecret = 8
)

// apiKey is empty for a server that is sent none.
type apiKey string

func readKey(variable string) (apiKey, error) {
	if variable == "" {
		return "", nil
	}
	key := strings.TrimSpace(os.Getenv(variable))
	if key == "" {
		return "", fmt.Errorf("no API key: set the environment variable %s, or change apiKeyEnv", variable)
	}
	if hasOddCharacter(key) {
		return "", fmt.Errorf("the API key in %s has a line break or another odd character: copy it again", variable)
	}
	return apiKey(key), nil
}

func hasOddCharacter(secret string) bool {
	return strings.ContainsFunc(secret, func(r rune) bool { return r < ' ' || r > '~' })
}

func (k apiKey) redactResult(r Result) Result {
	if len(k) < shortestSecret {
		return r
	}
	r.Response, r.Content, r.Reasoning = k.redact(r.Response), k.redact(r.Content), k.redact(r.Reasoning)
	for i, call := range r.Calls {
		r.Calls[i] = Call{Name: k.redact(call.Name), Arguments: k.redact(call.Arguments)}
	}
	return r
}

var keyFragment = regexp.MustCompile(fmt.Sprintf(`[\w*-]{%d,}`, shortestSecret))

// redactPieces removes the shortened and the starred keys that providers put in their messages.
func (k apiKey) redactPieces(text string) string {
	if k == "" {
		return text
	}
	return keyFragment.ReplaceAllStringFunc(text, func(word string) string {
		if strings.Contains(word, "***") || strings.Contains(string(k), word) {
			return redacted
		}
		return word
	})
}

// redact removes the key, also where JSON or URL escapes hide it from all but the next decoder.
func (k apiKey) redact(text string) string {
	if !strings.ContainsAny(text, `\%`) {
		return strings.ReplaceAll(text, string(k), redacted)
	}
	var spellings strings.Builder
	for _, c := range k {
		fmt.Fprintf(&spellings, `(?:\\*%s|(?i:\\+u00%02x|%%%02x))`, regexp.QuoteMeta(string(c)), c, c)
	}
	return regexp.MustCompile(spellings.String()).ReplaceAllLiteralString(text, redacted)
}
