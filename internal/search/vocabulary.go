package search

import (
	"index/suffixarray"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// vocabulary holds the words of a segment, to find what a word that is not among them may mean.
type vocabulary struct {
	words table // for each word of an item, alias or variant, the sellers that use it
	forms table // for each term of those words, their places in words

	// inside finds a text within words. It holds them all in order, and offsets says where each begins.
	inside  *suffixarray.Index
	offsets []int32

	// byLength holds the terms that can be mistyped, by their number of letters.
	byLength map[int][]shape
}

// shape rules out most terms as the source of a typo without reading them.
type shape struct {
	letters uint32 // a bit for each letter that occurs; letters may share one
	term    int32  // the place in the segment's postings
}

// nextAlike returns the place of the first shape that a few slips could give some letters, or len(shapes).
// A slip takes away at most one letter, and brings in at most one.
func nextAlike(shapes []shape, letters uint32, slips int) int {
	for i, s := range shapes {
		// Most shapes lack more than two of the letters, which clearing the lowest bit twice shows fastest.
		lost := letters &^ s.letters
		lost &= lost - 1
		if lost&(lost-1) != 0 {
			continue
		}
		if bits.OnesCount32(letters&^s.letters) <= slips && bits.OnesCount32(s.letters&^letters) <= slips {
			return i
		}
	}
	return len(shapes)
}

func lettersOf(term string) (letters uint32) {
	for _, r := range term {
		bit := r % 32
		if r <= '9' {
			bit = 27 + r%5 // a to z take the bits 1 to 26
		}
		letters |= 1 << bit
	}
	return letters
}

func countDigits(term string) (count int) {
	for i := range len(term) {
		if '0' <= term[i] && term[i] <= '9' {
			count++
		}
	}
	return count
}

func newVocabulary(words table, terms []string) vocabulary {
	v := vocabulary{words: words, offsets: make([]int32, len(words.keys)), byLength: map[int][]shape{}}
	var forms tableBuilder
	var text []byte
	for i, word := range words.keys {
		forms.add(forms.id(stem(word)), int32(i))
		v.offsets[i] = int32(len(text))
		text = append(append(text, word...), ' ')
	}
	v.forms, v.inside = forms.build(), suffixarray.New(text)
	for i, term := range terms {
		if countDigits(term) > maxSlips {
			continue // only words without digits are respelt, so article numbers are out of reach
		}
		length := utf8.RuneCountInString(term)
		v.byLength[length] = append(v.byLength[length], shape{lettersOf(term), int32(i)})
	}
	return v
}

// wordAt returns the place of the word that covers an offset in the text of inside.
func (v *vocabulary) wordAt(offset int) int32 {
	after, _ := slices.BinarySearch(v.offsets, int32(offset)+1)
	return int32(after - 1)
}
