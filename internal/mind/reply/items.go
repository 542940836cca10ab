package reply

import "fmt"

// readListMembers takes in each value of the list's key, so that a repeated key counts as two objects would.
func (f *findings) readListMembers(object value, where place) error {
	lists := f.valuesOf(object, f.shape.List)
	if len(lists) > 1 {
		where.inCall, where.ownCall = false, false
	}
	for _, list := range lists {
		items, err := f.elementsOf(f.decoded(list))
		if err != nil {
			return err
		}
		if err := f.addCandidate(items, where); err != nil {
			return err
		}
	}
	return nil
}

func (f *findings) elementsOf(list value) ([]value, error) {
	switch {
	case list.kind == kindList:
		return list.elements, nil
	case f.shape.isItem(list):
		f.noteSingleItem()
		return []value{list}, nil
	}
	return nil, fmt.Errorf("%q must be a list of objects, not %s: write %s",
		f.shape.List, excerpt(string(list.appendJSON(nil))), f.shape.outline())
}

// decoded gives the value that a string spells out in full. Any other value it gives as it is.
func (f *findings) decoded(v value) value {
	if v.kind != kindString {
		return v
	}
	inner, isWhole := parseWhole(v.text())
	if !isWhole {
		return v
	}
	f.repairs.add(noteEncoded)
	f.repairs.add(inner.repairs...)
	return inner.value
}

func (f *findings) noteSingleItem() {
	if f.shape.Single {
		return
	}
	f.repairs.add(fmt.Sprintf("read a single %s as the list of %s", f.shape.ItemKey, f.shape.List))
}

func (f *findings) addBareList(list value, where place) error {
	f.repairs.add("read a bare list as " + f.shape.List)
	return f.addCandidate(list.elements, where)
}

func (f *findings) addCandidate(elements []value, where place) error {
	items := make([]value, len(elements))
	for i, element := range elements {
		item := f.decoded(element)
		if item.kind != kindObject {
			return fmt.Errorf("element %d of %q must be an object, not %s: write %s",
				i+1, f.shape.List, excerpt(string(item.appendJSON(nil))), f.shape.outline())
		}
		if key, found := item.contradictedKey(); found {
			return fmt.Errorf("element %d of %q has two different values for %s: give each key once",
				i+1, f.shape.List, excerpt(key))
		}
		f.respellItemKey(item)
		items[i] = item
	}
	f.candidates = append(f.candidates, candidate{items: items, place: where, run: f.breaks})
	return nil
}

func (f *findings) respellItemKey(item value) {
	key := f.shape.ItemKey
	for i, m := range item.members {
		if m.name != key && isOneOf(m.name, key) {
			f.repairs.add(noteLetterCase)
			item.members[i] = newMember(key, m.value)
		}
	}
}
