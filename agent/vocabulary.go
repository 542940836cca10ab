package agent

import (
	"slices"
	"strings"
)

// vocabulary is the optional fields of a QUERY that a mission has a use for. The prompt and the plan's schema both
// follow it, so that a model is taught each field that it may write, and no other.
type vocabulary struct {
	// bundles says that several things may have to be on one receipt, and variants that these may have a variant.
	bundles, variants bool
	// tags are those that a QUERY can ask for. Where the goals are hidden, mentioned are those that stand in the task.
	tags, mentioned []string
}

// vocabulary reads hidden goals no more than the model may: it then offers all that a task could call for.
func (v View) vocabulary(task string) vocabulary {
	if v.Mandate.ScoreOnly {
		tags := v.marketTags()
		return vocabulary{bundles: true, variants: true, tags: tags, mentioned: namedIn(task, tags)}
	}
	words := vocabulary{bundles: v.Rules.Detailed}
	for _, goal := range v.Mandate.Goals {
		for _, way := range goal.Ways() {
			for _, need := range way.Needs {
				words.tags = append(words.tags, need.SellerTags...)
				words.bundles = words.bundles || len(way.Needs) > 1
				words.variants = words.variants || need.Variant != "" && (len(way.Needs) > 1 || v.Rules.Detailed)
			}
		}
	}
	words.tags = distinct(words.tags)
	return words
}

// marketTags falls back on the tags in sellers' answers, for a buyer that cannot read the directory.
func (v View) marketTags() []string {
	tags := slices.Clone(v.Tags)
	for i := 0; len(v.Tags) == 0 && i < len(v.Talk); i++ {
		tags = append(tags, v.Talk[i].Tags...)
	}
	return distinct(tags)
}

const (
	bundleRule = `Things that must come from one seller need one receipt, and so one offer. ` +
		`Ask for them in one QUERY: ` +
		`{"action": "QUERY", "targetAgent": "*", "items": [{"item": "<item>", "quantity": <quantity>}, ...]}.`
	variantRule = ` An item may have a "variant".`
	tagRule     = `A seller's tags say what it is or has. ` +
		`Add "tags": ["<tag>", ...] to a QUERY to ask only sellers with all of those.`
)

// rules teaches the fields.
func (w vocabulary) rules() string {
	var lines []string
	switch {
	case w.variants:
		lines = append(lines, bundleRule+variantRule)
	case w.bundles:
		lines = append(lines, bundleRule)
	}
	if len(w.tags) > 0 {
		lines = append(lines, tagRule)
	}
	return strings.Join(lines, "\n")
}
