package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agora/agora/internal/jsonfile"
)

// value is a place in a file, which notes what is wrong with it when it is
// read. Reading one that was left out, or is null, gives nothing and no problem.
type value struct {
	node *jsonfile.Node
	file string
	// label is the nearest key, with which its messages start.
	label string
	// misspelt says that its key is already reported, and only guessed.
	misspelt bool
	problems *Problems
}

// schemaKey lets editors find a JSON Schema. It means nothing here.
const schemaKey = "$schema"

// parse returns a file's one value without its schemaKey, or one that is not given if it has none.
func parse(file string, data []byte, problems *Problems) value {
	return parseUpTo(file, data, jsonfile.MaxBytes, problems)
}

func parseUpTo(file string, data []byte, limit int, problems *Problems) value {
	node, err := jsonfile.ParseUpTo(data, limit)
	if syntax, ok := errors.AsType[*jsonfile.Error](err); ok {
		*problems = append(*problems, Problem{file, syntax.Line, syntax.Column, syntax.Message})
		return value{}
	}
	if err != nil || node.Kind != jsonfile.Object {
		problems.add(file, "the file must contain one object, in { }")
		return value{}
	}
	node.Members = slices.DeleteFunc(node.Members, func(m jsonfile.Member) bool { return m.Key.Text == schemaKey })
	return value{node: node, file: file, problems: problems}
}

func (v value) child(label string, node *jsonfile.Node) value {
	return value{node: node, file: v.file, label: label, problems: v.problems}
}

func (v value) given() bool { return v.node != nil && v.node.Kind != jsonfile.Null }

func (v value) is(kind jsonfile.Kind) bool { return v.node != nil && v.node.Kind == kind }

// origin returns "file:line".
func (v value) origin() string { return fmt.Sprintf("%s:%d", v.file, v.node.Line) }

func (v value) fail(format string, args ...any) {
	if v.misspelt {
		return
	}
	message := fmt.Sprintf(format, args...)
	if v.label != "" {
		message = excerpt(v.label) + ": " + message
	}
	*v.problems = append(*v.problems, Problem{v.file, v.node.Line, v.node.Column, message})
}

// check notes err, if there is one, and reports whether all is well.
func (v value) check(err error) bool {
	if err != nil {
		v.fail("%v", err)
	}
	return err == nil
}

func (v value) wrongKind(expected string) { v.fail("expected %s, not %s", expected, v.node.Kind) }

// expect reports whether the value is given and of a kind.
func (v value) expect(kind jsonfile.Kind) bool {
	if v.given() && !v.is(kind) {
		v.wrongKind(string(kind))
	}
	return v.is(kind)
}

// readsCleanly reports whether read found nothing wrong.
func (v value) readsCleanly(read func()) bool {
	before := len(*v.problems)
	read()
	return len(*v.problems) == before
}

// list returns the items of a list that may have up to limit of them.
func (v value) list(limit int) []value {
	if !v.expect(jsonfile.List) {
		return nil
	}
	if len(v.node.Items) > limit {
		v.fail("there are %d entries: the limit is %d", len(v.node.Items), limit)
		return nil
	}
	items := make([]value, 0, len(v.node.Items))
	for _, node := range v.node.Items {
		if item := v.child(v.label, node); item.given() {
			items = append(items, item)
		} else {
			item.fail("an entry cannot be null")
		}
	}
	return items
}

func (v value) isEmptyList() bool { return v.is(jsonfile.List) && len(v.node.Items) == 0 }

// filled reports an empty list, and returns the value.
func (v value) filled() value {
	if v.isEmptyList() {
		v.fail("the list is empty")
	}
	return v
}

// oneOrMore is like list, but takes a value alone as a list of one.
func (v value) oneOrMore(limit int) []value {
	if v.given() && !v.is(jsonfile.List) {
		return []value{v}
	}
	return v.list(limit)
}

// plain returns the value as encoding/json would with UseNumber.
func (v value) plain() any {
	switch v.node.Kind {
	case jsonfile.Null:
		return nil
	case jsonfile.Bool:
		return v.node.Text == "true"
	case jsonfile.Number:
		return json.Number(v.node.Text)
	case jsonfile.List:
		items := make([]any, len(v.node.Items))
		for i, node := range v.node.Items {
			items[i] = v.child(v.label, node).plain()
		}
		return items
	case jsonfile.Object:
		members := map[string]any{}
		for _, m := range v.members() {
			members[m.name] = m.value.plain()
		}
		return members
	}
	return v.node.Text
}

func (v value) raw() json.RawMessage {
	raw, err := json.Marshal(v.plain())
	v.check(err)
	return raw
}

// figure returns a number as it was written, with or without quotes.
func (v value) figure(expected string) (string, bool) {
	if v.is(jsonfile.Number) || v.is(jsonfile.String) {
		return strings.TrimSpace(v.node.Text), true
	}
	if v.given() {
		v.wrongKind(expected)
	}
	return "", false
}
