package llm

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	reference = regexp.MustCompile(`\$\{([A-Za-z_][A-Za-z0-9_]*)\}`)
	// secretValue knows a credential by its look, under whatever name it stands.
	secretValue = regexp.MustCompile(`(?i:^\s*bearer\s+\S+\s*$)|\bsk-[\w-]{16}|\bAIza[\w-]{16}`)
)

// validateSetting checks a header's value or a text in extraBody, and never repeats it.
func validateSetting(key, name, text string, isCredential bool) error {
	references := reference.FindAllStringSubmatch(text, -1)
	literal := reference.ReplaceAllLiteralString(text, "")
	holdsSecret := isCredential && (len(references) == 0 && literal != "" || keyLike.MatchString(literal))
	for _, match := range references {
		holdsSecret = holdsSecret || keyLike.MatchString(match[1])
	}
	switch {
	case holdsSecret || secretValue.MatchString(literal):
		return invalid(key, `must not hold the secret of %s itself, since this file is copied into run records: `+
			`put it in an environment variable, and write "${NAME}" or "Bearer ${NAME}"`, excerpt(name))
	case strings.Contains(literal, "${"):
		return invalid(key, `has a "${" in %s that names no environment variable: write "${NAME}"`, excerpt(name))
	}
	return nil
}

// environment is what one call has read from environment variables. All of it counts as secret.
type environment struct {
	key    apiKey
	values map[string]string // of the references in headers and extraBody
}

func readEnvironment(c Config) (env environment, err error) {
	if env.key, err = readKey(c.APIKeyEnv); err != nil {
		return env, err
	}
	env.values = map[string]string{}
	for _, name := range c.variables() {
		switch value := strings.TrimSpace(os.Getenv(name)); {
		case value == "":
			return env, fmt.Errorf("set the environment variable %s, which headers or extraBody names", name)
		case hasOddCharacter(value):
			return env, fmt.Errorf("the variable %s has a line break or another odd character: copy it again", name)
		default:
			env.values[name] = value
		}
	}
	return env, nil
}

// variables returns the names that headers and extraBody refer to, in order.
func (c Config) variables() (names []string) {
	collect := func(_, text string) string {
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
		return text
	}
	for name, value := range c.headers() {
		collect(name, value)
	}
	mapTexts("", c.extraFields(), collect)
	slices.Sort(names)
	return slices.Compact(names)
}

func (env environment) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string { return env.values[match[2:len(match)-1]] })
}

// secrets puts the longest first, or removing one that is part of another would leave the rest of that one.
func (env environment) secrets() []apiKey {
	all := []apiKey{env.key}
	for _, name := range slices.Sorted(maps.Keys(env.values)) {
		// A variable may hold "Bearer TOKEN", of which a server repeats only the token.
		value := env.values[name]
		all = append(all, apiKey(value), apiKey(value[strings.LastIndexByte(value, ' ')+1:]))
	}
	slices.SortStableFunc(all, func(a, b apiKey) int { return cmp.Compare(len(b), len(a)) })
	return slices.Compact(all)
}

func (env environment) redactResult(r Result) Result {
	for _, secret := range env.secrets() {
		r = secret.redactResult(r)
	}
	return r
}

// redactError removes whole secrets first, or the search for pieces of one could break up another.
func (env environment) redactError(text string) string {
	for _, secret := range env.secrets() {
		if secret != "" {
			text = secret.redact(text)
		}
	}
	for _, secret := range env.secrets() {
		text = secret.redactPieces(text)
	}
	return text
}
