package reply

import (
	"fmt"
	"strings"
)

// stringLiteral reads a string in either kind of quotes and writes the same contents as strict JSON.
func (p *parser) stringLiteral() (string, *syntaxError) {
	delimiter := p.peek()
	if delimiter == '\'' {
		p.repairs.add("read a string in single quotes")
	}
	closer := string(delimiter)
	if triple := strings.Repeat(closer, 3); p.python && strings.HasPrefix(p.text[p.at:], triple) {
		closer = triple
	}
	p.at += len(closer)
	literal := []byte{'"'}
	for !p.atEnd() {
		if strings.HasPrefix(p.text[p.at:], closer) {
			p.at += len(closer)
			return string(append(literal, '"')), nil
		}
		next := p.peek()
		p.at++
		switch {
		case next == '\\':
			escape, err := p.escape(delimiter)
			if err != nil {
				return "", err
			}
			literal = append(literal, escape...)
		case next == '"':
			literal = append(literal, `\"`...)
		case next < ' ':
			p.repairs.add("escaped a line break or control character in a string")
			literal = fmt.Appendf(literal, `\u%04x`, next)
		default:
			literal = append(literal, next)
		}
	}
	return "", p.expected("a closing quote")
}

// escape reads what follows a backslash. One such as \d is refused: Python keeps its backslash, JavaScript drops it.
func (p *parser) escape(delimiter byte) (string, *syntaxError) {
	start := p.at - len(`\`)
	switch letter := p.peek(); {
	case strings.IndexByte(`"\/bfnrt`, letter) >= 0:
		p.at++
		return p.text[start:p.at], nil
	case letter == 'u' && p.takeHexEscape(4):
		return p.text[start:p.at], nil
	case letter == 'x' && delimiter == '\'' && p.takeHexEscape(2):
		return `\u00` + p.text[p.at-2:p.at], nil
	case letter == '\'':
		p.at++
		p.repairs.add("read an escaped apostrophe")
		return "'", nil
	}
	err := p.expected(`a valid escape (a backslash itself is written \\)`)
	err.at = start
	return "", err
}

func (p *parser) takeHexEscape(digits int) bool {
	p.at++
	for range digits {
		if strings.IndexByte("0123456789abcdefABCDEF", p.peek()) < 0 {
			return false
		}
		p.at++
	}
	return true
}
