package reply

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/agora/agora/llm"
)

const fence = "```"

// Text returns a reply that is prose or code, without its reasoning and control tokens. A mark in quotes is text.
// An error's text is meant for the model.
func Text(result llm.Result) (string, error) {
	answer := &plainAnswer{text: cmp.Or(result.Response, result.Content)}
	marks, err := separate(answer.text, answer)
	switch {
	case err != nil:
		return "", err
	case len(marks.recipients) > 0:
		return "", errors.New("the reply calls a function: write the answer itself")
	case marks.unclosed != nil, marks.sawReasoning && strings.TrimSpace(string(answer.kept)) == "":
		return "", fmt.Errorf("%w: end the reasoning, then write the answer", errReasoningOnly)
	}
	return string(answer.kept), nil
}

// plainAnswer collects an answer that is prose or code.
type plainAnswer struct {
	text string
	kept []byte
	// fences counts the lines that open or close a block of code.
	fences int
	// midLine tells that the answer's current line has more than space.
	midLine bool
}

func (p *plainAnswer) inBlock() bool { return p.fences%2 == 1 }

func (p *plainAnswer) count() int { return p.fences }

func (p *plainAnswer) discard() { *p = plainAnswer{text: p.text} }

func (p *plainAnswer) skip(at int) (int, error) { return quotationEnd(p.text, at), nil }

func (p *plainAnswer) take(at int) (int, error) {
	end := at + 1
	switch {
	case strings.HasPrefix(p.text[at:], fence) && (!p.midLine || !p.inBlock()):
		p.fences++
		end = at + len(fence)
	case p.inBlock() || p.fences == 0: // after a block, a stray quote could hide the mark that makes it a draft
		end = quotationEnd(p.text, at)
	}
	p.kept = append(p.kept, p.text[at:end]...)
	p.midLine = p.text[at] != '\n' && (p.midLine || !isSpace(p.text[at]))
	return end, nil
}

// meet refuses a mark that may as well be what the text speaks of, rather than cut the answer short there.
func (p *plainAnswer) meet(found mark, at int) (bool, error) {
	after := p.text[at+len(found.text):]
	switch {
	case found.role == roleOpensTag || found.role == roleClosesTag && !isWrapperTag(found.name):
		return p.keepTag(found), nil
	case found.ordinary:
		return !p.inBlock() && !p.midLine || strings.TrimLeft(after, spaces) == "", nil
	case at == 0 && found.role == roleHeader && !strings.ContainsAny(found.text, "<="):
		return startsMessage(found, after), nil
	case found.role == roleOpensReasoning && found.text[0] == '[' && at > 0 && isAlphanumeric(p.text[at-1]):
		return false, nil // an index in code
	case found.role == roleOpensReasoning && p.midLine, found.decidesAnswer() && p.inBlock():
		return false, fmt.Errorf("the answer has %s, which marks reasoning: leave it out, or put it in quotes",
			excerpt(found.text))
	}
	return true, nil
}

// keepTag lets a tag count outside code, and leaves it in the answer unless it is a wrapper around that.
func (p *plainAnswer) keepTag(tag mark) (counts bool) {
	if p.inBlock() || tag.text[0] == '[' && tag.role == roleOpensTag {
		return false
	}
	if p.midLine || !isWrapperTag(tag.name) {
		p.kept = append(p.kept, tag.text...)
		p.midLine = true
	}
	return true
}

// startsMessage tells a channel's bare name from a first word or variable that is spelt the same.
func startsMessage(header mark, after string) bool {
	if header.name == channelFinal {
		return strings.HasPrefix(after, fence)
	}
	rest := strings.TrimLeft(after, " ")
	return rest == "" || strings.IndexByte("=_,", rest[0]) < 0
}
