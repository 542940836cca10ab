package reply

import "slices"

// notes lists each repair once. Notes are fixed texts: nothing that a model wrote goes in.
type notes []string

const (
	noteProse      = "ignored text around the JSON"
	noteEncoded    = "decoded JSON that was written as a string"
	noteLetterCase = "read a key in another letter case"
)

func (n *notes) add(texts ...string) {
	for _, text := range texts {
		if !slices.Contains(*n, text) {
			*n = append(*n, text)
		}
	}
}
