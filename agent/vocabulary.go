package agent

import (
	"slices"
	"strings"
)

// mostTagsListed bounds the tags that a prompt lists for a whole market, and an enum admits.
const mostTagsListed = 40

// vocabulary is the optional fields of a QUERY that a mission has a use for. The prompt and the plan's schema both
// follow it, so that a model is taught each field that it may write, and no other.
type vocabulary struct {
	// bundles says that several things may have to be on one receipt, and variants that such a thing may have a variant.
	bundles, variants bool
	// tags are those that a QUERY can ask for. moreTags says that the market has others too.
	tags     []string
	moreTags bool
}

// vocabulary reads hidden goals no more than the model may: it then offers all that a task could call for.
func (v View) vocabulary(task string) vocabulary {
	if v.Mandate.ScoreOnly {
		tags := mentionedFirst(v.marketTags(), task)
		return vocabulary{
			bundles: true, variants: true,
			tags: distinct(tags[:min(len(tags), mostTagsListed)]), moreTags: len(tags) > mostTagsListed,
		}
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
	words.moreTags = len(words.tags) > mostTagsListed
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

// mentionedFirst moves the tags that occur in a text to the front, so that they survive a cut.
func mentionedFirst(tags []string, text string) []string {
	text = strings.ToLower(text)
	var mentioned, others []string
	for _, tag := range tags {
		if strings.Contains(text, strings.ToLower(tag)) {
			mentioned = append(mentioned, tag)
		} else {
			others = append(others, tag)
		}
	}
	return append(mentioned, others...)
}

const (
	bundleRule = `Things that must come from one seller need one receipt, and so one offer. Ask for them in one QUERY: ` +
		`{"action": "QUERY", "targetAgent": "*", "items": [{"item": "<item>", "quantity": <quantity>}, ...]}.`
	variantRule = ` An item may have a "variant".`
	tagRule     = `A seller's tags say what it is or has. Add "tags": ["<tag>", ...] to a QUERY to ask only sellers with all of those.`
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

// tagList shows the market's tags to a buyer that has no goals to name them.
func (a *appraisal) tagList() string {
	switch {
	case !a.Mandate.ScoreOnly || len(a.words.tags) == 0:
		return ""
	case a.words.moreTags:
		return "Some of the tags that sellers here have: " + quoteEach(a.words.tags) + "."
	}
	return "Tags that sellers here have: " + quoteEach(a.words.tags) + "."
}
