package prose

import (
	"slices"
	"strings"
)

// names are the listed names of the goods that a text is about. They explain numbers
// such as the 15 of "iPhone 15", and show which words go with a size or a model.
type names []tokenList

func tokenize(texts []string) (all names) {
	for _, text := range texts {
		all = append(all, Tokens(text))
	}
	return all
}

// any reports whether a test holds at some token of some name.
func (all names) any(test func(name tokenList, at int) bool) bool {
	for _, name := range all {
		for at := range name {
			if test(name, at) {
				return true
			}
		}
	}
	return false
}

// explain reports whether the token at i stands in a name beside the same word as in the text.
func (all names) explain(l tokenList, i int) bool {
	vague := !l[i].Digits && !isNumberWord(l[i].Text)
	return all.any(func(name tokenList, at int) bool {
		if vague && !isASCII(l[i].Text) {
			return strings.Contains(name.word(at), hanNumeral.FindString(l[i].Text)) && hanNumeral.MatchString(l[i].Text)
		}
		if !sameWord(name.word(at), l[i].Text) {
			return false
		}
		// A variant can be a bare number. At the start of a text, that number may as well be a count.
		return vague || len(name) == 1 && !l.leads(i) ||
			at > 0 && sameWord(name.word(at-1), l.word(i-1)) ||
			at+1 < len(name) && sameWord(name.word(at+1), l.word(i+1))
	})
}

func isNumberWord(word string) bool {
	_, small := smallNumbers[word]
	return small || word == "dozen" || word == "hundred" || word == "thousand"
}

func (all names) have(word string) bool {
	return all.any(func(name tokenList, at int) bool { return sameWord(name.word(at), word) })
}

func (all names) beginWith(word string) bool {
	return slices.ContainsFunc(all, func(name tokenList) bool { return sameWord(name.word(0), word) })
}

// haveNumberBeside reports whether a name has a number right before (-1) or after (+1) a word.
func (all names) haveNumberBeside(word string, side int) bool {
	return all.any(func(name tokenList, at int) bool {
		return name.at(at+side).Digits && sameWord(name.word(at), word)
	})
}

// sameWord forgives a plural.
func sameWord(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	ending, ok := strings.CutPrefix(a, b)
	return ok && b != "" && (ending == "" || ending == "s" || ending == "es")
}
