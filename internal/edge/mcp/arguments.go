package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/wording"
)

// readArguments checks the names and kinds of a call's arguments, and leaves their values to the market.
// An unknown name is refused, since a dropped "max_total" would be a purchase without its ceiling.
func readArguments(raw json.RawMessage, schema *jsonschema.Schema, into any) error {
	if len(raw) > agora.MaxMessage {
		return agora.Errorf(agora.CodeTooLarge, "the arguments have %d bytes: the limit is %d", len(raw), agora.MaxMessage)
	}
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	err := checkNames(raw, schema, "")
	if err != nil {
		return err
	}
	err = json.Unmarshal(raw, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid("%s: a JSON %s does not fit here; see the tool's schema", mismatch.Field, mismatch.Value)
	} else if err != nil {
		return invalid("the arguments are not JSON: %v", err)
	}
	return nil
}

// checkNames finds an unknown or a missing key in a value, whose path in the arguments is given.
func checkNames(raw json.RawMessage, schema *jsonschema.Schema, path string) error {
	switch {
	case isBlank(raw) && path != "":
		return nil
	case schema.Items != nil:
		return checkList(raw, schema.Items, path)
	case schema.Properties == nil:
		return nil
	}
	var values map[string]json.RawMessage
	if json.Unmarshal(raw, &values) != nil {
		return invalid("%san object is needed, with %s", path, namesOf(schema))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		property, known := schema.Properties[name]
		if !known {
			const most = 80
			return invalid("%sthere is no argument %q%s (this takes %s)",
				path, wording.Shorten(name, most), spell.Hint(name, schema.PropertyOrder), namesOf(schema))
		}
		if err := checkNames(values[name], property, path+name+": "); err != nil {
			return err
		}
	}
	for _, name := range schema.Required {
		if isBlank(values[name]) {
			return invalid("%s%s: this argument is required", path, name)
		}
	}
	return nil
}

func checkList(raw json.RawMessage, item *jsonschema.Schema, path string) error {
	var list []json.RawMessage
	if json.Unmarshal(raw, &list) != nil {
		return invalid("%sa list is needed", path)
	}
	for _, value := range list {
		if err := checkNames(value, item, path); err != nil {
			return err
		}
	}
	return nil
}

// isBlank is true of what the market takes as left out.
func isBlank(raw json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`}, string(bytes.TrimSpace(raw)))
}

func namesOf(schema *jsonschema.Schema) string {
	if len(schema.PropertyOrder) == 0 {
		return "no keys"
	}
	return strings.Join(schema.PropertyOrder, ", ")
}

func invalid(format string, args ...any) error {
	return agora.Errorf(agora.CodeInvalid, format, args...)
}
