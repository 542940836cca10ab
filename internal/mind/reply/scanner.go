package reply

import (
	"errors"
	"strings"
)

// A bracket that starts no value is passed by one byte, so its text is read again. The allowance for that, as a
// multiple of the text's length, keeps the whole scan linear.
const (
	rereadFactor  = 8
	rereadMinimum = 1 << 16
)

var errTangled = errors.New("the reply has too many unclosed brackets and quotes to be read")

// piece is a complete value that is not inside another.
type piece struct {
	value   value
	repairs notes
}

// answer is a text without its reasoning, sorted into values, broken JSON and prose.
type answer struct {
	pieces    []piece
	fragments []fragment
	prose     []byte
	// preamble is the prose before the first piece.
	preamble []byte
	// openBrackets counts the brackets of prose that are not yet closed.
	openBrackets int
	// debris tells that the pieces may be the remains of something larger.
	debris bool
	// strayBrace is why the first brace in prose starts no object.
	strayBrace *syntaxError
}

// scanner collects an answer that is meant to be JSON.
type scanner struct {
	answer
	markup
	text       string
	at         int
	cutOff     bool
	rereadLeft int
}

// attempt is the outcome of parsing from one bracket.
type attempt struct {
	piece
	end     int
	failure *syntaxError
	sawKey  bool
}

func scan(text string, cutOff bool) (*scanner, error) {
	s := &scanner{text: text, cutOff: cutOff, rereadLeft: rereadMinimum + rereadFactor*len(text)}
	if whole, isWhole := parseWhole(text); isWhole {
		s.pieces = []piece{whole}
		return s, nil
	}
	var err error
	s.markup, err = separate(text, s)
	return s, err
}

func (s *scanner) count() int { return len(s.pieces) }

func (s *scanner) discard() { s.answer = answer{} }

// meet keeps ordinary tags as prose, where those around a call are looked for.
func (s *scanner) meet(found mark, _ int) (bool, error) {
	if found.ordinary {
		s.prose = append(s.prose, found.text...)
	}
	return true, nil
}

func (s *scanner) take(at int) (end int, err error) {
	s.at = at
	if isOpener(s.text[at]) {
		err = s.takeBracket()
	} else {
		s.takeProse()
	}
	return s.at, err
}

// skip steps over a draft or a quotation as a whole, so that a mark inside does not end the reasoning.
func (s *scanner) skip(at int) (end int, err error) {
	if !isOpener(s.text[at]) {
		return quotationEnd(s.text, at), nil
	}
	s.at = at
	draft, err := s.tryValue()
	if draft.failure == nil || draft.failure.unfinished && draft.sawKey {
		return draft.end, err
	}
	return at + 1, err
}

func (s *scanner) takeBracket() error {
	tried, err := s.tryValue()
	switch {
	case err != nil:
		return err
	case tried.failure == nil:
		if len(s.pieces) == 0 {
			s.preamble = s.prose
		}
		s.pieces = append(s.pieces, tried.piece)
		s.debris = s.debris || s.openBrackets > 0
		s.at = tried.end
	case tried.sawKey || s.cutOff && tried.failure.unfinished && mayStartObject(s.text[s.at:]):
		broken := fragmentAt(s.text[s.at:], tried.failure)
		s.fragments = append(s.fragments, broken)
		s.debris = true
		s.at += len(broken.text)
	default:
		if s.text[s.at] == '{' && s.strayBrace == nil {
			s.strayBrace = tried.failure
		}
		s.takeProse()
	}
	return nil
}

// tryValue parses from the current bracket without moving on. Its error ends the scan.
func (s *scanner) tryValue() (attempt, error) {
	p := parser{text: s.text, at: s.at}
	v, failure := p.value(0)
	tried := attempt{piece: piece{value: v, repairs: p.repairs}, end: p.at, failure: failure, sawKey: p.sawKey}
	if failure == nil {
		return tried, nil
	}
	if failure.tooDeep {
		return tried, failure
	}
	if s.rereadLeft -= p.at - s.at; s.rereadLeft < 0 {
		return tried, errTangled
	}
	return tried, nil
}

func (s *scanner) takeProse() {
	next := s.text[s.at]
	switch {
	case isOpener(next):
		s.openBrackets++
	case isCloser(next) && s.openBrackets > 0:
		s.openBrackets--
	case isCloser(next):
		s.debris = true
	}
	s.prose = append(s.prose, next)
	s.at++
}

func mayStartObject(text string) bool {
	rest := strings.TrimLeft(text, "["+spaces)
	return rest == "" || rest[0] == '{'
}

func isOpener(b byte) bool { return b == '{' || b == '[' }

func isCloser(b byte) bool { return b == '}' || b == ']' }
