package reading

import (
	"slices"
	"strings"
)

// locate returns the shortest stretch of one sentence that has all of some words, in any form, outside the goods.
func (c *check) locate(words []word) (best span, found bool) {
	longest := 2*len(words) + 3
	for from := range c.text.words {
		mayBegin := slices.ContainsFunc(words, func(w word) bool { return beginsAlike(w, c.text.at(from)) })
		if c.owners[from] == goods || !mayBegin {
			continue
		}
		var stretch []word
		for to := from + 1; to <= from+longest && c.text.sameSentence(from, to-1); to++ {
			if c.owners[to-1] != goods {
				stretch = append(stretch, c.text.at(to-1))
			}
			if covers(stretch, words) && (!found || to-from < best.len()) {
				best, found = span{from, to}, true
			}
		}
	}
	return best, found
}

func beginsAlike(a, b word) bool { return a.Text != "" && b.Text != "" && a.Text[0] == b.Text[0] }

// distinctive returns the words that tell one quality from another.
func distinctive(words []word) []word {
	return slices.DeleteFunc(slices.Clone(words), func(w word) bool {
		return !isContent(w) || lightWords[w.Text] || sellers[w.Text]
	})
}

// covers reports whether some words have all the wanted ones, in any form. "On-site" has "onsite", and the reverse.
func covers(words, wanted []word) bool {
	has := func(text string) bool {
		for i, w := range words {
			if sameStem(w.Text, text) || i > 0 && isCompound(text, words[i-1].Text, w.Text) {
				return true
			}
		}
		return false
	}
	for i, w := range wanted {
		inPair := i > 0 && has(wanted[i-1].Text+w.Text) || i+1 < len(wanted) && has(w.Text+wanted[i+1].Text)
		if !has(w.Text) && !inPair {
			return false
		}
	}
	return true
}

func isCompound(whole, first, second string) bool {
	return len(whole) == len(first)+len(second) && strings.HasPrefix(whole, first) && strings.HasSuffix(whole, second)
}

// endings make another form of a word, and not another word, as "less" would.
var endings = strings.Fields(`ibility ability iveness ations ation ance able ible ness ing ion ive ity ies
	ed es ly e s y`)

func sameStem(a, b string) bool {
	return a == b || a != "" && b != "" && a[0] == b[0] && stem(a) == stem(b)
}

func stem(word string) string {
	const shortest = 4
	for _, ending := range endings {
		root, ok := strings.CutSuffix(word, ending)
		switch {
		case ok && ending == "s" && !strings.HasSuffix(root, "s"):
			return stem(root) // a plural has the stem of its singular
		case ok && ending != "s" && len(root) >= shortest:
			return root
		}
	}
	return word
}
