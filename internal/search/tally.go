package search

import (
	"math/bits"
	"sync"
)

// tally is what one entry holds of a phrase.
type tally struct {
	terms uint64 // a bit for each of the phrase's terms
	named int32  // how many of the name's distinct terms the phrase has
	ends  bool   // the phrase has the name's last term
}

func (t tally) hits() int { return bits.OnesCount64(t.terms) }

// scratch has a tally for each entry of a segment. All are zero between uses, and
// touched lists those that are not, so that a count costs nothing for other entries.
type scratch struct {
	tallies []tally
	touched []int32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// count calls visit, in no order, for each listed entry of a part that holds any of the terms.
// It visits none if the limit is passed, since half a count would rank the wrong entries first.
func (q *Query) count(p *part, terms []Term, visit func(id int32, t tally)) {
	s := scratches.Get().(*scratch)
	if len(s.tallies) < len(p.entries) {
		s.tallies = make([]tally, len(p.entries))
	}
	// An indexed term may stand for several of the phrase's terms, and must be read only once.
	masks := map[string]uint64{}
	for i, term := range terms {
		if !q.steps.spend(len(term) * 2 * lookupSteps) {
			break
		}
		for _, indexed := range term {
			masks[indexed] |= 1 << i
		}
	}
	for indexed, mask := range masks {
		s.add(p.segment, p.postings.get(indexed), mask, &q.steps)
	}
	for _, id := range s.touched {
		if q.steps >= 0 && p.has(p.entries[id].seller) {
			visit(id, s.tallies[id])
		}
		s.tallies[id] = tally{}
	}
	s.touched = s.touched[:0]
	scratches.Put(s)
}

func (s *scratch) add(in *segment, postings []int32, mask uint64, steps *budget) {
	for _, posting := range postings {
		first, end := in.span(posting)
		if !steps.spend(int(end - first)) {
			return
		}
		for id := first; id < end; id++ {
			if s.tallies[id].terms == 0 {
				s.touched = append(s.touched, id)
			}
			s.tallies[id].terms |= mask
		}
		if role := posting & roleMask; role != inWare {
			t := &s.tallies[first]
			t.named++
			t.ends = t.ends || role == endsName
		}
	}
}
