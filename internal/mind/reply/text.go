package reply

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	codeFence = regexp.MustCompile("```[A-Za-z0-9]*")
	callTag   = regexp.MustCompile(`(?i)</?(?:tool_call|function_call|function)s?(?:=[\w.]+)?>|\[TOOL_CALLS\]`)
	// objectLeadIn ends a text that was about to give another object.
	objectLeadIn = regexp.MustCompile("(?i)(?:```json|<(?:tool_call|function_call|function=)[\\w.]*>?)\\s*$")
)

// readText takes in the objects of one text: the content, a call's arguments, or JSON written as a string.
// A text without any is an error.
func (f *findings) readText(text string, where place) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("nothing was written: write one JSON object, %s", f.shape.outline())
	}
	scanned, err := scan(text, where.cutOff)
	if err != nil {
		return err
	}
	if err := f.checkComplete(scanned); err != nil {
		return err
	}
	for _, recipient := range scanned.recipients {
		if err := f.checkFunction(strings.TrimPrefix(recipient, "functions.")); err != nil {
			return err
		}
	}
	f.noteSurroundings(scanned)
	where.inCall = where.inCall || len(scanned.recipients) > 0 || callTag.Match(scanned.prose)
	before := len(f.candidates)
	if err := f.readPieces(scanned, where); err != nil {
		return err
	}
	if len(f.candidates) == before {
		return f.whyNone(scanned)
	}
	return nil
}

func (f *findings) readPieces(scanned *scanner, where place) error {
	hedged := len(scanned.pieces) > 0 && hedge.Match(scanned.prose)
	called := slices.ContainsFunc(scanned.pieces, f.callsFunction)
	for i, p := range scanned.pieces {
		hasWords, startsCall := f.shape.readGap(p.gap)
		if i > 0 && (hasWords || p.afterBreak || hedged) {
			f.breaks++
		}
		here := where
		here.ownCall, here.bare = where.ownCall || startsCall || len(scanned.recipients) > 0, f.shape.isItem(p.value)
		var err error
		switch {
		case p.python && !f.shape.hasItem(p.value) && !f.callsFunction(p) && (!called || !p.alone):
			f.repairs.add(noteProse)
			f.breaks++
		case p.python:
			err = f.readPythonCall(p, scanned, here, hedged)
		default:
			err = f.readPiece(p, scanned, here)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *findings) callsFunction(p piece) bool {
	return p.python && Names(p.callName(), f.shape.Function)
}

// readPythonCall refuses a call that is only spoken of, or that may be one of several that were meant. A call
// that runs code or a command must stand alone, while a plan may be amid prose, as it may in JSON.
func (f *findings) readPythonCall(p piece, scanned *scanner, where place, hedged bool) error {
	switch {
	case hedged || !p.alone && f.shape.Single:
		return fmt.Errorf("the call of %s reads as an example: write only one JSON object, %s",
			excerpt(p.callName()), f.shape.outline())
	case scanned.debris || scanned.cutOff && p.value.kind == kindObject:
		return f.inPiecesError()
	}
	return f.readPiece(p, scanned, where)
}

// checkComplete refuses a text with a failed try at the object, even beside a good one: either may be the one meant.
func (f *findings) checkComplete(scanned *scanner) error {
	for _, broken := range scanned.fragments {
		if broken.mayBeTheObject(f.shape, scanned.cutOff) || broken.hidesMark() {
			return broken.failure
		}
	}
	for _, broken := range scanned.brokenCalls {
		if broken.mayBeTheCall(f.shape, scanned.cutOff) {
			return broken.failure
		}
	}
	if scanned.cutOff && objectLeadIn.MatchString(scanned.text) {
		return errors.New("the reply ends where another JSON object was to start")
	}
	// Where the prompt's template opens the reasoning, reasoning that is cut off has no mark at all.
	if scanned.cutOff && !scanned.delimited && hasWords(scanned.preamble) {
		return errReasoningOnly
	}
	return f.checkBareItems(scanned)
}

// checkBareItems refuses items outside an object if there is any sign that they are only some of those meant.
func (f *findings) checkBareItems(scanned *scanner) error {
	bare, partial := false, scanned.debris
	for _, p := range scanned.pieces {
		if f.shape.isBare(p.value) {
			bare = true
			partial = partial || scanned.cutOff && p.value.kind == kindObject
		} else {
			partial = partial || f.shape.hasItem(p.value)
		}
	}
	if bare && partial {
		return f.inPiecesError()
	}
	return nil
}

func (f *findings) inPiecesError() error {
	return fmt.Errorf("the JSON is in pieces or its brackets do not match: write exactly one object, %s",
		f.shape.outline())
}

func (f *findings) readPiece(p piece, scanned *scanner, where place) error {
	// Amid prose, [] is more likely a tick box or an aside than an answer.
	if p.value.kind == kindList && p.value.isBlank() && len(scanned.pieces) == 1 && !hasProse(scanned) {
		return f.addBareList(p.value, where)
	}
	before := f.count()
	if err := f.readValue(p.value, where); err != nil {
		return err
	}
	if f.count() == before {
		f.repairs.add(noteProse)
	} else {
		f.repairs.add(p.repairs...)
	}
	return nil
}

func (f *findings) noteSurroundings(scanned *scanner) {
	if scanned.sawReasoning {
		f.repairs.add("skipped reasoning")
	}
	if scanned.sawTokens {
		f.repairs.add("removed control tokens")
	}
	if codeFence.Match(scanned.prose) {
		f.repairs.add("removed a code fence")
	}
	if callTag.Match(scanned.prose) {
		f.repairs.add("removed tool call tags")
	}
	if hasProse(scanned) {
		f.repairs.add(noteProse)
	}
}

func hasProse(scanned *scanner) bool {
	return len(scanned.fragments) > 0 || hasWords(scanned.prose)
}

func hasWords(prose []byte) bool {
	words := callTag.ReplaceAll(codeFence.ReplaceAll(prose, nil), nil)
	return strings.TrimSpace(string(words)) != ""
}

func (f *findings) whyNone(scanned *scanner) error {
	switch {
	case len(scanned.fragments) > 0:
		return scanned.fragments[0].failure
	case scanned.strayBrace != nil:
		return scanned.strayBrace
	case len(scanned.pieces) > 0 && scanned.pieces[0].python:
		return f.noFunctionError(scanned.pieces[0].callName())
	case len(scanned.pieces) > 0:
		return fmt.Errorf("the JSON has no %q list: write one object, %s", f.shape.List, f.shape.outline())
	case scanned.sawReasoning:
		return reasoningOnlyError(f.shape)
	}
	return fmt.Errorf("there is no JSON: write one object, %s", f.shape.outline())
}
