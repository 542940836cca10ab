package agora

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

// babble makes seeded words from an alphabet.
type babble struct {
	*rand.Rand
	alphabet []rune
}

func newBabble(alphabet string) babble { return babble{rand.New(rand.NewPCG(1, 2)), []rune(alphabet)} }

func (b babble) word(letters int) string {
	word := make([]rune, letters)
	for i := range word {
		word[i] = b.alphabet[b.IntN(len(b.alphabet))]
	}
	return string(word)
}

func (b babble) words(count, letters int) string {
	return joined(count, " ", func(int) string { return b.word(letters) })
}

func joined(count int, separator string, part func(int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}

func fullCatalog(item func(int) Item) []Listing {
	catalog := make([]Ware, MaxWares)
	for i := range catalog {
		catalog[i].Item = item(i)
	}
	return []Listing{{Seller: "Hoarder", Catalog: catalog}}
}

const latin = "abcdefghijklmnopqrstuvwxyz"

// hardCases are catalogs and topics that are within the limits on size, and make the most work.
var hardCases = map[string]func() ([]Listing, string){
	"unknown words": func() ([]Listing, string) {
		b := newBabble(latin)
		return fullCatalog(func(int) Item { return Item{Item: b.words(22, 8)} }),
			joined(20, ", ", func(int) string { return b.words(21, 8) })
	},
	"near-identical words": func() ([]Listing, string) {
		b := newBabble("abcd")
		return fullCatalog(func(int) Item { return Item{Item: b.words(15, 12)} }),
			joined(20, ", ", func(int) string { return b.words(15, 12) })
	},
	"long words": func() ([]Listing, string) {
		b, stem := newBabble(latin), strings.Repeat("a", 190)
		return fullCatalog(func(int) Item { return Item{Item: stem + b.word(6)} }),
			joined(20, ", ", func(int) string { return stem + b.word(6) })
	},
	"one endless word": func() ([]Listing, string) {
		return fullCatalog(func(i int) Item { return Item{Item: strings.Repeat("a", 1+i%200)} }),
			strings.Repeat("a", MaxText)
	},
	"no spaces": func() ([]Listing, string) {
		b := newBabble("苹果香蕉大米青森")
		return fullCatalog(func(int) Item { return Item{Item: b.words(16, 4)} }), b.word(MaxText)
	},
	"numbers": func() ([]Listing, string) {
		b := newBabble("123456789")
		return fullCatalog(func(i int) Item { return Item{Item: fmt.Sprintf("nut %s %d 0 0", b.words(90, 1), i)} }),
			joined(20, ", ", func(int) string { return "nut " + strings.Repeat("0 ", 95) })
	},
	"aliases": func() ([]Listing, string) {
		b := newBabble(latin)
		return fullCatalog(func(int) Item {
				aliases := strings.Split(joined(MaxLabels, "/", func(int) string { return "tea " + b.word(2) }), "/")
				return Item{Item: "tea " + b.word(5), Variant: b.words(20, 1), Aliases: aliases}
			}),
			joined(20, ", ", func(int) string { return "2 tea " + b.words(20, 1) })
	},
}

func BenchmarkHardTopics(b *testing.B) {
	for name, build := range hardCases {
		b.Run(name, func(b *testing.B) {
			listings, topic := build()
			directory, query := NewDirectory(listings), Message{Topic: topic}
			for b.Loop() {
				// This is what the market does for a QUERY that finds nothing.
				_, _ = directory.Quantity(query)
				directory.Search(query)
				directory.ItemNames(topic, 8)
			}
		})
	}
}

func BenchmarkHardNames(b *testing.B) {
	for name, build := range hardCases {
		b.Run(name, func(b *testing.B) {
			listings, topic := build()
			directory := NewDirectory(listings)
			wanted, _, _ := strings.Cut(topic, ", ")
			for b.Loop() {
				directory.Meant(wanted)
				directory.Near(wanted, 5)
			}
		})
	}
}

// priceLists returns a wholesaler's lines: one of 5,000 brands, common words, and an article number.
func priceLists(sellers, lines int) []Listing {
	b := newBabble(latin)
	brands := strings.Fields(b.words(5000, 7))
	kinds := strings.Fields("screw bolt washer nut hinge bracket anchor rivet clamp hook")
	materials := strings.Fields("steel brass zinc nylon copper")
	listings := make([]Listing, sellers)
	for i := range listings {
		listings[i].Seller = fmt.Sprintf("seller%05d", i)
		for j := range lines {
			brand, material, kind := brands[b.IntN(len(brands))], materials[b.IntN(5)], kinds[b.IntN(10)]
			item := Item{Item: fmt.Sprintf("%s %s %s A%d", brand, material, kind, i*lines+j)}
			item.Variant = fmt.Sprint("M", 3+b.IntN(9))
			listings[i].Catalog = append(listings[i].Catalog, Ware{Item: item})
		}
	}
	return listings
}

func heapInUse() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkNewDirectory(b *testing.B) {
	for _, size := range [][2]int{{1, 1}, {100, 1000}, {10_000, 20}} {
		b.Run(fmt.Sprintf("%d sellers of %d lines", size[0], size[1]), func(b *testing.B) {
			listings := priceLists(size[0], size[1])
			before := heapInUse()
			var directory *Directory
			for b.Loop() {
				directory = NewDirectory(listings)
			}
			b.ReportMetric(max(heapInUse()-before, 0)/1e6, "MB")
			runtime.KeepAlive(directory)
		})
	}
}

func BenchmarkSearchIn100000Lines(b *testing.B) {
	listings := priceLists(100, 1000)
	directory, line := NewDirectory(listings), listings[50].Catalog[500].Item
	for name, query := range map[string]Message{
		"full name":    {Topic: line.Item},
		"common words": {Topic: "200 brass screws M4"},
		"typo":         {Topic: line.Item[:3] + line.Item[4:8] + "bracet"},
		"item":         {Items: []Item{line}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if len(directory.Search(query)) == 0 {
					b.Fatal("nothing was found")
				}
			}
		})
	}
}
