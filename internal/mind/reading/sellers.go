package reading

import (
	"slices"
)

// supplies reports whether words such as "that sells", "who can do" or "offering" begin at a position.
func (t *text) supplies(at int) bool {
	verb := at + 1
	if t.word(verb) == "can" {
		verb++
	}
	opens := relatives[t.word(at)] || t.word(at) == "to" && t.word(verb) != "serve"
	return t.joined(at) && (supplying[t.word(at)] || opens && supplyVerbs[t.word(verb)])
}

// sellerNouns returns what the task calls its seller: the bakery in "a bakery that sells rye bread". It stands before
// the first listed name, with no comma between them as in "a cream that provides shine, and soap".
func (r *Reader) sellerNouns() (nouns []word) {
	if len(r.catalog.mentions) == 0 {
		return nil
	}
	t, first := r.text, r.catalog.mentions[0].from
	for i := first - 1; t.sameSentence(i, first) && !hasComma(t.at(i+1).Gap); i-- {
		if w := t.at(i); isContent(w) && t.supplies(i+1) && t.word(i+1) != "to" {
			nouns = append(nouns, w)
		}
	}
	return nouns
}

// withoutSeller returns the words of a quote but for those that only name the seller.
func (c *check) withoutSeller(quoted string) []word {
	return slices.DeleteFunc(wordsOf(quoted), func(w word) bool { return slices.ContainsFunc(c.sellerNouns, w.is) })
}

// checkSellers asks about "from Ann", since a goal cannot name its seller.
func (c *check) checkSellers() {
	for _, listing := range c.catalog.listings {
		for _, s := range c.text.find(wordsOf(listing.Seller)) {
			if c.allUnread(s) && (sellerCues[c.text.word(s.from-1)] || c.text.isNegation(s.from-1)) {
				c.ask("A goal cannot name or rule out a seller, as %s does. Will any seller do?", c.text.around(s.from))
			}
		}
	}
}
