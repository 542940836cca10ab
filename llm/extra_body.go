package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// reservedFields are those that the prompt, its limits or the reading of the reply depend on, each with its fix.
var reservedFields = map[string]string{
	"model":                 `use the key "model"`,
	"max_tokens":            `use the key "maxTokens"`,
	"max_completion_tokens": `use the key "maxTokens"`,
	"messages":              `use the agent's "system" and "task"`,
	"system":                `use the agent's "system"`,
	"tools":                 `use the agent's "tools"`,
	"stream":                "remove it, since replies are read whole",
}

var credentialField = pattern(
	`^(key|token|authorization)$|(api|access|secret).?key$|(api|access|auth|bearer).?token$|secret$|password$`)

// extraFields decodes ExtraBody. It gives nil for one that is empty or no JSON object.
func (c Config) extraFields() (fields object) {
	if c.ExtraBody == "" || !json.Valid([]byte(c.ExtraBody)) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(c.ExtraBody))
	decoder.UseNumber() // a seed may be too long for a float
	_ = decoder.Decode(&fields)
	return fields
}

func (c Config) validateExtraBody() error {
	fields := c.extraFields()
	if fields == nil && c.ExtraBody != "" {
		return invalid("extraBody", `is not a JSON object: write it like {"top_p": 0.9}`)
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if fix, reserved := reservedFields[name]; reserved {
			errs = append(errs, invalid("extraBody", "cannot set %s: %s", name, fix))
		}
	}
	mapTexts("", fields, func(name, text string) string {
		errs = append(errs, validateSetting("extraBody", name, text, credentialField.MatchString(name)))
		return text
	})
	return errors.Join(errs...)
}

// mapTexts replaces, in place, each text within a decoded value. name is the nearest key.
func mapTexts(name string, value any, replace func(name, text string) string) any {
	switch value := value.(type) {
	case string:
		return replace(name, value)
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = mapTexts(key, value[key], replace)
		}
	case []any:
		for i, item := range value {
			value[i] = mapTexts(name, item, replace)
		}
	}
	return value
}

func (c Config) addExtraFields(body object, env environment) error {
	fields := c.extraFields()
	mapTexts("", fields, func(_, text string) string { return env.expand(text) })
	return mergePatch(body, fields)
}

// mergePatch follows RFC 7396: objects are merged, and null removes a field. What the patch does not reach stays
// encoded, so that a schema keeps the order of its keys.
func mergePatch(target, patch object) error {
	for name, value := range patch {
		inner, isObject := value.(object)
		switch {
		case value == nil:
			delete(target, name)
		case !isObject:
			target[name] = value
		default:
			merged, err := mergedObject(target[name], inner)
			if err != nil {
				return err
			}
			target[name] = merged
		}
	}
	return nil
}

func mergedObject(target any, patch object) (json.RawMessage, error) {
	encoded, err := json.Marshal(target)
	members := object{}
	if bytes.HasPrefix(encoded, []byte("{")) {
		members, err = splitObject(bytes.NewReader(encoded))
	}
	if err == nil {
		err = mergePatch(members, patch)
	}
	if err != nil {
		return nil, err
	}
	return joinObject(members)
}

// extraFieldIn returns a field of ExtraBody that a complaint names, if there is one.
func (c Config) extraFieldIn(complaint string) (string, bool) {
	for _, name := range slices.Sorted(maps.Keys(c.extraFields())) {
		if regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).MatchString(complaint) {
			return name, true
		}
	}
	return "", false
}
