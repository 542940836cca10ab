package sequence

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/mind/tensor"
)

// Limits on a sequence.
const (
	MaxValues       = 64
	MaxSelectors    = 64
	maxInstruction  = 16 << 10
	maxInstructions = 64
)

// parsed is a sequence's tensors.
type parsed struct {
	instructions, scripts, prompts tensor.Tensor[string]
	values                         []tensor.Tensor[json.RawMessage]
	// functionShape is that of instructions and locations, and shape that of the result.
	functionShape, valueShape, shape tensor.Shape
}

// Check says why a sequence is malformed or names an input that it lacks, or returns nil.
func Check(s agent.Sequence) error {
	p, err := parse(s)
	for i := 0; err == nil && i < len(p.instructions.Cells); i++ {
		err = checkInputs(p.instructions.Cells[i], len(p.values))
	}
	return err
}

func parse(s agent.Sequence) (p parsed, err error) {
	p.instructions, err = parseTexts(s.Instructions, checkInstruction)
	if err != nil {
		return p, invalid("instructions: %v", err)
	}
	p.scripts, err = parseLocations(s.ScriptLocation)
	if err != nil {
		return p, invalid("%s: %v", scriptLocation, err)
	}
	p.prompts, err = parseLocations(s.PromptLocation)
	if err != nil {
		return p, invalid("%s: %v", promptLocation, err)
	}
	err = p.parseValues(s.Values)
	if err == nil {
		err = checkSelectors(s.Selectors, len(s.Values))
	}
	if err == nil {
		err = p.broadcast()
	}
	if err != nil {
		return p, invalid("%v", err)
	}
	return p, nil
}

func parseTexts(raw json.RawMessage, check func(string) (string, error)) (tensor.Tensor[string], error) {
	cells, err := tensor.Parse(raw)
	if err != nil {
		return tensor.Tensor[string]{}, err
	}
	return tensor.Map(cells, func(cell json.RawMessage) (text string, err error) {
		if json.Unmarshal(cell, &text) != nil {
			return "", fmt.Errorf(`expected text, or a tensor such as {"axes": ["f"], "data": ["…", "…"]}, not %.40s`, cell)
		}
		return check(text)
	})
}

func checkInstruction(text string) (string, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return "", errors.New("an instruction is empty")
	case len(text) > maxInstruction:
		return "", fmt.Errorf("an instruction is too long: the limit is %d KiB", maxInstruction>>10)
	}
	return text, nil
}

func (p *parsed) parseValues(values []json.RawMessage) error {
	if len(values) > MaxValues {
		return fmt.Errorf("values: there are %d: the limit is %d", len(values), MaxValues)
	}
	for i, raw := range values {
		value, err := tensor.Parse(raw)
		if err != nil {
			return fmt.Errorf("values: input %d: %w", i+1, err)
		}
		p.values = append(p.values, value)
	}
	return nil
}

func checkSelectors(selectors []agent.Selector, inputs int) error {
	if len(selectors) > MaxSelectors {
		return fmt.Errorf("value_selectors: there are %d: the limit is %d", len(selectors), MaxSelectors)
	}
	for _, s := range selectors {
		switch {
		case s.Input < 1 || s.Input > inputs:
			return fmt.Errorf("value_selectors: there is no input %d, since there %s, counted from 1", s.Input, howMany(inputs))
		case s.Index == nil && s.Key == nil:
			return fmt.Errorf(`value_selectors: the one for input %d needs an "index" or a "key"`, s.Input)
		}
	}
	return nil
}

func howMany(inputs int) string {
	if inputs == 1 {
		return "is 1 input"
	}
	return fmt.Sprintf("are %d inputs", inputs)
}

func (p *parsed) broadcast() (err error) {
	p.functionShape, err = tensor.Broadcast(p.instructions.Shape, p.scripts.Shape, p.prompts.Shape)
	if err != nil {
		return err
	}
	for _, value := range p.values {
		p.valueShape, err = tensor.Broadcast(p.valueShape, value.Shape)
		if err != nil {
			return err
		}
	}
	p.shape, err = tensor.Broadcast(p.functionShape, p.valueShape)
	return err
}

// IsScalar reports whether a sequence is sound, and has a result with no axes.
func IsScalar(s agent.Sequence) bool {
	p, err := parse(s)
	return err == nil && len(p.shape) == 0
}
