package tensor_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agora/agora/internal/mind/tensor"
)

// combine joins the cells of two tensors.
func combine(first, second string) (string, error) {
	a, err := tensor.Parse(json.RawMessage(first))
	if err != nil {
		return "", err
	}
	b, err := tensor.Parse(json.RawMessage(second))
	if err != nil {
		return "", err
	}
	shape, err := tensor.Broadcast(a.Shape, b.Shape)
	if err != nil {
		return "", err
	}
	joined := tensor.Tensor[string]{Shape: shape}
	for _, at := range shape.Positions() {
		joined.Cells = append(joined.Cells, string(a.At(at))+string(b.At(at)))
	}
	return fmt.Sprint(shape.Axes(), joined.Data()), nil
}

func TestBroadcasting(t *testing.T) {
	const f = `{"axes": ["f"], "data": [1, 2]}`
	wide := `[` + strings.Repeat("0,", 100) + `0]`
	for _, c := range [][3]string{
		{`1`, `[2]`, "[]1[2]"},
		{`{"axes": [], "data": {"axes":[],"data":1}}`, `{"axes":1}`, `[]{"axes":[],"data":1}{"axes":1}`},
		{f, `{"axes": ["v"], "data": [7, 8, 9]}`, "[f v] [[17 18 19] [27 28 29]]"},
		{f, `{"axes": ["f"], "data": [7, [8]]}`, "[f] [17 2[8]]"},
		{f, `{"axes": ["v", "f"], "data": [[3, 4], [5, 6], [7, 8]]}`, "[f v] [[13 15 17] [24 26 28]]"},
		{f, `{"axes": ["v"], "data": []}`, "[f v] [[] []]"},
		{f, `{"axes": ["f"], "data": [1]}`, "lengths 2 and 1"},
		{f, `{"axes": ["v", "v"], "data": [[1]]}`, "named twice"},
		{f, `{"axes": "v", "data": [1]}`, "a list of names"},
		{f, `{"axes": ["v"], "data": null}`, `a list along the axis "v"`},
		{f, `{"axes": ["v", "w"], "data": [[1], [1, 2]]}`, "lists of 1 and of 2"},
		{f, `{"axes": ["1", "2", "3", "4", "5", "6", "7", "8"], "data": []}`, "9 axes"},
		{`{"axes": ["a"], "data": ` + wide + `}`, `{"axes": ["b"], "data": ` + wide + `}`, "the limit is 10000"},
	} {
		got, err := combine(c[0], c[1])
		if err == nil && got != c[2] || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.60s with %.60s: got %s (%v), want %s", c[0], c[1], got, err, c[2])
		}
	}
}
