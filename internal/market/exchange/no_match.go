package exchange

import (
	"fmt"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// explainNoMatch says which part of a QUERY no seller fits. A model that is not told so asks the same again.
func (r *request) explainNoMatch() string {
	m := r.Message
	if len(m.Tags) > 0 && r.isListed(agora.Message{Topic: m.Topic, Items: m.Items}) {
		return "Nobody who sells that has all of those tags."
	}
	checked := m.Items[:min(len(m.Items), mostNamed)]
	for _, item := range checked {
		if !r.isListed(agora.Message{Items: []agora.Item{item}}) {
			return r.explainUnlisted(item)
		}
	}
	if len(checked) > 1 {
		return "No one seller has all of those items."
	}
	examples := r.Roster.Directory().ItemNames(m.Topic, mostNamed)
	return "Nobody here sells that." + listAfter("On sale are, for example", examples)
}

func (r *request) isListed(query agora.Message) bool {
	matches := r.Roster.Directory().Search(query)
	r.work.addSearch(query)
	r.work.add(len(matches) / readsPerUnit)
	return len(matches) > 0
}

func (r *request) explainUnlisted(item agora.Item) string {
	const longest, mostNear = 100, 3
	text := fmt.Sprintf("Nobody here sells %s.", wording.Shorten(item.Label(), longest))
	if near := r.Roster.Directory().Near(item.Item, mostNear); len(near) > 0 {
		return text + listAfter("The nearest names on sale are", near)
	}
	return text + listAfter("On sale are, for example", r.Roster.Directory().ItemNames("", mostNamed))
}

// listAfter returns a further sentence, or nothing if there are no names.
func listAfter(lead string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return " " + lead + ": " + strings.Join(names, ", ") + "."
}
