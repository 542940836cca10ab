package reply

import (
	"fmt"
	"slices"
	"strings"
)

// Shape describes the object wanted.
type Shape struct {
	// Function is the name under which the object was asked for, such as "submit_plan".
	Function string
	// List is the key that the object must have, such as "actions". Its value is a list of objects.
	List string
	// ItemKey is a key that marks one element of that list, such as "action". It serves to recognise elements
	// written without the object around them; inside the list, an element need not have it.
	ItemKey string
	// Extras are the object's other keys, such as "results".
	Extras []string
	// Single says that one element by itself is what was asked for, so that reading it as the list is no repair.
	Single bool
}

func (s Shape) outline() string {
	return fmt.Sprintf(`{%q: [{%q: ...}]}`, s.List, s.ItemKey)
}

func (s Shape) isItem(v value) bool {
	return v.has(s.ItemKey) && !v.has(s.List)
}

func (s Shape) isItemList(v value) bool {
	return slices.ContainsFunc(v.elements, s.isItem)
}

// isBare tells items that were written without the object around them.
func (s Shape) isBare(v value) bool {
	return s.isItem(v) || s.isItemList(v)
}

// hasItem looks at every depth.
func (s Shape) hasItem(v value) bool {
	return s.isItem(v) || slices.ContainsFunc(v.elements, s.hasItem) ||
		slices.ContainsFunc(v.members, func(m member) bool { return s.hasItem(m.value) })
}

// mayBeIn tells a string that could spell out the object from one that is only talk.
func (s Shape) mayBeIn(text string) bool {
	text = strings.ToLower(text)
	return strings.ContainsAny(text, "{[") &&
		(strings.Contains(text, strings.ToLower(s.List)) || strings.Contains(text, strings.ToLower(s.ItemKey)))
}

func (s Shape) isExtrasOnly(v value) bool {
	return len(v.members) > 0 && !slices.ContainsFunc(v.members, func(m member) bool {
		return !isOneOf(m.name, s.Extras...)
	})
}

func isOneOf(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}
