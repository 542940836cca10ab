package reply

import (
	"fmt"
	"strings"
)

// maxEncodings bounds how often JSON may be written as a string inside JSON.
const maxEncodings = 4

// wrapperKeys plainly hold the answer. Others may not: a list under "anyOf" or "history" means something else.
var wrapperKeys = []string{
	"plan", "steps", "response", "reply", "answer", "output", "result", "data", "json", "properties",
	"arguments", "parameters", "function", "function_call", "tool_call", "tool_calls",
}

// findings gathers everything in a reply that could be the object or a part of it.
type findings struct {
	shape      Shape
	candidates []candidate
	extras     map[string][]value
	extraCount int
	repairs    notes
	// breaks counts the places so far at which one answer may have ended and another begun.
	breaks int
}

// candidate is one list of items.
type candidate struct {
	items []value
	place
	// run is the same for candidates with no break between them.
	run int
}

// place is where in the reply a value stands.
type place struct {
	// inCall tells that the text has calls, and ownCall that this very value is the arguments of one.
	inCall, ownCall bool
	// bare tells an item that stands by itself in the text.
	bare      bool
	cutOff    bool
	encodings int
}

func newFindings(shape Shape) *findings {
	return &findings{shape: shape, extras: map[string][]value{}}
}

func (f *findings) count() int { return len(f.candidates) + f.extraCount }

// readValue takes in a value if it is the object in some form, and passes over one that is unrelated.
func (f *findings) readValue(v value, where place) error {
	switch v.kind {
	case kindObject:
		return f.readObject(v, where)
	case kindList:
		return f.readList(v, where)
	case kindString:
		return f.readEncoded(v.text(), where)
	default:
		return nil
	}
}

func (f *findings) readObject(object value, where place) error {
	if f.shape.isItem(object) {
		f.noteSingleItem()
		return f.addCandidate([]value{object}, where)
	}
	if f.shape.isExtrasOnly(object) {
		f.repairs.add("joined a second object to the first")
		f.addExtras(object)
		return nil
	}
	before := len(f.candidates)
	var err error
	switch name, arguments, isCall := asCall(object); {
	case object.has(f.shape.List):
		err = f.readListMembers(object, where)
	case isCall:
		err = f.readWrittenCall(name, arguments, where)
	default:
		err = f.readWrapper(object, where)
	}
	if len(f.candidates) > before {
		f.addExtras(object)
	}
	return err
}

func (f *findings) readList(list value, where place) error {
	if f.shape.isItemList(list) {
		return f.addBareList(list, where)
	}
	before := len(f.candidates)
	for _, element := range list.elements {
		if element.kind != kindObject {
			continue
		}
		if err := f.readObject(element, where); err != nil {
			return err
		}
	}
	if len(f.candidates) > before {
		f.repairs.add("took the object out of a list")
	}
	return nil
}

func (f *findings) readEncoded(text string, where place) error {
	if !f.shape.mayBeIn(text) {
		return nil
	}
	if where.encodings == maxEncodings {
		return fmt.Errorf("the JSON is a string inside a string: write a plain object, %s", f.shape.outline())
	}
	f.repairs.add(noteEncoded)
	return f.readText(text, place{inCall: where.inCall, ownCall: where.ownCall, encodings: where.encodings + 1})
}

func (f *findings) readWrapper(object value, where place) error {
	before := len(f.candidates)
	for _, m := range object.members {
		if !f.wraps(m, len(object.members) == 1) {
			continue
		}
		if len(f.candidates) > before {
			f.breaks++
		}
		if err := f.readValue(m.value, where); err != nil {
			return err
		}
	}
	if len(f.candidates) > before {
		f.repairs.add("took the object out of a wrapper")
	}
	return nil
}

func (f *findings) wraps(m member, alone bool) bool {
	if isOneOf(m.name, wrapperKeys...) || strings.EqualFold(m.name, f.shape.Function) {
		return true
	}
	return alone && m.value.has(f.shape.List) && !isOneOf(m.name, reasoningNames...)
}

func (f *findings) addExtras(object value) {
	for _, key := range f.shape.Extras {
		for _, v := range f.valuesOf(object, key) {
			f.extras[key] = append(f.extras[key], v)
			f.extraCount++
		}
	}
}

// valuesOf gives every value that an object has for a key, in any letter case.
func (f *findings) valuesOf(object value, key string) (values []value) {
	for _, m := range object.members {
		if !strings.EqualFold(m.name, key) {
			continue
		}
		if m.name != key {
			f.repairs.add(noteLetterCase)
		}
		values = append(values, m.value)
	}
	return values
}
