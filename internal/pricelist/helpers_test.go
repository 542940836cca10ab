package pricelist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agora/agora/agora"
)

func in(code string) Options {
	currency, err := agora.ParseCurrency(code)
	if err != nil {
		panic(err)
	}
	return Options{Currency: currency}
}

func (l Line) String() string {
	var parts []string
	for _, v := range l.Values {
		parts = append(parts, v.Key+"="+v.Text)
	}
	for _, tier := range l.Tiers {
		parts = append(parts, fmt.Sprintf("tier=%s:%s", tier.From, tier.Price))
	}
	slices.Sort(parts)
	return strings.Join(parts, "|")
}

func expectLines(t *testing.T, list *List, want ...string) {
	t.Helper()
	expectRemarks(t, list.Errors)
	var got []string
	for _, line := range list.Lines {
		got = append(got, line.String())
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// expectRemarks wants exactly these remarks. In each, "…" stands for any text.
func expectRemarks(t *testing.T, got []Remark, want ...string) {
	t.Helper()
	matches := slices.EqualFunc(got, want, func(r Remark, pattern string) bool {
		rest := r.Error()
		for part := range strings.SplitSeq(pattern, "…") {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			if !found {
				return false
			}
		}
		return true
	})
	if !matches {
		var texts []string
		for _, r := range got {
			texts = append(texts, r.Error())
		}
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(texts, "\n"), strings.Join(want, "\n"))
	}
}
