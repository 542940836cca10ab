package reply

import (
	"encoding/json"
	"fmt"
	"slices"
)

// reconcile makes one reading of all that was found, or fails if the parts disagree.
func (f *findings) reconcile() (Reading, error) {
	candidates := distinct(f.candidates, func(c candidate) string {
		return value{kind: kindList, elements: c.items}.fingerprint()
	})
	if len(candidates) < len(f.candidates) {
		f.repairs.add("dropped a repetition")
	}
	items, joined := candidates[0].items, false
	if len(candidates) > 1 {
		var note string
		items, note, joined = join(candidates)
		if !joined {
			return Reading{}, fmt.Errorf("the reply has %d different lists of %q: choose, and write exactly one object, %s",
				len(candidates), f.shape.List, f.shape.outline())
		}
		f.repairs.add(note)
	}
	extras, err := f.reconcileExtras(joined)
	if err != nil {
		return Reading{}, err
	}
	return Reading{Items: encodeItems(items), Extras: extras, Repairs: f.repairs}, nil
}

// reconcileExtras lets a blank value give way to another. The lists of joined calls are joined too.
func (f *findings) reconcileExtras(joined bool) (map[string]json.RawMessage, error) {
	extras := map[string]json.RawMessage{}
	for _, key := range f.shape.Extras {
		given := f.extras[key]
		if len(given) == 0 {
			continue
		}
		telling := slices.DeleteFunc(distinct(given, value.fingerprint), value.isBlank)
		switch {
		case len(telling) == 0:
			extras[key] = given[0].appendJSON(nil)
		case len(telling) == 1:
			extras[key] = telling[0].appendJSON(nil)
		case joined && !slices.ContainsFunc(telling, func(v value) bool { return v.kind != kindList }):
			extras[key] = concatenate(telling).appendJSON(nil)
		default:
			return nil, fmt.Errorf("the reply has %d different values for %q: give it once", len(telling), key)
		}
	}
	return extras, nil
}

func concatenate(lists []value) value {
	all := value{kind: kindList}
	for _, list := range lists {
		all.elements = append(all.elements, list.elements...)
	}
	return all
}

func encodeItems(items []value) []json.RawMessage {
	encoded := make([]json.RawMessage, len(items))
	for i, item := range items {
		encoded[i] = item.appendJSON(nil)
	}
	return encoded
}

// distinct keeps the first of each fingerprint, in a new slice.
func distinct[T any](all []T, fingerprint func(T) string) (kept []T) {
	if len(all) < 2 {
		return slices.Clone(all)
	}
	seen := map[string]bool{}
	for _, one := range all {
		if mark := fingerprint(one); !seen[mark] {
			seen[mark] = true
			kept = append(kept, one)
		}
	}
	return kept
}
