package linkage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/measure"
	"github.com/agora/agora/internal/prose"
)

// name is what a catalog line says of its product, in parts that can be compared.
type name struct {
	// words are in lower case, without accents, and in their order. stems are the same without plurals, sorted.
	words, stems []string
	// joined is the words without spaces.
	joined string
	// figures are the numbers that are no measure, in their order, and then the models such as "a4", sorted.
	figures []string
	// sizes are the line's size and the measures in its name, sorted.
	sizes []string
	// listed says that the name has parts whose order means nothing, as in "Paper, white".
	listed bool
}

// token is a word or a model, or else a number. A plus tells models apart, as in "S21+".
var token = regexp.MustCompile(`\pL[\pL\pM\pN]*\+*|\pN+(?:[.,]\pN+)*|["″%+]`)

// times parts the numbers of "6x500ml", in which the x would otherwise begin a model.
var times = regexp.MustCompile(`(\d)[x×](\d)`)

func readName(item agora.Item) name {
	text := withoutAccents(strings.ToLower(item.Item + " " + item.Variant))
	n := name{listed: item.Variant != "" || strings.Contains(text, ", ") || strings.Contains(text, "(")}
	if item.Size != "" {
		n.sizes = append(n.sizes, measure.Of(item.Size).Key())
	}
	if strings.ContainsAny(text, "x×") {
		text = times.ReplaceAllString(text, "$1 x $2")
	}
	var models []string
	for tokens := token.FindAllString(text, -1); len(tokens) > 0; tokens = tokens[1:] {
		switch word, size := tokens[0], leadingSize(tokens); {
		case !size.IsZero():
			n.sizes, tokens = append(n.sizes, size.Key()), tokens[1:]
		case strings.IndexFunc(word, unicode.IsNumber) == 0:
			n.figures = append(n.figures, strings.ReplaceAll(word, ",", "."))
		case strings.ContainsFunc(word, unicode.IsNumber):
			models = append(models, word)
		default:
			n.words, n.stems = append(n.words, word), append(n.stems, prose.NameKey(word))
		}
	}
	n.joined = strings.Join(n.words, "")
	slices.Sort(models)
	slices.Sort(n.stems)
	slices.Sort(n.sizes)
	n.figures, n.sizes = append(n.figures, models...), slices.Compact(n.sizes)
	return n
}

func leadingSize(tokens []string) (size measure.Measure) {
	if len(tokens) > 1 && measure.IsUnit(tokens[1]) {
		size, _ = measure.Parse(tokens[0] + " " + tokens[1]) // what is no measure stays a number and a word
	}
	return size
}

// withoutAccents leaves the marks of other scripts alone, since those are vowels.
func withoutAccents(text string) string {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	return strings.Map(func(r rune) rune {
		if r >= firstAccent && r <= lastAccent {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

// details is equal for names with the same figures and sizes, and signature for those that have the same words too.
func (n *name) details() string {
	return strings.Join(n.figures, " ") + "|" + strings.Join(n.sizes, " ")
}
func (n *name) signature() string { return strings.Join(n.stems, " ") + "|" + n.details() }

// saysSame reports whether two names have the same words.
// Their order counts, as in "chocolate milk", unless one is a list.
func (n *name) saysSame(other *name) bool {
	if n.joined == other.joined {
		return true
	}
	if !slices.Equal(n.stems, other.stems) {
		return false
	}
	a, b := n.words, other.words
	if n.listed || other.listed {
		a, b = slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))
	}
	return slices.EqualFunc(a, b, agora.SameName)
}

// trigrams returns the hashes of each word's runs of three letters, sorted.
func (n *name) trigrams() (hashes []uint32) {
	for _, word := range n.words {
		var first, second rune
		for _, third := range word + " " {
			hashes = append(hashes, uint32(first)*1_000_003+uint32(second)*1_009+uint32(third))
			first, second = second, third
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// likeness is the Dice coefficient of two sorted sets, from 0 to 1.
func likeness(a, b []uint32) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}

// contradict reports whether each of two lists has something that the other lacks.
func contradict(a, b []string) bool { return !within(a, b) && !within(b, a) }

func within(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(text string) bool { return !slices.Contains(whole, text) })
}
