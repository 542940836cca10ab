package reply

import "strings"

// fragment is JSON that is broken or cut off. Nothing inside it is ever used.
type fragment struct {
	text    string
	closed  bool
	failure *syntaxError
}

// fragmentAt guesses how far the broken JSON at the start of a text reaches: to the bracket that balances its
// first, to a mark such as the end of the reasoning that it was a draft in, or else to the end.
func fragmentAt(text string, failure *syntaxError) fragment {
	depth, previous := 0, byte(0)
	for at := 0; at < len(text) && !failure.unfinished; at++ {
		if found, isMark := markAt(text[at:]); isMark && found.decidesAnswer() && at > 0 {
			return fragment{text: text[:at], failure: failure}
		}
		next := text[at]
		switch {
		case isSpace(next):
			continue
		case isQuote(next) && strings.IndexByte("{[,:", previous) >= 0: // elsewhere it is an apostrophe or a stray
			at = closingQuote(text, at)
		case isOpener(next):
			depth++
		case isCloser(next):
			depth--
			if depth == 0 {
				return fragment{text: text[:at+1], closed: true, failure: failure}
			}
		}
		previous = next
	}
	return fragment{text: text, failure: failure}
}

// mayBeTheObject tells a failed try at the object from an aside such as {note: see above} or {"actions": [...]}.
func (f fragment) mayBeTheObject(shape Shape, cutOff bool) bool {
	return f.hasKey(shape.ItemKey) || !f.closed && (cutOff || f.hasKey(shape.List))
}

// hidesMark tells that a mark stands in what only seems to be a string, so what came before may be reasoning.
func (f fragment) hidesMark() bool {
	return indexOfMark(f.text) >= 0
}

// mayBeTheCall is mayBeTheObject for a call in Python's syntax.
func (f fragment) mayBeTheCall(shape Shape, cutOff bool) bool {
	return f.hasKeyBefore(shape.ItemKey, ":=") || f.hasKeyBefore(shape.List, "=") && f.failure.unfinished ||
		cutOff && f.failure.unfinished
}

func (f fragment) hasKey(key string) bool { return f.hasKeyBefore(key, ":") }

func (f fragment) hasKeyBefore(key, separators string) bool {
	afterEach := strings.Split(strings.ToLower(f.text), strings.ToLower(key))[1:]
	for _, after := range afterEach {
		if strings.IndexAny(strings.TrimLeft(after, `\"'`+spaces), separators) == 0 {
			return true
		}
	}
	return false
}
