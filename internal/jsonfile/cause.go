package jsonfile

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// No message here repeats the document's text, which may hold a secret.

const (
	curlyQuotes = "“”„‟‘’‚«»"
	curlyAdvice = `curly quotes, as word processors write them, are not JSON: use straight double quotes (")`
	notJSON     = "JSON starts with {: delete what stands before it, or convert the file if it is YAML or TOML"
)

// unexpected blames the next character if it is a well-known slip, and otherwise
// says what the grammar wanted.
func (s *scanner) unexpected(otherwise string) error {
	switch next, _ := utf8.DecodeRuneInString(s.rest); {
	case strings.ContainsRune(curlyQuotes, next):
		return errorAt(s.at, curlyAdvice)
	case s.sees("```"):
		return errorAt(s.at, "this is a Markdown code fence: delete the lines that start with ```")
	case next == '\'' || next == '`':
		return errorAt(s.at, `single quotes and backticks are not JSON: use double quotes (")`)
	case next == '#':
		return errorAt(s.at, "a comment starts with // or /*, not with #")
	case isInvisible(next):
		return errorAt(s.at,
			"the invisible character %U, such as a no-break space, is not JSON: delete it or type a plain space", next)
	case s.sees("<<<<<<<"):
		return errorAt(s.at, "this is the marker of a merge conflict: resolve the conflict")
	}
	return errorAt(s.at, "%s", otherwise)
}

func isInvisible(r rune) bool { return !unicode.IsPrint(r) }

func unclosedText(start Position, written string) error {
	if strings.ContainsAny(written, curlyQuotes) {
		return errorAt(start, "this text is not closed on its line; "+curlyAdvice)
	}
	return errorAt(start, `this text is not closed on its line: add the closing quote, or write \n for a line break`)
}

func badLiteral(word string) string {
	switch strings.ToLower(word) {
	case "":
		return "a value is missing here"
	case "true", "false", "null", "none", "nil", "undefined":
		return "JSON spells these words true, false and null"
	case "nan", "infinity", "-infinity":
		return "JSON has no NaN or Infinity: write a number"
	}
	if strings.ContainsAny(word[:1], "+-.0123456789") {
		return "this is not a JSON number such as 20 or 0.5: put an amount, a date or a duration in double quotes"
	}
	return "this is not a JSON value: put text in double quotes"
}

func (p *parser) badKey(object *Node) error {
	members := object.Members
	switch {
	case p.sees(","):
		return errorAt(p.at, "there is one comma too many")
	case p.sees("]"):
		return p.wrongCloser(object, "}")
	case p.sees("{") || p.sees("["):
		return errorAt(p.at, "a key is missing here, or the } of the object from line %d", object.Line)
	case len(members) > 0 && members[len(members)-1].Value.Kind == Number && unicode.IsDigit(rune(p.rest[0])):
		return errorAt(p.at, "a JSON number cannot contain a comma: write 2.50, or put the amount in double quotes")
	}
	return p.unexpected("a key must be in double quotes")
}

// missingSeparator explains what follows a value that ended at a position.
func (p *parser) missingSeparator(container *Node, closer string, end Position) error {
	next, _ := utf8.DecodeRuneInString(p.rest)
	switch {
	case next == '}' || next == ']':
		return p.wrongCloser(container, closer)
	case next == ':' && container.Kind == List:
		return errorAt(p.at, "a list has no keys: the ] of the list from line %d may be missing", container.Line)
	case next == '"' || next == '{' || next == '[':
		return errorAt(end, "a comma is missing here")
	case p.at == end && unicode.IsLetter(next):
		return errorAt(p.at, `the text ended before this: a quote is missing, or one inside the text must be written \"`)
	}
	return p.unexpected("expected a comma or " + closer)
}

func (p *parser) wrongCloser(container *Node, closer string) error {
	return errorAt(p.at, "expected %s to close %s from line %d", closer, container.Kind, container.Line)
}
