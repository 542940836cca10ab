package magentic

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agora"
)

// namer hands out names that an agora allows and that nobody could take for each other.
type namer map[string]bool

func newNamer() namer {
	return namer{
		agora.Likeness(agora.Market): true, agora.Likeness(agora.DefaultRules("").Directory): true,
		agora.Likeness("readme"): true,
	}
}

// Windows has devices with these names, and so no such files.
var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)

// name fits the first of the wishes of which something is left.
func (taken namer) name(wishes ...string) string {
	var base string
	for _, wish := range wishes {
		base = fit(wish)
		if base != "" {
			break
		}
	}
	name := shorten(base, "")
	for n := 2; taken[agora.Likeness(name)] || deviceName.MatchString(name); n++ {
		name = shorten(base, fmt.Sprint(" ", n))
	}
	taken[agora.Likeness(name)] = true
	return name
}

var respelt = strings.NewReplacer("&", " and ", "'", "", "’", "")

func fit(wish string) string {
	words := strings.FieldsFunc(respelt.Replace(norm.NFC.String(wish)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '-' && r != '_' ||
			unicode.Is(unicode.Variation_Selector, r)
	})
	return strings.TrimLeftFunc(strings.Join(words, " "), func(r rune) bool { return unicode.IsMark(r) || r == ' ' })
}

func shorten(base, suffix string) string {
	const longest = 64
	runes := []rune(base)
	for length := min(len(runes), longest); ; length-- {
		if name := strings.TrimSpace(string(runes[:length])) + suffix; length == 1 || agora.CheckName(name) == nil {
			return name
		}
	}
}
