package agora

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/internal/prose"
)

const (
	// Market is the sender of receipts, errors and acknowledgements. No agent
	// can take the name.
	Market = "market"
	// Everyone as the target of a QUERY stands for every matching seller.
	Everyone = "*"

	maxNameLength = 64
	// A name becomes a file name, of which file systems allow 255 bytes.
	maxNameBytes = 240
)

// CheckName refuses a name of an agora or agent that is not up to 64 letters,
// digits, spaces, "-" and "_".
func CheckName(name string) error {
	composed := norm.NFC.String(name)
	switch {
	case name == "":
		return invalid("a name cannot be empty")
	case utf8.RuneCountInString(composed) > maxNameLength || len(name) > maxNameBytes:
		return invalid("the name %q is too long: the limit is %d characters and %d bytes",
			excerpt(name), maxNameLength, maxNameBytes)
	case strings.TrimSpace(name) != name:
		return invalid("the name %q starts or ends with a space", name)
	}
	for i, r := range composed {
		if !inName(r) && (i == 0 || !unicode.IsMark(r)) {
			return invalid(`the name %q holds %q: a name has only letters, digits, spaces, "-" and "_"`, name, r)
		}
	}
	return nil
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == ' ' || r == '-' || r == '_'
}

// ID returns the form of a name that topics use and by which names are
// compared: lower case, composed, with "-" for a space.
func ID(name string) string {
	return strings.ReplaceAll(lower(name), " ", "-")
}

// Likeness returns a form of a name that is the same for names that a reader
// could take for each other, such as "Joe", "j0e" and "jое" in Cyrillic.
func Likeness(name string) string {
	// Lower-casing and Unicode's skeleton each bring out likenesses for the other.
	likeness := confusables.Skeleton(lower(confusables.Skeleton(ID(name))))
	likeness = strings.Join(strings.FieldsFunc(likeness, func(r rune) bool { return r == '-' || r == '_' }), "-")
	return confusables.Skeleton(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Inherited, unicode.Other_Default_Ignorable_Code_Point) ||
			unicode.IsMark(r) && unicode.Is(unicode.Cyrillic, r) {
			return -1
		}
		return cmp.Or(alikeAsCapitals[r], r)
	}, likeness))
}

// alikeAsCapitals holds the letters that Unicode's skeleton keeps apart from those
// that they equal in upper case, such as what it makes of Cyrillic к and м.
var alikeAsCapitals = map[rune]rune{'i': 'l', 'ĸ': 'k', 'ʍ': 'm', 'ᴛ': 't', 'ʜ': 'h', 'ʙ': 'b'}

func lower(text string) string { return prose.Lower(text) }
