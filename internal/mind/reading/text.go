package reading

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/wording"
)

// text is a task or a quote, cut into words.
type text struct {
	source string
	words  []word
	// numerals holds each number under the position of its last word.
	numerals map[int]prose.Numeral
	// places holds the positions of the words with each key.
	places map[string][]int
}

type word struct {
	prose.Token
	written  string
	sentence int
}

// span is the words from one position up to, and without, another.
type span struct{ from, to int }

func (s span) len() int                 { return s.to - s.from }
func (s span) overlaps(other span) bool { return s.from < other.to && other.from < s.to }

func newText(source string) *text {
	t := &text{source: source, words: wordsOf(source), numerals: map[int]prose.Numeral{}, places: map[string][]int{}}
	tokens := make([]prose.Token, len(t.words))
	for i, w := range t.words {
		tokens[i] = w.Token
		t.places[w.key()] = append(t.places[w.key()], i)
	}
	for _, n := range prose.Numerals(tokens) {
		t.numerals[n.Last] = n
	}
	return t
}

// wordsOf makes a word of each letter of a script without spaces, so that a name can be found inside a run of them.
func wordsOf(source string) (words []word) {
	sentence := 0
	for _, token := range prose.Tokens(source) {
		if endsSentence(token.Gap) {
			sentence++
		}
		written := source[token.Start:token.End]
		if !prose.StartsUnspaced(written) {
			words = append(words, word{token, written, sentence})
			continue
		}
		for offset, r := range written {
			letter := prose.Token{Text: prose.Fold(string(r)), Gap: token.Gap, Start: token.Start + offset}
			letter.End, token.Gap = letter.Start+utf8.RuneLen(r), ""
			words = append(words, word{letter, string(r), sentence})
		}
	}
	return words
}

func endsSentence(gap string) bool {
	afterPoint := gap[strings.IndexByte(gap, '.')+1:]
	return strings.ContainsAny(gap, "!?;\n。！？；") || len(afterPoint) < len(gap) && strings.Contains(afterPoint, " ")
}

func (w word) key() string { return prose.NameKey(w.Text) }

// is forgives case, accents and plurals.
func (w word) is(other word) bool {
	return w.Text == other.Text || agora.SameName(w.written, other.written)
}

func (w word) isCapitalized() bool {
	first, _ := utf8.DecodeRuneInString(w.written)
	return unicode.IsUpper(first)
}

// gapAfter returns the spaces and marks that follow a word.
func (t *text) gapAfter(i int) string {
	if i+1 < len(t.words) {
		return t.words[i+1].Gap
	}
	return t.source[t.words[i].End:]
}

// at returns an empty word outside the text.
func (t *text) at(i int) word {
	if i < 0 || i >= len(t.words) {
		return word{sentence: -1}
	}
	return t.words[i]
}

func (t *text) word(i int) string { return t.at(i).Text }

// says reports whether some words stand at a position.
func (t *text) says(at int, words ...string) bool {
	for i, w := range words {
		if t.word(at+i) != w {
			return false
		}
	}
	return true
}

// saysAny returns the end of the first of some phrases that stands at a position.
func (t *text) saysAny(at int, phrases [][]string) (end int, ok bool) {
	for _, phrase := range phrases {
		if t.says(at, phrase...) {
			return at + len(phrase), true
		}
	}
	return at, false
}

// sentenceOf returns the sentence that has a word.
func (t *text) sentenceOf(i int) span {
	start := func(sentence int) int {
		at, _ := slices.BinarySearchFunc(t.words, sentence, func(w word, n int) int { return w.sentence - n })
		return at
	}
	return span{start(t.words[i].sentence), start(t.words[i].sentence + 1)}
}

// joined reports whether nothing but spaces, hyphens and quotation marks stands before a word.
func (t *text) joined(i int) bool {
	return i > 0 && i < len(t.words) && strings.Trim(t.words[i].Gap, " \t\u00a0-*_"+quotationMarks) == ""
}

const quotationMarks = "'\"‘’“”„«»「」`"

func (t *text) sameSentence(i, j int) bool { return t.at(i).sentence == t.at(j).sentence }

func (t *text) written(s span) string {
	s.from, s.to = max(s.from, 0), min(s.to, len(t.words))
	return t.source[t.words[s.from].Start:t.words[s.to-1].End]
}

// quote returns a span as a question shows it.
func (t *text) quote(s span) string { return quote(t.written(s)) }

// around quotes a word with its neighbours in the sentence.
func (t *text) around(i int) string {
	const reach = 3
	s := span{i, i + 1}
	for i-s.from < reach && t.sameSentence(i, s.from-1) {
		s.from--
	}
	for s.to-i <= reach && t.sameSentence(i, s.to) {
		s.to++
	}
	return t.quote(s)
}

func quote(words string) string {
	const longest = 80
	return strconv.Quote(wording.Shorten(words, longest))
}

// find returns the places at which some words stand in a row.
func (t *text) find(words []word) (found []span) {
	if len(words) == 0 {
		return nil
	}
	for _, from := range t.places[words[0].key()] {
		to := from + len(words)
		if to <= len(t.words) && slices.EqualFunc(t.words[from:to], words, word.is) && t.isUnbroken(from, words) {
			found = append(found, span{from, to})
		}
	}
	return found
}

// isUnbroken tells "lime soup" from "lime, soup".
func (t *text) isUnbroken(from int, words []word) bool {
	for i := 1; i < len(words); i++ {
		gap := t.words[from+i].Gap
		if (endsSentence(gap) || hasComma(gap)) && strings.TrimSpace(words[i].Gap) == "" {
			return false
		}
	}
	return true
}

func hasComma(gap string) bool { return strings.ContainsAny(gap, ",，、") }

// covering returns the words that lie within some bytes.
func (t *text) covering(start, end int) span {
	from, _ := slices.BinarySearchFunc(t.words, start, func(w word, at int) int { return w.End - 1 - at })
	to, _ := slices.BinarySearchFunc(t.words, end, func(w word, at int) int { return w.Start - at })
	return span{from, to}
}

// numeralFrom returns the number that begins at a word.
func (t *text) numeralFrom(i int) (prose.Numeral, bool) {
	const longest = 8
	for last := i; last < i+longest; last++ {
		if n, ok := t.numerals[last]; ok && n.First == i {
			return n, true
		}
	}
	return prose.Numeral{}, false
}

// has reports whether a word of a set stands in a span.
func (t *text) has(s span, set map[string]bool) bool {
	for i := s.from; i < s.to; i++ {
		if set[t.word(i)] {
			return true
		}
	}
	return false
}

// isNegation knows "don't", whose "t" is a word here, and passes over "don't forget".
func (t *text) isNegation(i int) bool {
	w := t.at(i)
	return (negations[w.Text] || w.Text == "t" && strings.ContainsAny(w.Gap, "'’")) && !harmlessAfterNot[t.word(i+1)]
}

// isEnglish reports whether enough of the words are English ones for the grammar to have seen all dates and choices.
func (t *text) isEnglish() bool {
	english := 0
	for _, w := range t.words {
		if len(w.Text) > 1 && isSmall(w.Text) {
			english++
		}
	}
	return english*5 >= len(t.words)
}
