package httpapi

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/spell"
)

// filterNames are the query parameters that decide what a list holds.
var filterNames = []string{"buyer", "seller", "owner", "status", "from", "to", "format"}

// checkQuery keeps a query parameter from being ignored in silence. Programs have always been free to add their own,
// for instance against caches, so an unknown one gets only a Warning header. But on a list that has filters, one that
// looks like a filter is refused, since the answer would be taken for filtered.
func checkQuery(ctx huma.Context, next func(huma.Context)) {
	r, w := humachi.Unwrap(ctx)
	if r.URL.RawQuery == "" {
		next(ctx)
		return
	}
	var known []string
	for _, parameter := range ctx.Operation().Parameters {
		if parameter.In == "query" {
			known = append(known, parameter.Name)
		}
	}
	query := r.URL.Query()
	if slices.ContainsFunc(known, isFilter) {
		if refusal := checkFilters(query, known); refusal != nil {
			refusal.write(w)
			return
		}
	}
	const mostWarnings = 5
	isKnown := func(name string) bool { return slices.Contains(known, name) }
	ignored := slices.DeleteFunc(slices.Sorted(maps.Keys(query)), isKnown)
	for _, name := range ignored[:min(len(ignored), mostWarnings)] {
		w.Header().Add("Warning",
			fmt.Sprintf(`299 - "the query parameter %.60s is unknown here, and was ignored"`, url.QueryEscape(name)))
	}
	next(ctx)
}

func isFilter(name string) bool { return slices.Contains(filterNames, name) }

func checkFilters(query url.Values, known []string) *problem {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		_, likeFilter := spell.Nearest(name, filterNames)
		switch isKnown := slices.Contains(known, name); {
		case isKnown && isFilter(name) && len(query[name]) > 1:
			return newProblem(agora.CodeInvalid, "%s: it is given %d times, and takes one value", name, len(query[name]))
		case !isKnown && (likeFilter || isExport(query.Get("format"))):
			return newProblem(agora.CodeInvalid, "this list has no parameter %.60q, only %s%s",
				name, strings.Join(known, ", "), spell.Hint(name, known))
		}
	}
	return nil
}
