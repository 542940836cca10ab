package llm

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

type object = map[string]any

// repairs lists each note once. Notes are fixed texts: nothing that a server wrote goes in.
type repairs []string

func (r *repairs) note(text string) {
	if !slices.Contains(*r, text) {
		*r = append(*r, text)
	}
}

const (
	noteRefusal      = "the provider refused or filtered the reply"
	noteUnknownBlock = "skipped a content block of an unknown type"
)

// usage is a reply's token counts by name. Whatever is not a plausible count reads as zero, and so is estimated.
type usage map[string]json.RawMessage

func (u *usage) UnmarshalJSON(data []byte) error {
	_ = json.Unmarshal(data, (*map[string]json.RawMessage)(u)) // bad usage must not spoil a good reply
	return nil
}

func (u usage) count(name string) int {
	const implausible = 1e8
	if n, err := strconv.ParseFloat(strings.Trim(string(u[name]), `"`), 64); err == nil && n > 0 && n < implausible {
		return int(n)
	}
	return 0
}

// rawText gives the value of a JSON string, nothing for null, and any other JSON exactly as it was written.
func rawText(raw json.RawMessage) (text string, wasString bool) {
	if len(raw) == 0 || json.Unmarshal(raw, &text) == nil {
		return text, true
	}
	return string(raw), false
}

// flatten joins the text of a string, a text part or a list of them.
func flatten(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case object:
		return flatten(value["text"])
	case []any:
		var all strings.Builder
		for _, part := range value {
			all.WriteString(flatten(part))
		}
		return all.String()
	}
	return ""
}
