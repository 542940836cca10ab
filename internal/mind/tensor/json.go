package tensor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Parse reads {"axes": […], "data": nested lists}. Any other JSON value is a tensor with no axes.
func Parse(raw json.RawMessage) (t Tensor[json.RawMessage], err error) {
	var keys map[string]json.RawMessage
	if json.Unmarshal(raw, &keys) != nil || len(keys) != 2 || keys["axes"] == nil || keys["data"] == nil {
		return Scalar(raw), nil
	}
	t.Shape, err = parseAxes(keys["axes"])
	if err != nil {
		return t, err
	}
	t.Cells = []json.RawMessage{keys["data"]}
	for i := range t.Shape {
		t.Cells, t.Shape[i].Length, err = unnest(t.Cells, t.Shape[i].Name)
		if err != nil {
			return t, err
		}
		if err := t.Shape.check(); err != nil {
			return t, err
		}
	}
	return t, nil
}

func parseAxes(raw json.RawMessage) (shape Shape, err error) {
	var names []string
	if json.Unmarshal(raw, &names) != nil || slices.Contains(names, "") {
		return nil, errors.New(`"axes" must be a list of names`)
	}
	for _, name := range names[:min(len(names), MaxAxes+1)] {
		if shape.find(name) >= 0 {
			return nil, fmt.Errorf("the axis %.40q is named twice", name)
		}
		shape = append(shape, Axis{Name: name})
	}
	return shape, shape.check()
}

// unnest takes one level of lists away.
func unnest(lists []json.RawMessage, axis string) (cells []json.RawMessage, length int, err error) {
	for i, list := range lists {
		var items []json.RawMessage
		if json.Unmarshal(list, &items) != nil || !bytes.HasPrefix(list, []byte("[")) {
			return nil, 0, fmt.Errorf(`"data" needs a list along the axis %.40q, and has %.40s`, axis, list)
		}
		if i > 0 && len(items) != length {
			return nil, 0, fmt.Errorf(`"data" has lists of %d and of %d along the axis %.40q`, length, len(items), axis)
		}
		cells, length = append(cells, items...), len(items)
	}
	return cells, length, nil
}

// Axes returns the names of the axes.
func (s Shape) Axes() []string {
	names := make([]string, len(s))
	for i, axis := range s {
		names[i] = axis.Name
	}
	return names
}

// Data returns the cells as nested lists.
func (t Tensor[T]) Data() any {
	if len(t.Shape) == 0 {
		return t.Cells[0]
	}
	lists, inner := make([]any, t.Shape[0].Length), t.Shape[1:]
	for i := range lists {
		lists[i] = Tensor[T]{inner, t.Cells[i*inner.Size() : (i+1)*inner.Size()]}.Data()
	}
	return lists
}
