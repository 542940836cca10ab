package config

import (
	"fmt"
	"strings"

	"github.com/agora/agora/internal/jsonfile"
)

// ParseOverride reads PATH=VALUE. A value that is no JSON is text, so that a shell needs no second pair of quotes.
func ParseOverride(setting string) (Override, error) {
	path, text, found := strings.Cut(setting, "=")
	path, text = strings.TrimSpace(path), strings.TrimSpace(text)
	if !found || path == "" || text == "" {
		return Override{}, fmt.Errorf("%s is not PATH=VALUE, such as buyers.budget=20; null removes a key", quote(setting))
	}
	node, err := jsonfile.Parse([]byte(text))
	switch {
	case err == nil:
		return Override{path, value{node: node, problems: new(Problems)}.plain()}, nil
	case strings.ContainsAny(text[:1], `[{"`):
		return Override{}, fmt.Errorf("the value of %s is broken JSON: %w", quote(path), err)
	}
	return Override{path, text}, nil
}
