package mcp

import (
	"encoding"
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/agora/agora/agora"
)

// amount and count are arguments that go to the market as they were written. It reads them
// exactly, from a number or a string, where a float64 on the way would round them.
type (
	amount struct{ json.RawMessage }
	count  struct{ json.RawMessage }
)

// argumentSchema describes a tool's arguments. It has no list of types, which some providers refuse.
func argumentSchema[T any]() *jsonschema.Schema {
	schema := schemaOf[T](typeSchemas{
		reflect.TypeFor[amount](): {AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "number"}}},
		reflect.TypeFor[count]():  {Type: "integer"},
	})
	if schema.Properties == nil {
		// OpenAI refuses a function whose object has no "properties".
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	return schema
}

// resultSchema describes a tool's result. It allows more keys, so that a client that
// has kept the schema goes on working with a later release.
func resultSchema[T any]() *jsonschema.Schema {
	// Goals nest to any depth, which an inferred schema cannot say.
	known := typeSchemas{reflect.TypeFor[[]agora.Goal](): {Type: "array", Items: &jsonschema.Schema{Type: "object"}}}
	known.addTexts(reflect.TypeFor[T](), map[reflect.Type]bool{})
	schema := schemaOf[T](known)
	walk(schema, func(s *jsonschema.Schema) { s.AdditionalProperties = nil })
	return schema
}

type typeSchemas map[reflect.Type]*jsonschema.Schema

// addTexts adds the types within t that are written as a string, such as money.
func (known typeSchemas) addTexts(t reflect.Type, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	switch {
	case t.Kind() == reflect.Pointer:
		known.addTexts(t.Elem(), seen)
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		known[t] = &jsonschema.Schema{Type: "string"}
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		known.addTexts(t.Elem(), seen)
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			known.addTexts(field.Type, seen)
		}
	}
}

func schemaOf[T any](known typeSchemas) *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		panic(err) // T is one of this package's types
	}
	// What is absent is left out, and never null.
	walk(schema, func(s *jsonschema.Schema) {
		if len(s.Types) == 2 && s.Types[0] == "null" {
			s.Type, s.Types = s.Types[1], nil
		}
	})
	return schema
}

func walk(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil {
		return
	}
	visit(s)
	walk(s.Items, visit)
	for _, property := range s.Properties {
		walk(property, visit)
	}
}
