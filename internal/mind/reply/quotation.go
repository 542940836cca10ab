package reply

import "strings"

// quotationEnd returns where a quotation in prose or code ends, or at+1 if none starts there. It is wary, since an
// apostrophe or a stray quote must not hide a mark: a quotation stays on its line, and starts and ends outside a word.
func quotationEnd(text string, at int) int {
	delimiter := text[at]
	if !isQuote(delimiter) && delimiter != '`' || !mayOpenQuotation(text[:at]) {
		return at + 1
	}
	closing := closingQuote(text, at)
	if closing >= len(text) || strings.Contains(text[at:closing], "\n") {
		return at + 1
	}
	end := closing + 1
	if end < len(text) && (isAlphanumeric(text[end]) || text[end] == '`') {
		return at + 1
	}
	return end
}

// mayOpenQuotation allows for the prefix of a Python string, as in r"\d".
func mayOpenQuotation(before string) bool {
	if before != "" && strings.IndexByte("rbf", before[len(before)-1]) >= 0 {
		before = before[:len(before)-1]
	}
	if before == "" {
		return true
	}
	last := before[len(before)-1]
	return !isAlphanumeric(last) && last != '\\' && last != '`'
}

func closingQuote(text string, opening int) int {
	for at := opening + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case text[opening]:
			return at
		}
	}
	return len(text)
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
