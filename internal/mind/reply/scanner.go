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
	// gap is the prose since the piece before. afterBreak tells that reasoning or another message came between them.
	gap        []byte
	afterBreak bool
	// python tells a call in Python's syntax, and alone that it has its lines to itself.
	python, alone bool
}

// answer is a text without its reasoning, sorted into values, broken JSON and prose.
type answer struct {
	pieces    []piece
	fragments []fragment
	// brokenCalls are the calls in Python's syntax that could not be read, each as far as it was.
	brokenCalls []fragment
	prose       []byte
	// gapStart is where the prose since the last piece starts, and interrupted is the next piece's afterBreak.
	gapStart    int
	interrupted bool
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
	// channel is that of the last harmony header.
	channel string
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
	s.interrupted = s.interrupted || found.role == roleOpensReasoning
	if found.role == roleHeader {
		s.interrupted = s.interrupted || found.recipient == "" || found.startsReasoning() || s.channel == channelFinal
		s.channel = found.name
	}
	return true, nil
}

func (s *scanner) take(at int) (end int, err error) {
	s.at = at
	if startsCall(s.text, at) {
		err = s.takeCalls()
	}
	switch {
	case err != nil || s.at > at:
	case isOpener(s.text[at]):
		err = s.takeBracket()
	default:
		s.takeProse()
	}
	return s.at, err
}

// takeCalls does not move on if the calls cannot be read, since they may be a part of a sentence.
func (s *scanner) takeCalls() error {
	tried, err := s.try((*parser).calls)
	switch {
	case err != nil:
		return err
	case tried.failure == nil:
		tried.python, tried.alone = true, standsAlone(s.text, s.at, tried.end)
		s.takePiece(tried)
	default:
		s.brokenCalls = append(s.brokenCalls, fragment{text: s.text[s.at:tried.end], failure: tried.failure})
	}
	return nil
}

func (s *scanner) takePiece(tried attempt) {
	if len(s.pieces) == 0 {
		s.preamble = s.prose
	}
	tried.gap, tried.afterBreak = s.prose[s.gapStart:], s.interrupted
	s.gapStart, s.interrupted = len(s.prose), false
	s.pieces = append(s.pieces, tried.piece)
	s.debris = s.debris || s.openBrackets > 0
	s.at = tried.end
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
		s.takePiece(tried)
	case tried.sawKey || s.cutOff && tried.failure.unfinished && mayStartObject(s.text[s.at:]):
		broken := fragmentAt(s.text[s.at:], tried.failure)
		s.fragments = append(s.fragments, broken)
		s.debris, s.interrupted = true, true
		s.at += len(broken.text)
	default:
		if s.text[s.at] == '{' && s.strayBrace == nil {
			s.strayBrace = tried.failure
		}
		s.takeProse()
	}
	return nil
}

func (s *scanner) tryValue() (attempt, error) {
	return s.try(func(p *parser) (value, *syntaxError) { return p.value(0) })
}

// try parses from the current place without moving on. Its error ends the scan.
func (s *scanner) try(parse func(*parser) (value, *syntaxError)) (attempt, error) {
	p := parser{text: s.text, at: s.at}
	v, failure := parse(&p)
	tried := attempt{piece: piece{value: v, repairs: p.repairs}, end: p.at, failure: failure, sawKey: p.sawKey}
	if failure == nil {
		return tried, nil
	}
	if failure.tooDeep {
		return tried, failure
	}
	s.rereadLeft -= p.at - s.at
	if s.rereadLeft < 0 {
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
