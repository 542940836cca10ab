// Package prose reads counts and times in what agents and people write. Its grammar
// is small, and is described in docs/reference/prose.md. A text that holds a number which the
// grammar does not explain gives an error, and never a guess.
//
// Tokens cuts a text into words and numerals. ReadCount and ReadTime each account for
// every numeral among them: as the result, as part of the goods' listed names, or as
// something harmless such as a price.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Token is a word, a symbol, or digits with the separators between them, such as "1,000" or "9:30".
type Token struct {
	// Text is in lower case and has no accents.
	Text string
	// Gap is what stands between this token and the one before: spaces and punctuation.
	Gap string
	// Start and End are byte offsets in the text.
	Start, End int
	Digits     bool
	// leadIn says that this token and all before it are words such as "I would like".
	leadIn bool
}

type class int

const (
	gap class = iota
	digit
	letter
	unspaced
	symbol
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return letter
	case r == ' ':
		return gap
	case unicode.IsNumber(r):
		return digit
	case IsUnspaced(r):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letter
	case unicode.Is(unicode.Sc, r) || strings.ContainsRune("%×#", r):
		return symbol
	}
	return gap
}

// IsUnspaced reports whether a letter belongs to a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	const longVowel = 'ー' // Unicode gives it no script
	return r >= '\u0e00' && (r == longVowel ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer,
			unicode.Myanmar))
}

// StartsUnspaced reports whether a word begins in such a script.
func StartsUnspaced(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return IsUnspaced(first)
}

// Tokens cuts a text into tokens. Digits behind letters stay in the word, as in "M4",
// except in "x3". Letters behind digits are a token of their own, as in "500g".
func Tokens(text string) []Token { return appendTokens(nil, text) }

// appendTokens takes an empty list, whose memory it uses again.
func appendTokens(tokens []Token, text string) []Token {
	previousEnd := 0
	for start := 0; start < len(text); {
		first, size := utf8.DecodeRuneInString(text[start:])
		kind := classOf(first)
		if kind == gap {
			start += size
			continue
		}
		end := start + size
		// A counter word behind digits is not part of the goods' name: 3个苹果.
		afterDigits := len(tokens) > 0 && tokens[len(tokens)-1].Digits
		if kind != symbol && (!afterDigits || !strings.ContainsRune(counterWords, first)) {
			end = tokenEnd(text, start, kind)
		}
		token := Token{Text: text[start:end], Gap: text[previousEnd:start], Start: start, End: end, Digits: kind == digit}
		// Folding would turn the raised digit of "10²" into a plain one.
		if !token.Digits || !strings.ContainsFunc(token.Text, func(r rune) bool { return unicode.Is(unicode.No, r) }) {
			token.Text = strings.ReplaceAll(Fold(token.Text), "×", "x")
		}
		token.leadIn = tokenList(tokens).leads(len(tokens)) && (fillers[token.Text] || leadIns[token.Text])
		tokens = append(tokens, token)
		start, previousEnd = end, end
	}
	return tokens
}

func tokenEnd(text string, start int, kind class) int {
	for offset, r := range text[start:] {
		at := start + offset
		switch next := classOf(r); {
		case next == kind:
		case kind == letter && next == digit && !strings.EqualFold(text[start:at], "x"):
		case kind == digit && strings.ContainsRune(".,'’/:-–", r) && startsWithDigit(text[at+utf8.RuneLen(r):]):
		default:
			return at
		}
	}
	return len(text)
}

func startsWithDigit(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsNumber(first)
}

// Lower returns a text in lower case, with one spelling for each letter.
func Lower(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	// Unlike strings.ToLower, cases.Lower knows the Greek final sigma.
	return norm.NFC.String(cases.Lower(language.Und).String(norm.NFKC.String(text)))
}

// Fold returns a text in lower case and without accents.
func Fold(text string) string {
	text = Lower(text)
	if isASCII(text) {
		return text
	}
	// Marks outside this block are vowels in other scripts.
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// tokenList answers for positions outside it with an empty token, which spares the grammar its bounds checks.
type tokenList []Token

func (l tokenList) at(i int) Token {
	if i < 0 || i >= len(l) {
		return Token{}
	}
	return l[i]
}

func (l tokenList) word(i int) string { return l.at(i).Text }

// joined reports whether only spaces or a hyphen stand before a token.
func (l tokenList) joined(i int) bool {
	return i < len(l) && (l[i].Gap == "-" || strings.TrimSpace(l[i].Gap) == "")
}

// glued reports whether a token follows the one before with no space, as in "500g" and "6-pack".
func (l tokenList) glued(i int) bool {
	return i > 0 && i < len(l) && (l[i].Gap == "" || l[i].Gap == "-")
}
