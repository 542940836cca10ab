package search

// MostWares is how many of one seller's wares a phrase finds. Only a price list has more.
const MostWares = 1000

// keepShortest thins out sorted entries, in place. Of a seller with more than MostWares wares it keeps that many
// entries: those with the fewest terms, since they are most like the phrase, and of equals the first.
func (s *segment) keepShortest(ids []int32) []int32 {
	if len(ids) <= MostWares {
		return ids
	}
	kept := ids[:0]
	for len(ids) > 0 {
		seller, end := s.entries[ids[0]].seller, 1
		for end < len(ids) && s.entries[ids[end]].seller == seller {
			end++
		}
		if end > MostWares && s.sellers[seller].Listing.Len() > MostWares {
			kept = s.appendShortest(kept, ids[:end])
		} else {
			kept = append(kept, ids[:end]...)
		}
		ids = ids[end:]
	}
	return kept
}

// appendShortest takes MostWares of a larger number of entries. It counts their sizes, which is quicker than sorting.
func (s *segment) appendShortest(kept, ids []int32) []int32 {
	sizeOf := func(id int32) int32 { return min(s.entries[id].size, maxTerms) }
	var counts [maxTerms + 1]int
	for _, id := range ids {
		counts[sizeOf(id)]++
	}
	longest, room := int32(0), MostWares
	for ; counts[longest] < room; longest++ {
		room -= counts[longest]
	}
	for _, id := range ids {
		switch size := sizeOf(id); {
		case size < longest:
			kept = append(kept, id)
		case size == longest && room > 0:
			kept = append(kept, id)
			room--
		}
	}
	return kept
}
