package reply

import (
	"errors"
	"fmt"
	"strings"
)

var errReasoningOnly = errors.New("the reply has reasoning but no answer")

func reasoningOnlyError(shape Shape) error {
	return fmt.Errorf("%w: end the reasoning, then write one JSON object, %s", errReasoningOnly, shape.outline())
}

// wrapperTags plainly hold the answer, as wrapperKeys do. What stands inside any other tag may be a draft.
var wrapperTags = []string{
	"final", "final_answer", "solution", "code", "pre", "python", "script", "prompt", "p", "tool", "tools", "tool_use",
	"invoke", "parameter", "arg_value", "args", "input", "action", "actions", "goals", "submit_plan", "submit_goals",
}

// collector gathers a reply's answer. It knows the wholes, such as strings, in which no mark counts.
type collector interface {
	// take adds the next byte or whole to the answer, and returns where that ends.
	take(at int) (end int, err error)
	// skip returns where the next byte or whole of reasoning ends.
	skip(at int) (end int, err error)
	// meet is told of each mark outside reasoning. It takes one that is mere text as it takes any other byte.
	meet(found mark, at int) (counts bool, err error)
	// discard forgets the answer so far.
	discard()
	// count is how many things that could be run the answer has so far.
	count() int
}

// markup is what the marks of a text showed.
type markup struct {
	sawReasoning bool
	sawTokens    bool
	// delimited tells that a mark showed where the answer starts.
	delimited bool
	// unclosed is the mark of reasoning that lasts to the end of the text.
	unclosed *mark
	// recipients are the functions that harmony messages call.
	recipients []string
}

// separator walks a text once, and hands a collector all that is not reasoning.
type separator struct {
	markup
	text   string
	at     int
	answer collector
	// unknown is the first mark that makes the answer doubtful.
	unknown string
	// countAtTag has the answer's count at the last opening of each tag.
	countAtTag map[string]int
	// inMessage tells that the answer is in a harmony message, and sawFinal that one was in the final channel.
	inMessage, sawFinal bool
}

func separate(text string, answer collector) (markup, error) {
	s := &separator{text: text, answer: answer, countAtTag: map[string]int{}}
	for s.at < len(text) {
		if err := s.step(); err != nil {
			return s.markup, err
		}
	}
	if s.unknown != "" {
		return s.markup, unknownMarkupError(s.unknown)
	}
	return s.markup, nil
}

// markupError says that a reply's marks do not show which part is the answer.
type markupError struct{ error }

func unknownMarkupError(written string) error {
	return markupError{fmt.Errorf("the reply has the unknown markup %s, so its answer cannot be told from reasoning: "+
		"write the answer alone, without channels, tags or control tokens", excerpt(written))}
}

func (s *separator) step() (err error) {
	found, counts := s.nextMark()
	if counts {
		counts, err = s.answer.meet(found, s.at)
		if err != nil {
			return err
		}
	}
	if !counts {
		s.at, err = s.answer.take(s.at)
		return err
	}
	s.at += len(found.text)
	return s.follow(found)
}

func (s *separator) nextMark() (mark, bool) {
	if s.at == 0 {
		if opening, isOpening := strippedOpening(s.text); isOpening {
			return opening, true
		}
	}
	return markAt(s.text[s.at:])
}

func (s *separator) follow(found mark) error {
	switch found.role {
	case roleOpensReasoning:
		return s.passReasoning(found)
	case roleClosesReasoning:
		// The opening mark was part of the prompt's template, so all that came before was reasoning.
		s.sawReasoning = true
		s.unknown = ""
		s.startAnswer()
	case roleStartsAnswer:
		s.sawTokens = true
		s.startAnswer()
	case roleHeader:
		return s.followHeader(found)
	case roleHarmless:
		s.sawTokens = s.sawTokens || !found.ordinary
	case roleOpensTag:
		s.countAtTag[found.name] = s.answer.count()
	case roleClosesTag:
		if s.answer.count() > s.countAtTag[found.name] && !isWrapperTag(found.name) {
			s.doubt(found)
		}
	case roleUnknown:
		s.doubt(found)
	case roleUnknownChannel:
		return unknownMarkupError(s.text[s.at-len(found.text):])
	}
	return nil
}

func isWrapperTag(name string) bool {
	return isOneOf(name, wrapperKeys...) || isOneOf(name, wrapperTags...)
}

func (s *separator) doubt(found mark) {
	if s.unknown == "" {
		s.unknown = found.text
	}
}

func (s *separator) startAnswer() {
	s.answer.discard()
	s.delimited = true
	s.recipients = nil
	s.countAtTag = map[string]int{}
}

func (s *separator) followHeader(header mark) error {
	s.sawTokens = true
	if !s.inMessage {
		// What came before has no header, so it is in a channel that the prompt's template opened.
		s.startAnswer()
	}
	if header.startsReasoning() {
		return s.passReasoning(header)
	}
	if s.sawFinal && header.name == channelFinal {
		return markupError{errors.New("the reply has two messages in the final channel: write one")}
	}
	s.inMessage = true
	s.sawFinal = s.sawFinal || header.name == channelFinal
	if header.recipient != "" {
		s.recipients = append(s.recipients, header.recipient)
	}
	return nil
}

// passReasoning moves on to the end of the reasoning that a mark opens.
func (s *separator) passReasoning(opening mark) (err error) {
	s.sawReasoning = true
	for s.at < len(s.text) && err == nil {
		if length, ends := endOfReasoning(opening, s.text[s.at:]); ends {
			s.at += length
			s.delimited = s.delimited || s.answer.count() == 0
			return nil
		}
		s.at, err = s.answer.skip(s.at)
	}
	s.unclosed = &opening
	return err
}

// endOfReasoning tells whether reasoning ends at the start of a text, and how much of that text is its closing mark.
func endOfReasoning(opening mark, text string) (length int, ends bool) {
	found, isMark := markAt(text)
	switch {
	case !isMark:
		return 0, false
	case opening.role != roleHeader:
		return len(found.text), found.role == roleClosesReasoning && found.name == opening.name
	case strings.EqualFold(found.text, harmonyEnd):
		return len(found.text), true
	}
	return 0, found.role == roleHeader || found.role == roleUnknownChannel
}
