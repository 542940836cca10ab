package config

import (
	"slices"

	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/spell"
)

type member struct {
	name       string
	key, value value
}

// members returns an object's members in order, but only the first with each key.
func (v value) members() (members []member) {
	for m := range v.distinctMembers {
		members = append(members, member{m.Key.Text, v.child("", m.Key), v.child(m.Key.Text, m.Value)})
	}
	return members
}

// distinctMembers yields an object's members in order, and reports those whose key is repeated.
func (v value) distinctMembers(yield func(jsonfile.Member) bool) {
	if !v.expect(jsonfile.Object) {
		return
	}
	firstLine := map[string]int{}
	for _, m := range v.node.Members {
		name := m.Key.Text
		if line, repeated := firstLine[name]; repeated {
			v.child("", m.Key).fail("the key %s is repeated: it is first on line %d", quote(name), line)
			continue
		}
		firstLine[name] = m.Key.Line
		if !yield(m) {
			return
		}
	}
}

// object is a value whose keys come from a fixed set.
type object struct {
	value
	// fields are few, so a list is searched faster than a map is made. Each line of a catalog has its own.
	fields []field
}

// field is a member of an object, under the known key that it stands for.
type field struct {
	// label is the key as messages show it.
	name, label string
	// key is nil for a value that was written without one.
	key, value *jsonfile.Node
}

// object reports false if the value is no object. The result can be read either way.
func (v value) object(known ...string) (object, bool) {
	if !v.expect(jsonfile.Object) {
		return object{value: v}, false
	}
	o := object{v, make([]field, 0, min(len(v.node.Members), len(known)))}
	for m := range v.distinctMembers {
		name := m.Key.Text
		if slices.Contains(known, name) {
			o.set(field{name, name, m.Key, m.Value})
			continue
		}
		v.child("", m.Key).fail("unknown key %s%s", quote(name), advise(name, known))
		// A misspelt key stands in for the right one, so that this is not also reported as missing.
		if meant, ok := spell.Nearest(name, known); ok && o.index(meant) < 0 {
			o.set(field{meant, name, m.Key, m.Value})
		}
	}
	return o, true
}

// index returns the place of a key among the fields, or -1.
func (o object) index(key string) int {
	return slices.IndexFunc(o.fields, func(f field) bool { return f.name == key })
}

// set adds a field, or replaces the one with its name.
func (o *object) set(f field) {
	if at := o.index(f.name); at >= 0 {
		o.fields[at] = f
	} else {
		o.fields = append(o.fields, f)
	}
}

func (o object) get(key string) value {
	at := o.index(key)
	if at < 0 {
		return value{}
	}
	f := o.fields[at]
	v := o.child(f.label, f.value)
	v.misspelt = f.key != nil && f.key.Text != key
	return v
}

// only returns an object that holds on to nothing but one key. It has no position, so only get may be used on it.
func (o object) only(key string) object {
	kept := object{value: value{file: o.file, problems: o.problems}}
	if at := o.index(key); at >= 0 {
		kept.set(o.fields[at])
	}
	return kept
}

func (o object) has(key string) bool { return o.get(key).given() }

func (o object) require(key string) value {
	if v := o.get(key); v.is(jsonfile.Null) {
		v.fail("it cannot be null")
	} else if o.is(jsonfile.Object) && !v.given() {
		o.fail("the key %q is missing", key)
	}
	return o.get(key)
}

// present returns those of the keys that are given.
func (o object) present(keys ...string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !o.has(key) })
}

// refuse reports those of the keys that are given.
func (o object) refuse(why string, keys ...string) {
	for _, key := range o.present(keys...) {
		at := o.get(key)
		at.node, at.label = o.fields[o.index(key)].key, ""
		at.fail("%q is %s", key, why)
	}
}
