package expr

import "strings"

// fillIn replaces the known variables in text. It makes one pass, so a $ inside
// a variable's value stays as it is.
func fillIn(w *Budget, text string, s Scope) (string, error) {
	const matchSteps = 40 // for each $, at which a regular expression is tried
	if err := w.spend(len(text)/bytesPerStep + strings.Count(text, "$")*matchSteps); err != nil {
		return "", err
	}
	s = orEmpty(s)
	var filled strings.Builder
	copied := 0
	for _, match := range variableInText.FindAllStringIndex(text, -1) {
		found, length, err := readInProse(w, text[match[0]:match[1]], s)
		if err != nil {
			return "", err
		}
		if length == 0 {
			continue
		}
		shown, err := display(w, found)
		if err != nil {
			return "", err
		}
		filled.WriteString(text[copied:match[0]])
		filled.WriteString(shown)
		copied = match[0] + length
		if filled.Len()+len(text)-copied > max(maxTextBytes, len(text)) {
			return "", errTextTooLong
		}
	}
	return filled.String() + text[copied:], nil
}

// readInProse resolves a written variable and returns how many bytes of it that
// took: 0 when it is unknown. The path ends at a value that cannot have fields,
// as in "$name.txt".
func readInProse(w *Budget, written string, s Scope) (found operand, length int, err error) {
	v := parseVariable(written)
	held, ok := s.Lookup(v.name)
	length = len("$") + len(v.name)
	for step := 0; ok; step++ {
		found, err = w.read(held, 0)
		if err != nil || step == len(v.path) || found.kind != kindList && found.kind != kindObject {
			return found, length, err
		}
		held, ok = found.field(v.path[step])
		length += len(".") + len(v.path[step])
	}
	return operand{}, 0, nil
}

// display shows text and times bare, and everything else as JSON.
func display(w *Budget, o operand) (string, error) {
	result, err := exportHeld(w, o, 0)
	if text, isText := result.(string); isText || err != nil {
		return text, err
	}
	data, err := encodeJSON(result)
	return string(data), err
}
