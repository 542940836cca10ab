package expr

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"strings"
)

// Value is a JSON value in which a string is an expression when it can be, and
// otherwise text with variables to fill in. It is immutable and safe for
// concurrent use. The zero Value is null.
type Value struct {
	original any
	program  *Program // nil unless original is a string that compiles
}

// dateOrPhone matches what is valid arithmetic but is hardly ever meant as such.
var dateOrPhone = regexp.MustCompile(`^(` + strings.Join([]string{
	`(19|20)\d\d[-/]\d\d?[-/]\d\d?`, // 2024-12-25
	`\d\d?[-/]\d\d?[-/](19|20)\d\d`, // 25/12/2024
	`\d\d/\d\d/\d\d`,                // 12/25/24
	`(19|20)\d\d-1[0-2]`,            // 2024-12; a leading zero rules out earlier months
	`\+\d[\d()-]{6,}`,               // +1-555-123-4567
	`\d{3}-\d{4,8}`,                 // 555-1234
	`(\(?\d{1,4}\)?-){2,}\d{4}`,     // (555)-123-4567
}, "|") + `)$`)

// CompileValue prepares any JSON value. It fails only when v exceeds a limit or
// is no JSON value.
func CompileValue(v any) (*Value, error) {
	// Copying a value takes as long as reading it did, so it needs no limit.
	original, err := exportHeld(&Budget{spent: math.MinInt}, v, 0)
	if err != nil {
		return nil, publicError(err)
	}
	source, isString := v.(string)
	if !isString || dateOrPhone.MatchString(strings.TrimSpace(source)) {
		return &Value{original: original}, nil
	}
	program, err := compile(source)
	if isMisfit(err) {
		return &Value{original: source}, nil
	}
	if err != nil {
		return nil, publicError(err)
	}
	return &Value{original: source, program: program}, nil
}

// Eval returns a result like [Program.Eval]. A string that is no expression, or
// whose variables are unknown or of the wrong type for it, comes back as text
// with the known variables filled in. Division by zero and limits are errors.
func (v *Value) Eval(s Scope) (any, error) {
	result, err := v.resolve(s)
	if err != nil {
		return nil, publicError(err)
	}
	return result, nil
}

func (v *Value) resolve(s Scope) (any, error) {
	w := budgetOf(s)
	if v.program != nil {
		if result, err := v.program.evaluate(w, s); !isMisfit(err) {
			return result, err
		}
	}
	if text, isString := v.original.(string); isString {
		return fillIn(w, text, s)
	}
	return exportHeld(w, v.original, 0)
}

// Variables is like [Program.Variables] for a string that compiles as an
// expression, and nil for prose and every other value.
func (v *Value) Variables() []string {
	if v.program == nil {
		return nil
	}
	return v.program.Variables()
}

// MarshalJSON returns the value as it was given. The receiver is a value so
// that a Value held without a pointer is written too.
func (v Value) MarshalJSON() ([]byte, error) {
	data, err := encodeJSON(v.original)
	return data, publicError(err)
}

// UnmarshalJSON compiles data into v, which must not be in use yet.
func (v *Value) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return publicError(err)
	}
	compiled, err := CompileValue(decoded)
	if err != nil {
		return err
	}
	*v = *compiled
	return nil
}
