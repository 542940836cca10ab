package search

import (
	"cmp"
	"slices"
)

// fanIn is how many segments of one size are merged into one. A listing is indexed again about
// log(n) times to that base, and there are fewer than fanIn segments of each size.
const fanIn = 4

// merge is a segment that a goroutine is building from several others. The goroutine reads only what
// is immutable and ends by itself, so nobody has to wait for it or stop it.
type merge struct {
	done   chan struct{}
	result *segment // set before done is closed
}

func (m *merge) finished() bool {
	select {
	case <-m.done:
		return true
	default:
		return false
	}
}

// compact puts finished merges in place of their sources, and starts those that are due. It owns parts.
func compact(parts []part) []part {
	parts = slices.DeleteFunc(adoptMerges(parts), func(p part) bool { return p.merge == nil && p.liveWeight() == 0 })
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.liveWeight(), a.liveWeight()) })
	var idle []*part
	smaller := 0 // the weight of the idle parts after the one in hand
	for i := range parts {
		if parts[i].merge == nil {
			idle = append(idle, &parts[i])
			smaller += parts[i].liveWeight()
		}
	}
	for i, p := range idle {
		smaller -= p.liveWeight()
		if smaller >= (fanIn-1)*p.liveWeight() {
			startMerge(idle[i:])
			break
		}
		if p.removedWeight > p.liveWeight() {
			startMerge(idle[i : i+1])
		}
	}
	return parts
}

func (p *part) liveWeight() int { return p.weight - p.removedWeight }

func adoptMerges(parts []part) []part {
	for {
		at := slices.IndexFunc(parts, func(p part) bool { return p.merge != nil && p.merge.finished() })
		if at < 0 {
			return parts
		}
		m := parts[at].merge
		merged := part{segment: m.result}
		for _, source := range parts {
			if source.merge != m {
				continue
			}
			for _, id := range source.late {
				merged.remove(id)
			}
		}
		parts = append(slices.DeleteFunc(parts, func(p part) bool { return p.merge == m }), merged)
	}
}

func startMerge(sources []*part) {
	m := &merge{done: make(chan struct{})}
	var snapshot Index
	for _, p := range sources {
		snapshot.parts = append(snapshot.parts, *p)
		p.merge = m
	}
	go func() {
		defer close(m.done)
		var listings []Listing
		for seller := range snapshot.Sellers() {
			listings = append(listings, seller.Listing)
		}
		m.result = newSegment(listings)
	}()
}
