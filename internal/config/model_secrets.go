package config

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agora/agora/llm"
)

// Each of these is refused wherever it stands, so what was invalid stays so once its secret is masked.
const (
	maskedSecret     = "Bearer [removed]"
	maskedHeaderName = "[name removed]"
	maskedFile       = `"The original could not be read. It is left out, since it may hold a secret."` + "\n"
)

// maskSecrets keeps a key that was written into models.JSON out of a run's copy of that file. Such an entry is at
// problem, but a run that uses another model goes ahead. The copy is written from the values that were read, since a
// comment may hold a key too.
func (files Files) maskSecrets() error {
	name, document := files.document(path.Join(configurationsDir, modelsFile))
	data, exists := files[name]
	entries, readable := document.(map[string]any)
	if !exists {
		return nil
	}
	if !readable {
		files[name] = []byte(maskedFile)
		return nil
	}
	for entryName, entry := range entries {
		keys, isObject := entry.(map[string]any)
		if !isObject {
			entries[entryName] = maskedSecret
		}
		for key, setting := range keys {
			keys[key] = maskedSetting(key, setting)
		}
	}
	// With only one value of a repeated key, such an entry would pass for sound.
	root := parse(name, data, new(Problems))
	repeated := repeatedKeys(root)
	for _, entry := range root.members() {
		repeatsWithin := !root.readsCleanly(func() { entry.value.plain() })
		if repeated[entry.name] || repeatsWithin {
			entries[entry.name] = maskedSecret
		}
	}
	return files.SetJSON(name, entries)
}

// maskedSetting returns the value of an entry's key, or a stand-in if that is refused and may hold a secret.
func maskedSetting(key string, setting any) any {
	text, _ := setting.(string)
	members, isObject := setting.(map[string]any)
	_, isList := setting.([]any)
	isExtra := key == "headers" || key == "extraBody"
	switch {
	case setting == nil:
	case isExtra && isObject:
		return maskedMembers(key, members)
	case isExtra, !slices.Contains(modelKeys, key):
		return maskedSecret
	case isObject, isList:
		return []any{}
	case key == "baseUrl" && strings.ContainsAny(text, "@?#"):
		return "https://removed@host.invalid"
	case key == "apiKeyEnv" && refuses(llm.Config{APIKeyEnv: strings.TrimSpace(text)}):
		return maskedSecret
	}
	return setting
}

func maskedMembers(key string, members map[string]any) map[string]any {
	masked := map[string]any{}
	for name, member := range members {
		switch {
		case key == "headers" && !httpguts.ValidHeaderFieldName(name):
			masked[maskedHeaderName] = maskedSecret // the name may be a whole line of curl's
		case refusesMember(key, name, member):
			masked[name] = maskedSecret
		default:
			masked[name] = member
		}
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
