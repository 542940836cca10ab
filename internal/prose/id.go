package prose

import "slices"

// NamesID reports whether the tokens of a text name an offer by its id, given that offer's own words. The id
// must be called one, or stand with nothing foreign to the offer: an "O2 sensor" is not the offer o2.
func NamesID(text []Token, id, offer string) bool {
	tokens := tokenList(text)
	at := slices.IndexFunc(tokens, func(t Token) bool { return t.Text == id })
	if at < 0 {
		return false
	}
	if before := tokens.word(at - 1); before == "offer" || before == "offerid" || before == "id" || before == "#" {
		return true
	}
	own := tokenize([]string{offer})
	return !slices.ContainsFunc(tokens, func(t Token) bool {
		return t.Text != id && !own.have(t.Text) && !NamesNothing(t.Text) && t.Text != "accept"
	})
}
