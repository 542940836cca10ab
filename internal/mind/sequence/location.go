package sequence

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/mind/tensor"
)

const (
	scriptLocation = "script_location"
	promptLocation = "prompt_location"
)

// wrapped also matches near misses, which must not pass as inputs.
var wrapped = regexp.MustCompile(`(?si)^\s*%\{\s*((?:script|prompt)\W?_?location)\s*\}(?:\((.*)\)\s*$)?`)

// TakeLocations moves %{script_location}(path) and %{prompt_location}(path) out of the values. Only
// what comes from configuration or an admin may pass through it: elsewhere such a value is mere text.
func TakeLocations(s agent.Sequence) (agent.Sequence, error) {
	values := s.Values
	s.Values = nil
	for _, raw := range values {
		kind, paths, err := unwrap(raw)
		into := map[string]*json.RawMessage{scriptLocation: &s.ScriptLocation, promptLocation: &s.PromptLocation}[kind]
		switch {
		case err != nil:
			return s, invalid("values: %v", err)
		case into == nil && kind != "":
			return s, invalid("values: %q is unknown: write %s or %s", kind, scriptLocation, promptLocation)
		case into == nil:
			s.Values = append(s.Values, raw)
		case *into != nil:
			return s, invalid("values: %s is given twice", kind)
		default:
			*into = paths
		}
	}
	return s, nil
}

// unwrap returns the kind "" for an ordinary value.
func unwrap(raw json.RawMessage) (kind string, paths json.RawMessage, err error) {
	cells, err := tensor.Parse(raw)
	if err != nil {
		return "", nil, nil // Check says what is wrong with it
	}
	kinds := map[string]bool{}
	bare, _ := tensor.Map(cells, func(cell json.RawMessage) (string, error) {
		var text string
		_ = json.Unmarshal(cell, &text) // what is no text is no location
		parts := append(wrapped.FindStringSubmatch(text), "", "", "")
		kind, kinds[parts[1]] = parts[1], true
		return parts[2], nil
	})
	if len(kinds) > 1 {
		return "", nil, fmt.Errorf("a tensor that holds a %s or %s can hold nothing else", scriptLocation, promptLocation)
	}
	paths, err = json.Marshal(map[string]any{"axes": bare.Shape.Axes(), "data": bare.Data()})
	return kind, paths, err
}

func parseLocations(raw json.RawMessage) (tensor.Tensor[string], error) {
	if raw == nil {
		return tensor.Scalar(""), nil
	}
	return parseTexts(raw, checkPath)
}

func checkPath(written string) (string, error) {
	name := path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
	switch extension := strings.ToLower(path.Ext(name)); {
	case !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, ":\x00\n"):
		return "", fmt.Errorf(`%.80q is not a path inside the agora's folder: write it like %%{%s}(scripts/price.py)`,
			written, scriptLocation)
	case strings.Contains("/"+name, "/."):
		return "", fmt.Errorf("%.80q is a hidden file, and those are never read", written)
	case strings.HasPrefix(strings.ToLower(name), "prompts/imperative_python_"):
		return "", fmt.Errorf("%.80q is kept for the translation prompts", written)
	case extension == ".json" || extension == originSuffix:
		return "", fmt.Errorf("%.80q ends in %s, as only the agora's own files may", written, path.Ext(name))
	}
	return name, nil
}
