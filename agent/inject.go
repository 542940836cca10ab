package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/agora/agora/internal/spell"
)

// State is what an instruction's placeholders can name.
type State struct {
	// Values holds the variables. Those of the agora, of the agent across
	// conversations and of this step have keys such as "app:x", "user:x" and "temp:x".
	Values map[string]any
	// Folder is the agora's folder.
	Folder fs.FS
}

const (
	artifactPrefix = "artifact."
	maxInjected    = 4 * maxInstruction
	placeholderKey = `\s*(artifact\.[\pL\pN_][\pL\pN_./-]*|(?:(?:app|user|temp):)?[\pL_][\pL\pM\pN_]*(?:\.[\pL\pM\pN_]+)*)(\??)\s*`
)

// The first alternative is the escape {{name}}.
var placeholderSyntax = regexp.MustCompile(`^(?:\{\{` + placeholderKey + `\}\}|\{` + placeholderKey + `\})`)

// placeholder is text[start:end]. An escaped one has no key.
type placeholder struct {
	start, end int
	key        string
	optional   bool
}

// placeholdersIn tries the pattern only at braces, since every prompt is searched at every step.
func placeholdersIn(text string) (found []placeholder) {
	for start := 0; ; start++ {
		brace := strings.IndexByte(text[start:], '{')
		if brace < 0 {
			return found
		}
		start += brace
		parts := placeholderSyntax.FindStringSubmatch(text[start:])
		// ${name} belongs to other languages.
		if parts != nil && (parts[3] == "" || !strings.HasSuffix(text[:start], "$")) {
			found = append(found, placeholder{start, start + len(parts[0]), parts[3], parts[4] != ""})
			start += len(parts[0]) - 1
		}
	}
}

// Inject fills in the placeholders of a text: {name}, {a.b}, {app:x}, {user:x},
// {temp:x} and {artifact.NAME}. A missing one is an error unless it ends in "?".
// {{name}} gives {name}. Other braces, and whatever is filled in, stay as they are.
func Inject(text string, state State) (string, error) {
	var parts []string
	size, done := len(text), 0
	for _, p := range placeholdersIn(text) {
		value := text[p.start+1 : p.end-1]
		if p.key != "" {
			var err error
			value, err = state.text(p.key)
			size += len(value)
			if size > maxInjected {
				err = fmt.Errorf("filling in {%s} passes the limit of %d KiB", p.key, maxInjected>>10)
			}
			if err != nil && (!p.optional || !errors.Is(err, fs.ErrNotExist)) {
				return "", err
			}
		}
		parts, done = append(parts, text[done:p.start], value), p.end
	}
	return strings.Join(append(parts, text[done:]), ""), nil
}

// Placeholders returns the keys that Inject needs for a text: those without "?".
func Placeholders(text string) (keys []string) {
	for _, p := range placeholdersIn(text) {
		if p.key != "" && !p.optional {
			keys = append(keys, p.key)
		}
	}
	return keys
}

// missingKey counts as fs.ErrNotExist, like a missing artifact.
type missingKey struct{ key, hint string }

func (m missingKey) Error() string {
	return fmt.Sprintf("the placeholder {%s} has no value (write {%[1]s?} if it may be missing, "+
		"or {{%[1]s}} for the braces themselves)%s", m.key, m.hint)
}

func (missingKey) Is(target error) bool { return target == fs.ErrNotExist }

func (s State) text(key string) (string, error) {
	if name, ok := strings.CutPrefix(key, artifactPrefix); ok {
		text, err := readText(s.Folder, "artifacts/"+name)
		if err != nil {
			return "", fmt.Errorf("the placeholder {%s}: %w", key, err)
		}
		return text, nil
	}
	var value any = s.Values
	for step := range strings.SplitSeq(key, ".") {
		var err error
		value, err = member(value, key, step)
		if err != nil {
			return "", err
		}
	}
	return render(value)
}

func member(container any, key, step string) (any, error) {
	switch container := container.(type) {
	case map[string]any:
		if value, ok := container[step]; ok {
			return value, nil
		}
		return nil, missingKey{key, spell.Hint(step, slices.Sorted(maps.Keys(container)))}
	case []any:
		if index, err := strconv.Atoi(step); err == nil && index < len(container) {
			return container[index], nil
		}
	}
	return nil, missingKey{key: key}
}

func render(value any) (string, error) {
	switch value := value.(type) {
	case nil:
		return "", nil
	case string:
		return value, nil
	case time.Time:
		return value.Format(time.RFC3339), nil
	case decimal.Decimal:
		return value.StringFixed(max(-value.Exponent(), 0)), nil
	}
	return compactJSON(value)
}

// compactJSON writes a value on one line and leaves <, > and & readable.
func compactJSON(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}
