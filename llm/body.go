package llm

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// splitObject decodes only the top level. So the order of keys within a schema survives,
// and a long prompt is not decoded and encoded again.
func splitObject(source io.Reader) (object, error) {
	var data bytes.Buffer
	if _, err := io.Copy(&data, source); err != nil {
		return nil, err
	}
	whole := data.Bytes()
	decoder, members := jsontext.NewDecoder(&data, jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true)), object{}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var token jsontext.Token
		token, err = decoder.ReadToken()
		if err == nil {
			name := token.String()
			var value jsontext.Value
			value, err = decoder.ReadValue()
			end := int(decoder.InputOffset())
			members[name] = json.RawMessage(whole[end-len(value) : end])
		}
	}
	return members, err
}

// joinObject takes the members that splitObject left as they are.
func joinObject(members object) ([]byte, error) {
	parts := [][]byte{[]byte("{")}
	for i, name := range slices.Sorted(maps.Keys(members)) {
		value, encoded := members[name].(json.RawMessage)
		if !encoded {
			var err error
			value, err = json.Marshal(members[name])
			if err != nil {
				return nil, err
			}
		}
		if i > 0 {
			parts = append(parts, []byte(","))
		}
		quoted, _ := jsontext.AppendQuote(nil, name) // names are valid UTF-8
		parts = append(parts, append(quoted, ':'), value)
	}
	return slices.Concat(append(parts, []byte("}"))...), nil
}
