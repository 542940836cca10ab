package sequence

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

// MaxAttempts is how often a model is asked for one translation, and for one script.
const MaxAttempts = 3

const maxReply = 128 << 10

// translate is the first stage: from the instruction to a detailed prompt.
func (a *application) translate(ctx context.Context, id string) (prompt string, err error) {
	var problem error
	question := Question{
		Purpose: "translation", ScriptID: id,
		Prompt: llm.Prompt{Task: a.template.fill(a.Preface+a.instruction, describeInputs(a.cells))},
	}
	question.Read = func(result llm.Result) error {
		prompt, problem = answerIn(result)
		return problem
	}
	for range MaxAttempts {
		if err := a.Ask(ctx, question); err != nil || problem == nil {
			return prompt + "\n", err
		}
		question.Prompt.Memory = fmt.Sprintf("Your last reply could not be used: %v.", problem)
	}
	return "", failure("the model gave no usable translation in %d attempts: %v", MaxAttempts, problem)
}

// write is the second stage: from the prompt to a script that has worked on at least one cell.
// So among several values, a bad one does not cost a good script.
func (a *application) write(ctx context.Context, id, prompt string) (script stored, err error) {
	var problem error
	question := Question{Purpose: "script", ScriptID: id, Prompt: llm.Prompt{System: a.contract(), Task: prompt}}
	question.Read = func(result llm.Result) error {
		script, problem = readScript(result, a.WithThinking)
		if problem == nil {
			problem = checkInputsKept(script.text)
		}
		return problem
	}
	for range MaxAttempts {
		if err := a.Ask(ctx, question); err != nil {
			return script, err
		}
		if problem != nil {
			question.Prompt.Memory = fmt.Sprintf("Your last reply could not be used: %v.", problem)
			continue
		}
		if worked, err := a.execute(ctx, script.text); worked || err != nil {
			return script, err
		}
		problem = a.cells[0].failure
		question.Prompt.Memory = fmt.Sprintf("Your last script was:\n\n%s\nIt failed with the error %.*q\n"+
			"Write it again, mended. If it was right and the input is at fault, repeat it: "+
			"never make up an answer for a bad input.", script.text, maxFailure, problem)
	}
	if a.promptPath != "" {
		return script, failure("the model wrote no working script from %s in %d attempts; the last: %v",
			a.promptPath, MaxAttempts, problem)
	}
	return script, failure("the model wrote no working script in %d attempts; the last: %v", MaxAttempts, problem)
}

// contract holds whatever the prompt says, since a person may have written that.
func (a *application) contract() string {
	result, form := "a JSON value", "Reply with the code alone."
	if a.IsRelation {
		result = "a dict of JSON values"
	}
	if a.WithThinking {
		form = `Reply with one JSON object and nothing else: {"thinking": "<your reasoning>", "code": "<the script>"}.`
	}
	return fmt.Sprintf(`You write a short Python 3 script with the standard library. It has no network, files or input.
These global variables are set before it runs, to other values each time. Never assign them:
%s
It must assign its answer, %s, to the global variable result.
%s`, describeInputs(a.cells), result, form)
}

var (
	fencedBlock   = regexp.MustCompile("(?ims)^[ \t]*```[ \t]*(\\w*)[ \t]*\r?\n(.*?)^[ \t]*```[ \t]*\r?$")
	thinkingShape = reply.Shape{Function: "script", List: "scripts", ItemKey: "code"}
)

func answerIn(result llm.Result) (string, error) {
	if result.CutOff {
		return "", errors.New("the token limit cut the reply off: write less, or raise maxTokens in models.JSON")
	}
	text, err := reply.Text(result)
	switch {
	case err != nil:
		return "", err
	case len(text) > maxReply:
		return "", fmt.Errorf("the reply is too long: the limit is %d KiB", maxReply>>10)
	case strings.TrimSpace(text) == "":
		return "", errors.New("the reply is empty")
	}
	return strings.TrimRight(strings.TrimLeft(text, "\r\n"), " \t\r\n"), nil
}

func readScript(result llm.Result, withThinking bool) (stored, error) {
	text, err := answerIn(result)
	if err != nil {
		return stored{}, err
	}
	// A prompt that a person has edited may ask for thinking too.
	if !withThinking && !strings.HasPrefix(codeIn(text), "{") {
		return stored{text: codeIn(text)}, nil
	}
	var both struct{ Thinking, Code string }
	reading, err := reply.Read(result, thinkingShape)
	if err != nil || len(reading.Items) != 1 || json.Unmarshal(reading.Items[0], &both) != nil ||
		strings.TrimSpace(both.Code) == "" {
		return stored{}, errors.New(`it must be one JSON object with the strings "thinking" and "code"`)
	}
	return stored{codeIn(both.Code), both.Thinking}, nil
}

var inputAssignment = regexp.MustCompile(`(?m)^(input_\d+)(?:\s*,\s*input_\d+)*[ \t]*(?::[^=\n]+)?=([^=].*)`)

// checkInputsKept refuses a script with example values in it, which would give the same result for ever.
func checkInputsKept(code string) error {
	for _, assignment := range inputAssignment.FindAllStringSubmatch(code, -1) {
		if !strings.Contains(assignment[2], "input_") {
			return fmt.Errorf("the script assigns %s, which is given to it: leave out example values", assignment[1])
		}
	}
	return nil
}

// codeIn takes the fenced block that sets result, since others may show how to use it.
func codeIn(text string) string {
	blocks := fencedBlock.FindAllStringSubmatch(text, -1)
	for i, block := range blocks {
		if strings.Contains(block[2], "result") || i == len(blocks)-1 {
			text = block[2]
			break
		}
	}
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\n") + "\n"
}
