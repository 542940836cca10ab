package llm

import (
	"fmt"
	"sync"
	"unicode"
	"unicode/utf8"
)

// truncationWatch notices a server that cuts a prompt to its context without saying so, as Ollama does. The only
// sign is the count of tokens that it reports. The zero value is ready.
type truncationWatch struct {
	mu sync.Mutex
	// recent are prompts that were read whole. Some servers leave out of their count, unannounced, the start that a
	// prompt shares with an earlier one.
	recent [8]string
	next   int
}

// check returns a warning if the server's count is too low for the prompt. read includes any cached tokens that
// the server reported, and is zero if it gave no count.
func (w *truncationWatch) check(q question, read int) string {
	if read == 0 || q.config.refusesLongPrompts() {
		return ""
	}
	prompt := q.Prompt.String()
	sent := fewestTokens(prompt)
	w.mu.Lock()
	defer w.mu.Unlock()
	if read < sent && (looksLikeContextSize(read) || read < fewestTokens(w.uncached(prompt))*3/4) {
		return fmt.Sprintf("the server seems to have cut the prompt: it read %d tokens of at least %d; %s",
			read, sent, contextAdvice(q.config))
	}
	w.recent[w.next], w.next = prompt, (w.next+1)%len(w.recent)
	return ""
}

// refusesLongPrompts holds for the hosted providers, which answer with an error and cut nothing.
func (c Config) refusesLongPrompts() bool {
	return c.Provider != "ollama" && c.BaseURL == providers[c.Provider].baseURL
}

// uncached returns the prompt without the longest start that a recent one shares.
func (w *truncationWatch) uncached(prompt string) string {
	longest := 0
	for _, earlier := range w.recent {
		shared := 0
		for shared < min(len(prompt), len(earlier)) && prompt[shared] == earlier[shared] {
			shared++
		}
		longest = max(longest, shared)
	}
	return prompt[longest:]
}

// looksLikeContextSize knows the counts at which Ollama cuts: its context, or half of that and 2.
func looksLikeContextSize(count int) bool {
	const step = 1024
	return count >= step && (count%step == 0 || count%step == 2)
}

func contextAdvice(c Config) string {
	if c.Provider == "ollama" {
		return fmt.Sprintf("start Ollama with OLLAMA_CONTEXT_LENGTH=%d or more, or lower contextTokens to its context",
			c.ContextTokens)
	}
	return fmt.Sprintf("give the server a context of %d tokens or more, or lower contextTokens to its context",
		c.ContextTokens)
}

// fewestTokens is the counterpart of EstimateTokens, and errs on the low side. Tokenizers split text into words,
// numbers and runs of marks before they merge anything, so each of those is at least one token in any script.
// Chinese and Japanese have no spaces, and are counted by their characters.
func fewestTokens(text string) int {
	const hanPerToken, kanaPerToken = 3, 6
	var runs, han, kana int
	previous := classSpace
	for i, r := range text {
		class := classOf(r)
		switch {
		case class == classHan:
			han++
		case class == classKana:
			kana++
		case class == classSpace || class == previous:
		case class == classMark && previous != classSpace && startsWithLetter(text[i+utf8.RuneLen(r):]):
			// A lone mark may join the word that follows, as in "offer_id".
		default:
			runs++
		}
		previous = class
	}
	return runs + han/hanPerToken + kana/kanaPerToken
}

type runeClass int

const (
	classSpace runeClass = iota
	classLetter
	classDigit
	classMark
	classHan
	classKana
)

// asciiClasses spares most characters the look into Unicode's tables.
var asciiClasses = func() (classes [utf8.RuneSelf]runeClass) {
	for r := range classes {
		classes[r] = unicodeClassOf(rune(r))
	}
	return classes
}()

func classOf(r rune) runeClass {
	if r < utf8.RuneSelf {
		return asciiClasses[r]
	}
	return unicodeClassOf(r)
}

func unicodeClassOf(r rune) runeClass {
	switch {
	case unicode.IsSpace(r) || r == utf8.RuneError:
		return classSpace
	case unicode.IsDigit(r):
		return classDigit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return classMark
	case r < utf8.RuneSelf:
		return classLetter
	case unicode.Is(unicode.Han, r):
		return classHan
	case unicode.In(r, unicode.Hiragana, unicode.Katakana) || r == 'ー':
		return classKana
	}
	return classLetter
}

func startsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r)
}
