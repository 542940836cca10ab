package reply

import (
	"regexp"
	"slices"
	"strings"
)

// Llama, Gemini, OLMo and LFM write calls as Python: name(key=value, ...), alone, in a list or inside print().
// Only literals are read, and nothing is evaluated.

const notePython = "read a call in Python's syntax"

var (
	// callStart needs a keyword argument, which tells a call from a bracket in a sentence.
	callStart = regexp.MustCompile(`^(?:\[\s*)?(?:print\(\s*)?[A-Za-z_][\w.]*\(\s*[A-Za-z_]\w*\s*=`)
	// constructor is dict, or a class such as Gemini makes up for a nested object.
	constructor = regexp.MustCompile(`^(?:dict|(?:\w+\.)*[A-Z]\w*)\(`)
)

// startsCall reports whether a call, or a list of calls, starts at a place in a text.
func startsCall(text string, at int) bool {
	if text[at] != '[' && (!isWordByte(text[at]) || at > 0 && isWordByte(text[at-1])) {
		return false
	}
	window := text[at:min(len(text), at+maxMarkLength)]
	return strings.Contains(window, "(") && strings.Contains(window, "=") && callStart.MatchString(window)
}

// calls reads what startsCall has found. Each call becomes the object that it would be in JSON.
func (p *parser) calls() (value, *syntaxError) {
	p.python = true
	p.repairs.add(notePython)
	if p.peek() != '[' {
		return p.call()
	}
	list := value{kind: kindList}
	err := p.sequence(']', "a comma or ]", func() *syntaxError {
		call, err := p.call()
		list.elements = append(list.elements, call)
		return err
	})
	return list, err
}

func (p *parser) call() (value, *syntaxError) {
	name := p.word()
	printed := name == "print" && p.take('(')
	if printed {
		p.skipSpace()
		name = p.word()
	}
	if name == "" || p.peek() != '(' {
		return value{}, p.expected("a function call")
	}
	arguments, err := p.keywordArguments(1)
	if err == nil && printed && !p.take(')') {
		err = p.expected(")")
	}
	return value{kind: kindObject, members: []member{
		newMember("name", value{kind: kindString, literal: quote(name)}), newMember("arguments", arguments),
	}}, err
}

func (p *parser) atConstructor() bool {
	return p.python && constructor.MatchString(p.text[p.at:min(len(p.text), p.at+maxMarkLength)])
}

// keywordArguments reads from an opening parenthesis to its closer.
func (p *parser) keywordArguments(depth int) (value, *syntaxError) {
	object := value{kind: kindObject}
	err := p.sequence(')', "a comma or )", func() *syntaxError {
		name := p.word()
		if name == "" || !p.take('=') {
			return p.expected("an argument as name=value")
		}
		p.sawKey = true
		p.skipSpace()
		v, err := p.value(depth)
		object.members = append(object.members, newMember(name, v))
		return err
	})
	return object, err
}

// callName returns the function of a Python piece: of a list, that of its first call.
func (p piece) callName() string {
	call := p.value
	if call.kind == kindList {
		call = call.elements[0]
	}
	name, _, _ := asCall(call)
	return name
}

// standsAlone reports whether a part of a text has its lines to itself, but for fences, tags and other calls. A call in
// a sentence is spoken of, and one that is indented or assigned is a part of some program.
func standsAlone(text string, start, end int) bool {
	const reach, mostIndent = maxMarkLength, 3
	before := text[max(0, start-reach):start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(text[end:min(len(text), end+reach)], "\n")
	lead := strings.TrimRight(before, " ")
	startsLine := lead == "" && len(before) <= mostIndent
	afterTag := strings.HasSuffix(lead, ">") && strings.Contains(lead, "<")
	afterMark := slices.ContainsFunc(callLeadIns, func(mark string) bool { return strings.HasSuffix(lead, mark) })
	return (startsLine || afterTag || afterMark) && callEnd.MatchString(after)
}

var (
	callLeadIns = []string{"[TOOL_CALLS]", fence, fence + "python", fence + "tool_code", "),", ");"}
	callEnd     = regexp.MustCompile("^[ \t\r]*(?:$|<|```|[,;] *(?:$|[\\w.]+\\())")
)
