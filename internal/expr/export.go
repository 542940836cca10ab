package expr

import (
	"bytes"
	"encoding/json"
	"time"
)

// exportHeld returns a deep copy of held made of JSON types only.
func exportHeld(w *Budget, held any, depth int) (any, error) {
	o, err := w.read(held, depth)
	if err != nil {
		return nil, err
	}
	// A number that only passes through keeps its spelling, such as 2.50.
	if written, ok := held.(json.Number); ok && json.Valid([]byte(written)) {
		return written, nil
	}
	return export(w, o, depth)
}

func export(w *Budget, o operand, depth int) (any, error) {
	// Text is shared and not copied, but whoever takes the result will encode it.
	if err := w.spend(len(o.text())/bytesPerStep + o.number().steps()); err != nil {
		return nil, err
	}
	switch o.kind {
	case kindBool:
		return o.truthy(), nil
	case kindNumber:
		return json.Number(o.number().String()), nil
	case kindTime:
		return o.time().Format(time.RFC3339Nano), nil
	case kindList:
		return exportList(w, o.list(), depth)
	case kindObject:
		return exportObject(w, o.object(), depth)
	}
	return o.ref, nil
}

func exportList(w *Budget, items []any, depth int) (_ any, err error) {
	if err := w.spend(len(items)); err != nil {
		return nil, err
	}
	list := make([]any, len(items))
	for i, item := range items {
		list[i], err = exportHeld(w, item, depth+1)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func exportObject(w *Budget, members map[string]any, depth int) (_ any, err error) {
	if err := w.spendOnKeys(members); err != nil {
		return nil, err
	}
	object := make(map[string]any, len(members))
	for key, member := range members {
		object[key], err = exportHeld(w, member, depth+1)
		if err != nil {
			return nil, err
		}
	}
	return object, nil
}

// encodeJSON is json.Marshal that leaves <, > and & readable.
func encodeJSON(v any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}
