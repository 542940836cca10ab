package jsonfile

import (
	"encoding/json"
	"regexp"
	"strings"
)

// scanner reads the tokens of a decoded document.
type scanner struct {
	rest string
	at   Position
}

func (s *scanner) advance(bytes int) {
	for _, r := range s.rest[:bytes] {
		s.at.Column++
		if r == '\n' {
			s.at = Position{s.at.Line + 1, 1}
		}
	}
	s.rest = s.rest[bytes:]
}

func (s *scanner) sees(prefix string) bool { return strings.HasPrefix(s.rest, prefix) }

func (s *scanner) take(prefix string) bool {
	found := s.sees(prefix)
	if found {
		s.advance(len(prefix))
	}
	return found
}

// skipBlank passes over white space and comments.
func (s *scanner) skipBlank() error {
	for {
		s.advance(runLength(s.rest, func(r rune) bool { return r != ' ' && r != '\t' && r != '\n' }))
		if !s.sees("/") {
			return nil
		}
		start := s.at
		switch {
		case s.take("//"):
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.advance(len(comment))
		case s.take("/*"):
			comment, _, closed := strings.Cut(s.rest, "*/")
			if !closed {
				return errorAt(start, "this comment is never closed with */")
			}
			s.advance(len(comment) + len("*/"))
		default:
			return nil
		}
	}
}

var escape = regexp.MustCompile(`^\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})`)

// text reads the string whose opening quote is next.
func (s *scanner) text() (*Node, error) {
	node, source := &Node{Position: s.at, Kind: String}, s.rest
	for s.advance(1); !s.take(`"`); {
		switch {
		case s.rest == "" || s.sees("\n"):
			return nil, unclosedText(node.Position, source[:len(source)-len(s.rest)])
		case s.sees(`\`):
			if !s.takeEscape() {
				return nil, errorAt(s.at, `this backslash starts no escape: write \\ for a backslash`)
			}
		case s.rest[0] < ' ':
			return nil, errorAt(s.at, `text cannot contain a tab or another control character: write \u%04x`, s.rest[0])
		default:
			s.advance(runLength(s.rest, func(r rune) bool { return r == '"' || r == '\\' || r < ' ' }))
		}
	}
	quoted := source[:len(source)-len(s.rest)]
	if strings.Contains(quoted, `\`) {
		return node, json.Unmarshal([]byte(quoted), &node.Text)
	}
	node.Text = quoted[1 : len(quoted)-1]
	return node, nil
}

func (s *scanner) takeEscape() bool {
	const longest = len(`\u0000`)
	written := escape.FindString(s.rest[:min(len(s.rest), longest)])
	return written != "" && s.take(written)
}

// runLength returns the number of bytes before the first character that ends a run.
func runLength(text string, ends func(rune) bool) int {
	if end := strings.IndexFunc(text, ends); end >= 0 {
		return end
	}
	return len(text)
}

// isNumber takes a word without white space. A JSON value that starts as a number does is one.
func isNumber(word string) bool {
	return word != "" && strings.Contains("-0123456789", word[:1]) && json.Valid([]byte(word))
}

// literal reads a number, true, false or null.
func (s *scanner) literal() (*Node, error) {
	word := s.rest[:runLength(s.rest, func(r rune) bool {
		return strings.ContainsRune(" \t\n,:[]{}/\"", r) || isInvisible(r)
	})]
	node := &Node{Position: s.at, Text: word}
	switch {
	case word == "null":
		node.Kind = Null
	case word == "true" || word == "false":
		node.Kind = Bool
	case isNumber(word):
		node.Kind = Number
	default:
		return nil, s.unexpected(badLiteral(word))
	}
	s.advance(len(word))
	return node, nil
}
