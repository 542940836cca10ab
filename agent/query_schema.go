package agent

import (
	"cmp"
	"slices"

	"github.com/agora/agora/agora"
)

// These keep enums within what providers accept.
const (
	mostTopics     = 100
	mostTagsListed = 40
)

// narrows reports whether the topics of a QUERY can be listed.
func narrows(prospects []*prospect) bool { return len(prospects) > 0 && len(prospects) <= mostTopics }

// queryForms admits what an open goal needs, unless the answers to that still stand. Strict modes have no optional
// properties, so each choice of fields is a form of its own.
func (a *appraisal) queryForms(prospects []*prospect) (forms [][]property) {
	if a.asksInCircles() {
		return nil
	}
	anyone := property{"targetAgent", enum(a.targets()...)}
	for _, subject := range a.subjects(prospects) {
		form := append([]property{anyone}, subject...)
		forms = append(forms, form)
		if len(a.words.tags) > 0 {
			forms = append(forms, append(slices.Clip(form), property{"tags", a.words.tagsSchema()}))
		}
	}
	return forms
}

// subjects returns the ways in which a QUERY can say what it asks for.
func (a *appraisal) subjects(prospects []*prospect) (subjects [][]property) {
	if !narrows(prospects) {
		topic, items := property{"topic", shortText}, property{"items", a.itemsSchema(shortText)}
		if !a.words.bundles {
			return [][]property{{topic}}
		}
		return [][]property{{topic}, {items}, {topic, items}}
	}
	var topics, bundled []string
	for _, p := range prospects {
		switch {
		case p.settled(a.Now):
		case len(p.Needs) > 1:
			for _, need := range p.Needs {
				bundled = append(bundled, cmp.Or(need.Item.Item, need.SKU, need.GTIN))
			}
		default:
			topics = slices.Concat(topics, p.topics, p.packs)
		}
	}
	if len(topics) > 0 {
		subjects = append(subjects, []property{{"topic", enum(distinct(topics)...)}})
	}
	bundled = distinct(bundled)
	switch {
	case a.Rules.Detailed || len(bundled) > mostTopics:
		// One order for several goals or pack sizes saves shipping, and may be the only way to reach a minimum.
		subjects = append(subjects, []property{{"items", a.itemsSchema(shortText)}})
	case len(bundled) > 0:
		subjects = append(subjects, []property{{"items", a.itemsSchema(enum(bundled...))}})
	}
	return subjects
}

func (a *appraisal) itemsSchema(name schema) schema {
	item, quantity := property{"item", name}, property{"quantity", anyCount}
	forms := []schema{closed(item, quantity)}
	if a.words.variants {
		forms = append(forms, closed(item, property{"variant", shortText}, quantity))
	}
	if a.Rules.Detailed {
		forms = append(forms,
			closed(item, property{"size", shortText}, quantity), closed(property{"sku", shortText}, quantity))
	}
	return listOf(anyOf(forms...)).with("minItems", 1).with("maxItems", maxConstrainedItems)
}

func (w vocabulary) tagsSchema() schema {
	tag := enum(w.tags...)
	if len(w.tags) > mostTagsListed {
		tag = shortText
	}
	return listOf(tag).with("maxItems", min(len(w.tags), maxConstrainedActions))
}

// targets returns whom a QUERY can go to. In a large market these are the
// sellers that the buyer has heard of.
func (v View) targets() []string {
	sellers := slices.Clone(v.Sellers)
	for _, line := range v.Talk {
		if len(v.Sellers) == 0 && line.From == v.Rules.Directory {
			sellers = append(sellers, line.Agents...)
		}
	}
	for _, offer := range v.Offers {
		sellers = append(sellers, offer.Seller)
	}
	return append([]string{v.Rules.Directory, agora.Everyone}, distinct(sellers)...)
}
