package search

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
)

// table maps sorted keys to lists of numbers. The lists lie end to end in one array.
type table struct {
	keys   []string
	starts []int32 // where each key's list begins, and then where the last one ends
	values []int32
}

func (t *table) at(i int) []int32 { return t.values[t.starts[i]:t.starts[i+1]] }

func (t *table) get(key string) []int32 {
	i, found := slices.BinarySearch(t.keys, key)
	if !found {
		return nil
	}
	return t.at(i)
}

// tableBuilder numbers keys as they come. Each list keeps the order in which it was added to.
type tableBuilder struct {
	ids  map[string]int32
	keys []string
	// blocks hold the pairs that were added, and count says how many. One list would be copied each time it grew.
	blocks [][]pair
	count  int
}

type pair struct{ key, value int32 }

func (b *tableBuilder) id(key string) int32 {
	id, known := b.ids[key]
	if !known {
		if b.ids == nil {
			b.ids = map[string]int32{}
		}
		id = int32(len(b.keys))
		b.ids[key] = id
		b.keys = append(b.keys, key)
	}
	return id
}

func (b *tableBuilder) add(key, value int32) {
	const smallestBlock, largestBlock = 32, 1 << 14
	last := len(b.blocks) - 1
	if last < 0 || len(b.blocks[last]) == cap(b.blocks[last]) {
		b.blocks = append(b.blocks, make([]pair, 0, min(max(b.count, smallestBlock), largestBlock)))
		last++
	}
	b.blocks[last] = append(b.blocks[last], pair{key, value})
	b.count++
}

// build sorts the pairs by counting.
func (b *tableBuilder) build() table {
	t := table{keys: slices.Clone(b.keys), starts: make([]int32, len(b.keys)+1), values: make([]int32, b.count)}
	slices.Sort(t.keys)
	next := make([]int32, len(b.keys)) // by id: first the length of the list, then where to write
	for _, block := range b.blocks {
		for _, pair := range block {
			next[pair.key]++
		}
	}
	// The keys are copied into one string, so that they keep no whole text alive.
	packed := strings.Join(t.keys, "")
	for i, key := range t.keys {
		id := b.ids[key]
		t.starts[i+1] = t.starts[i] + next[id]
		next[id] = t.starts[i]
		t.keys[i], packed = packed[:len(key)], packed[len(key):]
	}
	for _, block := range b.blocks {
		for _, pair := range block {
			t.values[next[pair.key]] = pair.value
			next[pair.key]++
		}
	}
	return t
}

// hashTable finds entries by a key that it does not keep, so a reader must check what it gets.
// Each element has a hash in its upper half and an entry in its lower half. They are sorted before use.
type hashTable []uint64

// hashSeed is random, so that no seller can choose names that collide.
var hashSeed = maphash.MakeSeed()

func hashOf(key string) uint64 { return maphash.String(hashSeed, key) >> 32 << 32 }

func (t *hashTable) add(key string, entry int32) { *t = append(*t, hashOf(key)|uint64(entry)) }

func (t hashTable) sorted() hashTable {
	slices.Sort(t)
	return slices.Clone(t)
}

// get returns the entries that may have a key, the last first.
func (t hashTable) get(key string) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		hash := hashOf(key)
		end, _ := slices.BinarySearch(t, hash|(1<<32-1))
		for i := end - 1; i >= 0 && t[i]>>32 == hash>>32; i-- {
			if !yield(int32(t[i])) {
				return
			}
		}
	}
}
