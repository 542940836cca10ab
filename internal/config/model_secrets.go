package config

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/agora/agora/llm"
)

// maskedSecret is refused wherever it stands, so an entry stays at fault once its secret is masked.
const maskedSecret = "Bearer [removed]"

// maskSecrets keeps a key that was written into models.JSON out of a run's copy of that file. Such an entry is at
// fault, but a run that uses another model goes ahead.
func (files Files) maskSecrets() error {
	name, document := files.document(path.Join(configurationsDir, modelsFile))
	entries, _ := document.(map[string]any)
	masked := false
	for _, entry := range entries {
		keys, _ := entry.(map[string]any)
		for key := range keys {
			masked = maskModelKey(keys, key) || masked
		}
	}
	if !masked {
		return nil
	}
	return files.SetJSON(name, entries)
}

// maskModelKey masks a value if it is refused and may hold a secret, and reports whether it did.
func maskModelKey(keys map[string]any, key string) (masked bool) {
	text, _ := keys[key].(string)
	members, isObject := keys[key].(map[string]any)
	isExtra := key == "headers" || key == "extraBody"
	switch {
	case keys[key] == nil:
	case isExtra && isObject:
		for name, member := range members {
			if refusesMember(key, name, member) {
				members[name], masked = maskedSecret, true
			}
		}
	case key == "baseUrl" && strings.ContainsAny(text, "@?"):
		keys[key], masked = "https://removed@host.invalid", true
	case isExtra, !slices.Contains(modelKeys, key),
		key == "apiKeyEnv" && refuses(llm.Config{APIKeyEnv: strings.TrimSpace(text)}):
		keys[key], masked = maskedSecret, true
	}
	return masked
}

func refusesMember(key, name string, member any) bool {
	if key == "extraBody" {
		body, _ := json.Marshal(map[string]any{name: member}) // it was read from JSON
		return refuses(llm.Config{ExtraBody: string(body)})
	}
	switch member := member.(type) {
	case string:
		return refuses(llm.Config{Headers: &llm.Headers{name: strings.TrimSpace(member)}})
	case json.Number:
		return refuses(llm.Config{Headers: &llm.Headers{name: member.String()}})
	case bool, nil:
		return false
	}
	return true
}

func refuses(setting llm.Config) bool {
	setting.Provider, setting.Model = "openai", "any"
	return setting.Validate() != nil
}
