package prose

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var eggs = Goods{Names: []string{"eggs"}, Has: func(word string) bool { return slices.Contains(formsOf(word), "egg") }}

func inWords(n int64) string {
	switch {
	case n >= 1000:
		return strings.TrimSuffix(inWords(n/1000)+" thousand "+inWords(n%1000), " zero")
	case n >= 100:
		return strings.TrimSuffix(inWords(n/100)+" hundred and "+inWords(n%100), " and zero")
	case n > 20 && n%10 != 0:
		return inWords(n-n%10) + "-" + inWords(n%10)
	}
	for word, value := range smallNumbers {
		if value == n {
			return word
		}
	}
	return ""
}

func TestNumberWordsAreReadAsTheirNumber(t *testing.T) {
	for n := int64(1); n < 1_000_000; n += 1 + n/150 {
		text := inWords(n) + " eggs"
		count, err := ReadCount(text, eggs)
		if err != nil || count.Value != n || strings.TrimSpace(count.Rest) != "eggs" {
			t.Fatalf("%q = %+v, %v; want %d", text, count, err, n)
		}
	}
}

func TestNoNumberWithAUnitIsACount(t *testing.T) {
	for _, units := range []map[string]bool{contents, dimensions, longSpans} {
		for unit := range units {
			for _, form := range []string{"12 %s eggs", "12%s eggs", "twelve %s of eggs", "eggs, 12 %s"} {
				if count, err := ReadCount(fmt.Sprintf(form, unit), eggs); err == nil {
					t.Errorf("%q = %+v", fmt.Sprintf(form, unit), count)
				}
			}
		}
	}
}

// FuzzReadCount checks that a count comes only from a number, and never together with an error.
func FuzzReadCount(f *testing.F) {
	for _, seed := range []string{
		"2 x 500 g eggs", "half a dozen eggs", "eggs (3 boxes)", "3个苹果", "one hundred and 2$ eggs x3", "qty -1,000",
	} {
		f.Add(seed, "eggs 500 g")
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		count, err := ReadCount(text, Goods{Names: []string{name}, Has: eggs.Has})
		if count.Given && (err != nil || !HasNumber(text)) || !count.Given && (count.Value != 0 || count.Rest != text) {
			t.Errorf("%q = %+v, %v", text, count, err)
		}
	})
}
