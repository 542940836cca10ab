package magentic

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxFileBytes = 1 << 20

// decode reads a file's one YAML document.
func decode(file string, into any) error {
	if info, err := os.Stat(file); err != nil {
		return err
	} else if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return fmt.Errorf("this is not a regular file of up to %d KiB", maxFileBytes>>10)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for read := false; ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return withLikelyCause(err, data)
		case document.Content[0].Tag == "!!null":
		case read:
			return fmt.Errorf("line %d: a second document starts here: give it a file of its own", document.Line)
		default:
			read, err = true, document.Decode(into)
			if err != nil {
				return reworded(err)
			}
		}
	}
}

// withLikelyCause names what copying from a page or a chat leaves behind.
func withLikelyCause(err error, data []byte) error {
	switch {
	case bytes.HasPrefix(data, []byte("```")):
		return errors.New("line 1: this is a Markdown code fence: delete the lines that start with ```")
	case bytes.ContainsRune(data, '\u00a0'):
		return fmt.Errorf("%w; the file holds no-break spaces (U+00A0): type plain ones", err)
	}
	return err
}

func reworded(err error) error {
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(plainTypes.Replace(strings.Join(mismatch.Errors, "; ")))
	}
	return err
}

// plainTypes rewords the YAML library's errors, which name Go's types.
var plainTypes = strings.NewReplacer(
	"cannot unmarshal", "found", "!!seq", "a list", "!!map", "a mapping", "!!str", "the text", "!!int", "the number",
	"!!float", "the number", "!!bool", "the value",
	"into magentic.business", "instead of a business's keys", "into magentic.customer", "instead of a customer's keys",
	"into map[string]bool", "instead of amenities that are each true or false", "into []string",
	"instead of a list of amenities",
	"into bool", "instead of true or false", "into string", "instead of text",
)
