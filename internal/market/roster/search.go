package roster

import (
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
	"github.com/agora/agora/internal/search"
)

// Search is what a person has typed to find agents and wares. It finds all that the directory would,
// and also the names that hold each typed word, since the last of those may be unfinished.
type Search struct {
	// plain are the words in plain letters.
	words, plain []string
	// matches are the directory's, by the seller's id.
	matches map[string][]agora.WareMatch
}

// plainLetters respells the letters that Unicode does not split into a letter and an accent.
var plainLetters = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe", "þ", "th")

// NewSearch looks for a text in a directory: that of all sellers, or that of one.
func NewSearch(directory *agora.Directory, text string) Search {
	s := Search{words: search.Words(text), matches: map[string][]agora.WareMatch{}}
	for _, word := range s.words {
		s.plain = append(s.plain, plainLetters.Replace(word))
	}
	for _, match := range directory.Search(agora.Message{Topic: text}) {
		// To the directory, a text that names nothing asks for everybody.
		if match.Things > 0 {
			s.matches[agora.ID(match.Seller)] = match.Wares
		}
	}
	return s
}

// Names reports whether an agent is found by its name, or a seller by the directory.
func (s Search) Names(m *Member) bool {
	_, matched := s.matches[m.id]
	return matched || s.isIn(m.Name)
}

// Lines returns the places of the wares that are found in an agent's catalog, beginning with the directory's.
func (s Search) Lines(m *Member) (lines []int) {
	if m.Listing == nil {
		return nil
	}
	taken := map[int]bool{}
	for _, match := range s.matches[m.id] {
		if !taken[match.Index] {
			taken[match.Index] = true
			lines = append(lines, match.Index)
		}
	}
	// Where the directory has stopped at its limit, other forms of the words must be looked for here.
	capped := len(lines) >= search.MostWares
	for nth := range m.Listing.Catalog {
		ware := &m.Listing.Catalog[nth]
		names := append([]string{ware.Item.Item, ware.Variant, ware.Size, ware.SKU, ware.GTIN}, ware.Aliases...)
		text := strings.Join(names, " ")
		if !taken[nth] && (s.isIn(text) || capped && search.HasAll(text, s.words)) {
			lines = append(lines, nth)
		}
	}
	return lines
}

func (s Search) isIn(text string) bool {
	folded := plainLetters.Replace(prose.Fold(text))
	isMissing := func(word string) bool { return !strings.Contains(folded, word) }
	return len(s.plain) > 0 && !slices.ContainsFunc(s.plain, isMissing)
}
