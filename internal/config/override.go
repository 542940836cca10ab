package config

import (
	"fmt"
	"strings"
)

// ParseOverride reads PATH=VALUE. A value that is no JSON is text, so that a shell needs no second pair of quotes.
func ParseOverride(setting string) (Override, error) {
	path, text, found := strings.Cut(setting, "=")
	path, text = strings.TrimSpace(path), strings.TrimSpace(text)
	if !found || path == "" || text == "" {
		return Override{}, fmt.Errorf("%s is not PATH=VALUE, such as buyers.budget=20; null removes a key", quote(setting))
	}
	if text == "null" {
		return Override{Path: path}, nil
	}
	var faults Faults
	if v := parse("its value", []byte(text), &faults); len(faults) == 0 {
		return Override{path, v.plain()}, nil
	}
	if strings.ContainsAny(text[:1], `[{"`) {
		return Override{}, fmt.Errorf("%s: %w", path, faults)
	}
	return Override{path, text}, nil
}
