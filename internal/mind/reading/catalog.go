package reading

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/prose"
)

// catalog is what the directory lists, as far as a task speaks of it.
type catalog struct {
	*agora.Directory
	listings []agora.Listing
	// names are the listed names whose words are all in the task.
	names []*name
	// mentions are the places where the task has one of them whole. They are in order, and do not overlap.
	mentions []mention
	tags     []label
	// holders counts the sellers that have each of the tags.
	holders map[string]int
}

// label is a listed name, variant or tag.
type label struct {
	text  string
	words []word
}

// name is an item, an alias or a code. A goal keeps the one that its task uses: were an alias replaced by its
// item, a seller could choose what the buyer wants.
type name struct {
	label
	variants []label
}

type mention struct {
	span
	// names differ at most in accents, punctuation and plurals.
	names []*name
}

// shortestCode is the fewest digits in a name that has nothing else, since a shorter one is more likely a count.
const shortestCode = 5

func newCatalog(directory *agora.Directory, task *text) *catalog {
	c := &catalog{Directory: directory, holders: map[string]int{}}
	names, seen := map[string]*name{}, map[[2]string]bool{}
	add := func(written, variant string) {
		key := prose.Lower(written)
		n, known := names[key]
		if !known {
			n = nameIn(task, written)
			names[key] = n
		}
		if n != nil && !known {
			c.names = append(c.names, n)
		}
		if pair := [2]string{key, prose.Lower(variant)}; n != nil && variant != "" && !seen[pair] {
			n.variants, seen[pair] = append(n.variants, label{variant, wordsOf(variant)}), true
		}
	}
	spellings := map[string]string{}
	for _, match := range directory.Search(agora.Message{}) {
		c.listings = append(c.listings, match.Listing)
		for _, ware := range match.Catalog {
			for _, written := range append([]string{ware.Item.Item, ware.SKU, ware.GTIN}, ware.Aliases...) {
				add(written, ware.Variant)
			}
		}
		for _, tag := range match.Tags {
			key := prose.Lower(tag)
			if spellings[key] == "" {
				c.tags, spellings[key] = append(c.tags, label{tag, wordsOf(tag)}), tag
			}
			c.holders[spellings[key]]++
		}
	}
	c.mentions = mentionsIn(task, c.names)
	return c
}

// isVariant reports whether a quote is a variant of goods that the task names.
func (c *catalog) isVariant(quoted string) bool {
	return slices.ContainsFunc(c.names, func(n *name) bool {
		return slices.ContainsFunc(n.variants, func(v label) bool { return agora.SameName(v.text, quoted) })
	})
}

// nameIn returns nil unless the task has all the words of a name.
func nameIn(task *text, written string) *name {
	words := wordsOf(written)
	isCount := len(words) == 1 && words[0].Digits && len(written) < shortestCode
	isMissing := func(w word) bool { return task.places[w.key()] == nil }
	if len(words) == 0 || isCount || slices.ContainsFunc(words, isMissing) {
		return nil
	}
	return &name{label: label{written, words}}
}

// mentionsIn lets the longer of two overlapping names win.
func mentionsIn(t *text, names []*name) (mentions []mention) {
	at := map[span][]*name{}
	var spans []span
	for _, n := range names {
		for _, s := range t.find(n.words) {
			if at[s] == nil {
				spans = append(spans, s)
			}
			at[s] = append(at[s], n)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(b.len()-a.len(), a.from-b.from) })
	taken := make([]bool, len(t.words))
	for _, s := range spans {
		if !slices.Contains(taken[s.from:s.to], true) {
			mentions = append(mentions, mention{s, at[s]})
			copy(taken[s.from:s.to], slices.Repeat([]bool{true}, s.len()))
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int { return a.from - b.from })
	return mentions
}

// meant returns the name that is spelt as the text spells it or, if only one is listed, that one. It is nil otherwise.
func (m mention) meant(t *text) *name {
	written := t.written(m.span)
	for _, n := range m.names {
		if agora.SameName(n.text, written) {
			return n
		}
	}
	if slices.ContainsFunc(m.names, func(n *name) bool { return !agora.SameName(n.text, m.names[0].text) }) {
		return nil
	}
	return m.names[0]
}

// longestIn returns the longest mention that overlaps a span.
func longestIn(mentions []mention, s span) (longest mention, found bool) {
	first, _ := slices.BinarySearchFunc(mentions, s.from, func(m mention, at int) int { return m.to - 1 - at })
	for i := first; i < len(mentions) && mentions[i].overlaps(s); i++ {
		if mentions[i].len() > longest.len() {
			longest, found = mentions[i], true
		}
	}
	return longest, found
}

// merged adds the lines of some listings to those that are known of the same sellers.
func merged(known, more []agora.Listing) []agora.Listing {
	known = slices.Clone(known)
	for _, listing := range more {
		i := slices.IndexFunc(known, func(l agora.Listing) bool { return l.Seller == listing.Seller })
		if i < 0 {
			known = append(known, listing)
			continue
		}
		known[i].Catalog = slices.Concat(known[i].Catalog, listing.Catalog)
	}
	return known
}

func quoteAll(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return strings.Join(quoted, separator)
}

func textsOf(labels []label) (texts []string) {
	for _, l := range labels[:min(len(labels), mostNotes)] {
		texts = append(texts, l.text)
	}
	return texts
}
