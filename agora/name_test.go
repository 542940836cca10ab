package agora

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for _, name := range []string{
		"Xenos", "Mrs Okafor", "a_b-9", "Ξένος", "豊洲", "हिन्दी", "Jose\u0301", strings.Repeat("é", 64),
	} {
		if err := CheckName(name); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
	for _, name := range []string{
		"", "../x", "a/b", `a\b`, ".", "a+", "#", "*", " a", "a ", "a\x00", "a\nb", "\u0301a", "\xff",
		strings.Repeat("a", 65),
	} {
		if CodeOf(CheckName(name)) != CodeInvalid {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestIDsIgnoreCaseAndUnicodeForm(t *testing.T) {
	for name, want := range map[string]string{
		"Mrs Okafor": "mrs-okafor",
		"mrs-okafor": "mrs-okafor",
		"JOSE\u0301": "josé",
		"José":       "josé",
		"ΞΈΝΟΣ":      "ξένος",
		"Ｊｏｅ":        "joe",
	} {
		if got := ID(name); got != want {
			t.Errorf("ID(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for taken, others := range map[string][]string{
		"Joe":    {"j0e", "j\u043e\u0435", "joé", "_joe-", "joe\ufe0f"},
		"Olivia": {"o1ivia", "olivla", "\u03bflivia"},
		"Moe":    {"rnoe", "мое", "moe\u1dc2", "moe\u20f0", "moe\u0483"},
		"Joker":  {"joкer"},
	} {
		for _, other := range others {
			if Likeness(other) != Likeness(taken) {
				t.Errorf("%q is told from %q", other, taken)
			}
		}
	}
	for _, pair := range [][2]string{{"Joe", "Moe"}, {"Joe", "Joey"}, {"s1-11", "s11-1"}, {"कम", "काम"}} {
		if Likeness(pair[0]) == Likeness(pair[1]) {
			t.Errorf("%q look alike", pair)
		}
	}
}

func TestItemNamesMatchExactlyButForCaseAndPlural(t *testing.T) {
	for _, pair := range [][2]string{
		{"Black Olives", "black olive"}, {"berry", "berries"}, {"brownie", "brownies"}, {"glass", "glasses"},
		{"knife", "knives"},
		{"tomato", "tomatoes"}, {"bottle of wine", "bottles  of wine"}, {"bus", "buses"}, {"quiz", "quizzes"},
		{"TV", "TVs"}, {"EGG", "EGGS"}, {"12-pack", "12-packs"}, {"peach", "peaches"}, {"Note 11S", "note  11s"},
	} {
		if !SameName(pair[0], pair[1]) || !SameName(pair[1], pair[0]) {
			t.Errorf("%q differ", pair)
		}
		if len(NewDirectory([]Listing{{Catalog: wares(pair[0])}}).Search(Message{Items: []Item{{Item: pair[1]}}})) != 1 {
			t.Errorf("the directory tells %q apart", pair)
		}
	}
	for _, pair := range [][2]string{
		{"Shakira ticket", "Sharkira ticket"}, {"olives", "black olives"}, {"win", "wines"}, {"C book", "C++ book"},
		{"x", "xs"}, {"red bull", "red bull zero"},
		{"Redmi Note 11", "Redmi Note 11S"}, {"iphone 6", "iphone 6s"}, {"Galaxy A10", "Galaxy A10s"},
		{"Porsche GT", "Porsche GTS"}, {"Quest Pro", "Quest ProS"},
		{"Nikon AF-", "Nikon AF-S"}, {"cloth", "clothes"}, {"len", "lens"}, {"short", "shorts"},
	} {
		if SameName(pair[0], pair[1]) {
			t.Errorf("%q are the same", pair)
		}
	}
}
