package llmtest

import (
	"encoding/json"
	"strings"
)

// promptOf joins the message texts of a request in either wire format.
func promptOf(body []byte) string {
	var request struct {
		System   any
		Messages []struct{ Content any }
	}
	if json.Unmarshal(body, &request) != nil {
		return ""
	}
	all := texts(request.System)
	for _, message := range request.Messages {
		all = append(all, texts(message.Content)...)
	}
	return strings.Join(all, "\n\n")
}

// texts reads content that is a string or a list of text blocks.
func texts(content any) (all []string) {
	switch content := content.(type) {
	case string:
		return []string{content}
	case object:
		return texts(content["text"])
	case []any:
		for _, block := range content {
			all = append(all, texts(block)...)
		}
	}
	return all
}
