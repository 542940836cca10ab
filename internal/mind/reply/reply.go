// Package reply finds the one JSON object, or the text, that a model meant in an untidy reply.
//
// It repairs only what has a single reading. It never alters the text of a string, never completes what was cut
// off, and never takes an object from a model's reasoning or from the inside of a broken one.
package reply

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/agora/agora/llm"
)

// Reading is the object found.
type Reading struct {
	// Items are the list's elements in the order written, each a compact and strict JSON object.
	Items []json.RawMessage
	// Extras holds those of Shape.Extras that were given, under the shape's spelling.
	Extras map[string]json.RawMessage
	// Repairs has one short note for each kind of repair made. It is empty for a strict reply.
	Repairs []string
}

// Read finds the object of the given shape in a reply's calls or, if there are none, in its content.
// An error's text is meant for the model, when it is asked again, as well as for the user.
func Read(result llm.Result, shape Shape) (Reading, error) {
	found := newFindings(shape)
	err := found.readResult(result)
	if err != nil && result.CutOff {
		return Reading{}, cutOffError(result, err)
	}
	if err != nil {
		return Reading{}, err
	}
	if result.CutOff {
		found.repairs.add("the reply was cut off after the JSON")
	}
	return found.reconcile()
}

func (f *findings) readResult(result llm.Result) error {
	if len(result.Calls) > 0 {
		return f.readCalls(result)
	}
	content := cmp.Or(result.Content, result.Response)
	if strings.TrimSpace(content) == "" && result.Reasoning != "" {
		return reasoningOnlyError(f.shape)
	}
	return f.readText(content, place{cutOff: result.CutOff})
}

func (f *findings) readCalls(result llm.Result) error {
	// Some providers close or drop the call that the limit interrupted, so valid JSON proves nothing here.
	if result.CutOff {
		return errors.New("its function calls may be incomplete")
	}
	if err := CheckBesideCalls(result.Content); err != nil {
		return err
	}
	for _, call := range result.Calls {
		if err := f.checkFunction(call.Name); err != nil {
			return err
		}
		if err := f.readText(call.Arguments, place{inCall: true, ownCall: true}); err != nil {
			return fmt.Errorf("in the arguments of %s: %w", f.shape.Function, err)
		}
	}
	return nil
}

// CheckBesideCalls looks at the content of a reply with calls. A server that does not know a model's reasoning takes
// a call out of the middle of it, and leaves the content open. In harmony a call is a message of its own.
func CheckBesideCalls(content string) error {
	scanned, err := scan(content, false)
	if errors.As(err, new(markupError)) {
		return err
	}
	if open := scanned.unclosed; err == nil && open != nil && open.role != roleHeader && open.text != strippedThought {
		return errors.New("the function was called inside the reasoning: end the reasoning, then call it")
	}
	return nil
}

func cutOffError(result llm.Result, cause error) error {
	advice := "write less"
	if result.Reasoning != "" || errors.Is(cause, errReasoningOnly) {
		advice = "reason more briefly"
	}
	return fmt.Errorf("the token limit cut the reply off before its JSON was complete: "+
		"%s, or raise maxTokens in models.JSON", advice)
}
