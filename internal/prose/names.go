package prose

import "strings"

// names are the listed names of the goods that a text is about. They explain numbers such as the 15 of
// "iPhone 15", and show which words go with a size or a model. They are indexed by word, so that a
// question costs the same however many names there are.
type names struct {
	places map[string]place
	pairs  map[[2]string]bool // words that follow each other
}

// place is a set of positions that a word has in some names.
type place uint8

const (
	anywhere place = 1 << iota
	atStart
	alone
	afterNumber
	beforeNumber
	insideWord // of a Han numeral with its counter
)

func tokenize(texts []string) names {
	all := names{map[string]place{}, map[[2]string]bool{}}
	var name tokenList
	for _, text := range texts {
		name = appendTokens(name[:0], text)
		for at, token := range name {
			all.places[token.Text] |= name.placeOf(at)
			if at > 0 {
				all.pairs[[2]string{name[at-1].Text, token.Text}] = true
			}
			if !isASCII(token.Text) {
				for _, numeral := range hanNumeral.FindAllString(token.Text, -1) {
					all.places[numeral] |= insideWord
				}
			}
		}
	}
	return all
}

func (l tokenList) placeOf(at int) place {
	p := anywhere
	if at == 0 {
		p |= atStart
	}
	if len(l) == 1 {
		p |= alone
	}
	if at > 0 && l[at-1].Digits {
		p |= afterNumber
	}
	if at+1 < len(l) && l[at+1].Digits {
		p |= beforeNumber
	}
	return p
}

// explain reports whether the token at i stands in a name beside the same word as in the text.
func (all names) explain(l tokenList, i int) bool {
	word := l[i].Text
	vague := !l[i].Digits && !isNumberWord(word)
	if vague && !isASCII(word) {
		return all.places[hanNumeral.FindString(word)]&insideWord != 0
	}
	if !all.have(word) {
		return false
	}
	// A variant can be a bare number. At the start of a text, that number may as well be a count.
	return vague || all.haveAt(alone, word) && !l.leads(i) ||
		all.havePair(l.word(i-1), word) || all.havePair(word, l.word(i+1))
}

func isNumberWord(word string) bool {
	_, small := smallNumbers[word]
	return small || word == "dozen" || word == "hundred" || word == "thousand"
}

func (all names) have(word string) bool      { return all.haveAt(anywhere, word) }
func (all names) beginWith(word string) bool { return all.haveAt(atStart, word) }

func (all names) haveAt(p place, word string) bool {
	for _, form := range formsOf(word) {
		if all.places[form]&p != 0 {
			return true
		}
	}
	return false
}

func (all names) havePair(first, second string) bool {
	seconds := formsOf(second)
	for _, a := range formsOf(first) {
		for _, b := range seconds {
			if all.pairs[[2]string{a, b}] {
				return true
			}
		}
	}
	return false
}

// formsOf returns the words that are the same as a word if a plural is forgiven.
func formsOf(word string) []string {
	if word == "" {
		return nil
	}
	forms := []string{word, word + "s", word + "es"}
	for _, ending := range []string{"s", "es"} {
		if singular, ok := strings.CutSuffix(word, ending); ok && singular != "" {
			forms = append(forms, singular)
		}
	}
	return forms
}
