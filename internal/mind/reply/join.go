package reply

import (
	"cmp"
	"slices"
	"strconv"
)

// orderKey numbers the items.
const orderKey = "orderNo"

// join makes one list of several, if they are its parts and not answers that compete. It returns the repair's note.
func join(candidates []candidate) (items []value, note string, joined bool) {
	for _, c := range candidates {
		items = append(items, c.items...)
	}
	all := func(is func(candidate) bool) bool {
		return !slices.ContainsFunc(candidates, func(c candidate) bool { return !is(c) })
	}
	numbered, unique := numbering(items)
	adjacent := all(func(c candidate) bool { return c.run == candidates[0].run })
	switch {
	case all(func(c candidate) bool { return c.inCall }) && numbered == len(items) && unique:
		return items, "joined parallel calls", true
	case !adjacent:
		return nil, "", false
	case all(func(c candidate) bool { return c.ownCall && startsAfresh(c.items) }) && !repeatEachOther(candidates):
		return renumbered(candidates), "joined parallel calls in the order written", true
	case all(func(c candidate) bool { return c.bare }) && unique:
		return items, "joined objects that were written one after another", true
	}
	return nil, "", false
}

// orderOf reads an item's number, under any spelling of its key.
func orderOf(item value) (number int, numbered bool) {
	i := slices.IndexFunc(item.members, isOrder)
	if i < 0 {
		return 0, false
	}
	number, err := strconv.Atoi(item.members[i].value.text())
	return number, err == nil
}

func isOrder(m member) bool { return squash(m.name) == squash(orderKey) }

// numbering counts the items with a number, and reports whether no number comes twice.
func numbering(items []value) (numbered int, unique bool) {
	taken := map[int]bool{}
	for _, item := range items {
		if number, has := orderOf(item); has {
			taken[number] = true
			numbered++
		}
	}
	return numbered, len(taken) == numbered
}

// startsAfresh reports whether a call counts its own items from the start, or not at all.
func startsAfresh(items []value) bool {
	numbered, _ := numbering(items)
	return numbered == 0 || slices.ContainsFunc(items, func(item value) bool {
		number, has := orderOf(item)
		return has && number <= 1
	})
}

// repeatEachOther reports whether two calls share an item. The later one is then a revision, not a continuation.
func repeatEachOther(candidates []candidate) bool {
	owners := map[string]int{}
	for i, c := range candidates {
		for _, item := range c.items {
			mark := withoutOrder(item).fingerprint()
			if owner, seen := owners[mark]; seen && owner != i {
				return true
			}
			owners[mark] = i
		}
	}
	return false
}

func withoutOrder(item value) value {
	item.members = slices.DeleteFunc(slices.Clone(item.members), isOrder)
	return item
}

// renumbered puts each call's items in their own order, and counts on from call to call. An item without a number
// stays behind the one before it, and gets none.
func renumbered(candidates []candidate) (items []value) {
	type ranked struct {
		item     value
		rank     int
		numbered bool
	}
	for _, c := range candidates {
		own, rank := make([]ranked, len(c.items)), 0
		for i, item := range c.items {
			number, has := orderOf(item)
			if has {
				rank = number
			}
			own[i] = ranked{item, rank, has}
		}
		slices.SortStableFunc(own, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
		for _, next := range own {
			if next.numbered {
				number := newMember(orderKey, value{literal: strconv.Itoa(len(items) + 1)})
				next.item.members = append([]member{number}, withoutOrder(next.item).members...)
			}
			items = append(items, next.item)
		}
	}
	return items
}
