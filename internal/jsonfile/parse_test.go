package jsonfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEveryWayOfSavingGivesTheSameNodes(t *testing.T) {
	const plain = "{\"é🫒\": [1.50,\n  \"a\\n\"]}"
	want := &Node{Position: Position{1, 1}, Kind: Object, Members: []Member{{
		Key: &Node{Position: Position{1, 2}, Kind: String, Text: "é🫒"},
		Value: &Node{Position: Position{1, 8}, Kind: List, Items: []*Node{
			{Position: Position{1, 9}, Kind: Number, Text: "1.50"},
			{Position: Position{2, 3}, Kind: String, Text: "a\n"},
		}},
	}}}
	for name, text := range map[string]string{
		"plain":           plain,
		"BOM":             byteOrderMark + plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16LE":        inUTF16(plain, binary.LittleEndian),
		"UTF-16BE":        inUTF16(plain, binary.BigEndian),
		"UTF-16LE, BOM":   inUTF16(byteOrderMark+plain, binary.LittleEndian),
		"UTF-16BE, BOM":   inUTF16(byteOrderMark+plain, binary.BigEndian),
		"comments":        strings.ReplaceAll(plain, ",\n", ", // it's \"one\"\n") + "/* [ */ // no line end",
		"trailing commas": strings.ReplaceAll(plain, "]}", ",],}"),
	} {
		got, err := Parse([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct{ text, at, cause string }{
		{"", "1:1", "empty"},
		{" // nothing\n", "1:1", "empty"},
		{"{\n “a”: 1}", "2:2", "curly quotes"},
		{`{"a": “b”}`, "1:7", "curly quotes"},
		{"{\"a\": \"b”\n}", "1:7", "curly quotes"},
		{`{'a': 1}`, "1:2", "single quotes"},
		{`{a: 1}`, "1:2", "key must be in double quotes"},
		{`{"a": b}`, "1:7", "put text in double quotes"},
		{`{"a": True}`, "1:7", "true, false and null"},
		{`{"a": NaN}`, "1:7", "no NaN"},
		{`{"a": 20$}`, "1:7", "not a JSON number"},
		{`{"a": 2,50}`, "1:9", "cannot contain a comma"},
		{`{"a": }`, "1:7", "value is missing"},
		{`{"a" 1}`, "1:6", "colon"},
		{"{\"a\": 1\n \"b\": 2}", "1:8", "comma is missing"},
		{`{"a": 1,, "b": 2}`, "1:9", "comma too many"},
		{`{"a": 1; "b": 2}`, "1:7", "not a JSON number"},
		{`{"a": "say "hi""}`, "1:13", `written \"`},
		{"{\"a\": [1,\n2}", "2:2", "] to close a list from line 1"},
		{"{\"a\": [1,\n\"b\": 2}", "2:4", "] of the list from line 1"},
		{"[{\"a\": 1,\n{}]", "2:1", "} of the object from line 1"},
		{"{\n\"a\": [1", "2:6", "ends inside a list"},
		{`{} {}`, "1:4", "more after the end"},
		{"{\"a\": \"b\nc\"}", "1:7", "not closed"},
		{"{\"a\": \"b\tc\"}", "1:9", "tab"},
		{`{"a": "C:\dir"}`, "1:10", "backslash"},
		{"{/* a", "1:2", "never closed"},
		{"agoras: [heraklion]", "1:1", "if it is YAML"},
		{"---\nseeds: 3", "1:1", "if it is YAML"},
		{"Here is the file:\n{}", "1:1", "delete what stands before it"},
		{"# note\n{}", "1:1", "not with #"},
		{"{\"a\":\u00a01}", "1:6", "U+00A0"},
		{"```json\n{}\n```", "1:1", "Markdown"},
		{"{\n<<<<<<< HEAD\n}", "2:1", "merge conflict"},
		{"{\r\n\"caf\xe9\": 1}", "2:5", "0xE9 is not UTF-8"},
		{"{\x00\x00\x00}\x00\x00\x00", "1:1", "UTF-32"},
		{inUTF16("{}", binary.LittleEndian) + "x", "1:3", "more after the end"},
		{strings.Repeat("[", 1<<20), "1:33", "limit is 32 levels"},
		{"{}" + strings.Repeat(" ", MaxBytes), "1:1", "limit is 4 MiB"},
	} {
		_, err := Parse([]byte(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), c.at+": ") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want %q at %s", c.text, err, c.cause, c.at)
		}
	}
}

func TestLimitsThemselvesAreAllowed(t *testing.T) {
	deepest := strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth)
	if _, err := Parse([]byte(deepest + strings.Repeat(" ", MaxBytes-len(deepest)))); err != nil {
		t.Error(err)
	}
}

func FuzzParseTakesAllJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -2.5e3, "\u00e9\ud83e", null, true]}`, `{"a": 1,} // c`, "\xff\xfe{\x00", `"`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := Parse(data)
		if err == nil {
			return
		}
		syntax, ok := errors.AsType[*Error](err)
		if !ok || syntax.Line < 1 || syntax.Column < 1 {
			t.Fatalf("the error %v has no position", err)
		}
		if json.Valid(data) && utf8.Valid(data) && !strings.Contains(syntax.Message, "limit") {
			t.Fatalf("valid JSON was refused: %v", err)
		}
	})
}
