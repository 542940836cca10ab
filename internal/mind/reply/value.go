package reply

import (
	"bytes"
	"encoding/json"
	"strings"
)

type kind uint8

const (
	kindScalar kind = iota // a number, true, false or null
	kindString
	kindList
	kindObject
)

// value is parsed JSON that keeps the order of its keys and the spelling of its strings and numbers.
type value struct {
	kind     kind
	literal  string // of a scalar or a string, as strict JSON
	elements []value
	members  []member
}

type member struct {
	name    string
	literal string // the name as strict JSON
	value   value
}

func newMember(name string, v value) member {
	return member{name: name, literal: quote(name), value: v}
}

// get finds the first member with one of the names, in any letter case.
func (v value) get(names ...string) (value, bool) {
	for _, m := range v.members {
		if isOneOf(m.name, names...) {
			return m.value, true
		}
	}
	return value{}, false
}

func (v value) has(name string) bool {
	_, found := v.get(name)
	return found
}

// text gives a string's contents, or a scalar as written.
func (v value) text() string {
	if v.kind == kindString {
		return unquote(v.literal)
	}
	return v.literal
}

func (v value) isBlank() bool {
	return v.literal == "null" || v.literal == `""` || v.kind == kindList && len(v.elements) == 0
}

// contradictedKey finds a key that an object has twice, with different values.
func (v value) contradictedKey() (name string, found bool) {
	first := make(map[string]value, len(v.members))
	prints := map[string]string{}
	for _, m := range v.members {
		key := strings.ToLower(m.name)
		earlier, repeated := first[key]
		if !repeated {
			first[key] = m.value
			continue
		}
		if prints[key] == "" {
			prints[key] = earlier.fingerprint()
		}
		if prints[key] != m.value.fingerprint() {
			return m.name, true
		}
	}
	return "", false
}

// fingerprint is the same for values that differ only in layout, escapes and the order of keys.
func (v value) fingerprint() string {
	decoder := json.NewDecoder(bytes.NewReader(v.appendJSON(nil)))
	decoder.UseNumber()
	var plain any
	_ = decoder.Decode(&plain) // appendJSON writes only valid JSON
	sorted, _ := json.Marshal(plain)
	return string(sorted)
}

func (v value) appendJSON(out []byte) []byte {
	switch v.kind {
	case kindList:
		out = append(out, '[')
		for i, element := range v.elements {
			out = element.appendJSON(appendComma(out, i))
		}
		return append(out, ']')
	case kindObject:
		out = append(out, '{')
		for i, m := range v.members {
			out = append(appendComma(out, i), m.literal...)
			out = m.value.appendJSON(append(out, ':'))
		}
		return append(out, '}')
	default:
		return append(out, v.literal...)
	}
}

func appendComma(out []byte, index int) []byte {
	if index == 0 {
		return out
	}
	return append(out, ',')
}

func quote(text string) string {
	literal, _ := json.Marshal(text) // a string always has an encoding
	return string(literal)
}

func unquote(literal string) string {
	var text string
	_ = json.Unmarshal([]byte(literal), &text) // the parser makes only valid literals
	return text
}
