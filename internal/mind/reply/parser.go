package reply

import (
	"encoding/json"
	"strings"
)

const (
	maxDepth = 32
	spaces   = " \t\r\n"
)

var pythonConstants = map[string]string{"True": "true", "False": "false", "None": "null"}

// parser reads one value from the middle of a text, which encoding/json and hujson cannot do for loose JSON.
// At each step it tries the strict reading first, so valid JSON means what it always means and gets no note.
type parser struct {
	text    string
	at      int
	repairs notes
	// sawKey tells that a key and its colon were read: a failure after that is broken JSON, not a bracket in prose.
	sawKey bool
	// python tells that the value is in a call, where an object may be a constructor and a string in triple quotes.
	python bool
}

// parseWhole succeeds if the text is one value and nothing else.
func parseWhole(text string) (piece, bool) {
	p := parser{text: strings.Trim(text, spaces)}
	v, err := p.value(0)
	return piece{value: v, repairs: p.repairs}, err == nil && p.atEnd()
}

func (p *parser) value(depth int) (value, *syntaxError) {
	switch next := p.peek(); {
	case depth == maxDepth && (next == '{' || next == '[' || p.atConstructor()):
		return value{}, &syntaxError{tooDeep: true}
	case next == '{':
		return p.object(depth + 1)
	case next == '[':
		return p.list(depth + 1)
	case isQuote(next):
		literal, err := p.stringLiteral()
		return value{kind: kindString, literal: literal}, err
	case p.atConstructor():
		p.word()
		return p.keywordArguments(depth + 1)
	default:
		return p.scalar()
	}
}

func (p *parser) object(depth int) (value, *syntaxError) {
	object := value{kind: kindObject}
	err := p.sequence('}', "a comma or }", func() *syntaxError {
		m, err := p.member(depth)
		object.members = append(object.members, m)
		return err
	})
	return object, err
}

func (p *parser) list(depth int) (value, *syntaxError) {
	list := value{kind: kindList}
	err := p.sequence(']', "a comma or ]", func() *syntaxError {
		element, err := p.value(depth)
		list.elements = append(list.elements, element)
		return err
	})
	return list, err
}

// sequence reads from an opening bracket to its closer.
func (p *parser) sequence(closer byte, afterEntry string, readEntry func() *syntaxError) *syntaxError {
	p.at++
	if p.take(closer) {
		return nil
	}
	for {
		if err := readEntry(); err != nil {
			return err
		}
		if p.take(closer) {
			return nil
		}
		if !p.take(',') {
			return p.expected(afterEntry)
		}
		if p.take(closer) {
			p.repairs.add("removed a trailing comma")
			return nil
		}
	}
}

func (p *parser) member(depth int) (member, *syntaxError) {
	literal, err := p.key()
	if err != nil {
		return member{}, err
	}
	if !p.take(':') {
		return member{}, p.expected("a colon")
	}
	p.sawKey = true
	p.skipSpace()
	v, err := p.value(depth)
	return member{name: unquote(literal), literal: literal, value: v}, err
}

func (p *parser) key() (string, *syntaxError) {
	if isQuote(p.peek()) {
		return p.stringLiteral()
	}
	name := p.word()
	if name == "" {
		return "", p.expected("a key in double quotes")
	}
	p.repairs.add("quoted a bare key")
	return quote(name), nil
}

func (p *parser) scalar() (value, *syntaxError) {
	start := p.at
	word := p.word()
	if constant, isPython := pythonConstants[word]; isPython {
		p.repairs.add("read Python's True, False or None")
		return value{literal: constant}, nil
	}
	if word != "" && json.Valid([]byte(word)) {
		return value{literal: word}, nil
	}
	err := p.expected("a JSON value")
	err.at = start
	return value{}, err
}

func (p *parser) word() string {
	start := p.at
	for isWordByte(p.peek()) {
		p.at++
	}
	return p.text[start:p.at]
}

// take skips space, and then the given byte if it is next.
func (p *parser) take(wanted byte) bool {
	p.skipSpace()
	if p.peek() != wanted {
		return false
	}
	p.at++
	return true
}

func (p *parser) skipSpace() {
	for {
		switch rest := p.text[p.at:]; {
		case isSpace(p.peek()):
			p.at++
		case strings.HasPrefix(rest, "/*"):
			p.skipComment("/*", "*/")
		case strings.HasPrefix(rest, "//"):
			p.skipComment("//", "\n")
		case p.peek() == '#' && p.sawKey: // before any key, it is prose such as [#1]
			p.skipComment("#", "\n")
		default:
			return
		}
	}
}

// skipComment stops at a mark, so that a comment in a draft cannot hide the end of the reasoning.
func (p *parser) skipComment(opener, closer string) {
	p.repairs.add("removed a comment")
	for p.at += len(opener); !p.atEnd(); p.at++ {
		rest := p.text[p.at:]
		if strings.HasPrefix(rest, closer) {
			p.at += len(closer)
			return
		}
		if found, isMark := markAt(rest); isMark && found.decidesAnswer() {
			return
		}
	}
}

// peek gives the next byte, or zero at the end.
func (p *parser) peek() byte {
	if p.atEnd() {
		return 0
	}
	return p.text[p.at]
}

func (p *parser) atEnd() bool { return p.at >= len(p.text) }

func (p *parser) expected(what string) *syntaxError {
	return &syntaxError{text: p.text, at: p.at, wanted: what, unfinished: p.atEnd()}
}

func isQuote(b byte) bool { return b == '"' || b == '\'' }

func isSpace(b byte) bool { return strings.IndexByte(spaces, b) >= 0 }

func isWordByte(b byte) bool {
	return isAlphanumeric(b) || strings.IndexByte("_+-.", b) >= 0
}
