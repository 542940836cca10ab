package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Setting is a value for the end of a path of keys.
type Setting struct {
	Path  []string
	Value any
}

// Edit returns a document with some values set, and with its other keys, comments and layout as they were.
// Whatever lies on a path and is no object becomes one. The result is UTF-8.
func Edit(data []byte, settings ...Setting) ([]byte, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	// hujson wants a line break after a comment at the end.
	root, err := hujson.Parse([]byte(strings.TrimRight(text, "\n") + "\n"))
	if err != nil {
		return nil, err
	}
	if _, ok := root.Value.(*hujson.Object); !ok {
		return nil, errors.New("the file must contain one object, in { }")
	}
	for _, s := range settings {
		at := &root
		for depth, key := range s.Path {
			at = memberOf(at, key, depth)
		}
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent(indentation(len(s.Path)), indentation(1))
		if err := encoder.Encode(s.Value); err != nil {
			return nil, err
		}
		at.Value = hujson.Literal(bytes.TrimSpace(encoded.Bytes()))
	}
	if bytes.Contains(data, []byte("\r\n")) {
		return bytes.ReplaceAll(root.Pack(), []byte("\n"), []byte("\r\n")), nil
	}
	return root.Pack(), nil
}

func indentation(depth int) string { return strings.Repeat("  ", depth) }

// memberOf returns the value of a key, which it adds on a line of its own if it is missing.
func memberOf(parent *hujson.Value, key string, depth int) *hujson.Value {
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		object = &hujson.Object{}
		parent.Value = object
	}
	nth := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool {
		name, _ := m.Name.Value.(hujson.Literal)
		return name.String() == key
	})
	if nth >= 0 {
		return &object.Members[nth].Value
	}
	// A comment after the last member stays with that member.
	before := string(bytes.TrimRight(object.AfterExtra, " \t\n")) + "\n" + indentation(depth+1)
	object.AfterExtra = hujson.Extra("\n" + indentation(depth))
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(before), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	})
	return &object.Members[len(object.Members)-1].Value
}
