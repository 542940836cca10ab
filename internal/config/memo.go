package config

// memo holds what was read without a problem from a text or number, since a long price list repeats most of its values.
// Only what is never changed may be kept in it. A nil memo keeps nothing.
type memo map[memoKey]any

type memoKey struct{ label, text string }

func remembered[T any](m memo, v value, read func(value) T) T {
	if m == nil || !v.given() {
		return read(v)
	}
	key := memoKey{v.label, v.node.Text}
	if known, ok := m[key]; ok {
		return known.(T)
	}
	var result T
	if v.readsCleanly(func() { result = read(v) }) {
		m[key] = result
	}
	return result
}
