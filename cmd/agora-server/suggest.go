package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/linkage"
	"github.com/agora/agora/internal/wording"
)

type suggestCommand struct {
	Products suggestProductsCommand `cmd:"" help:"Find goods that sellers list under different names."`
}

type suggestProductsCommand struct {
	Agora string `arg:"" help:"The agora whose sellers are compared."`
	JSON  bool   `help:"Print the suggestions as a JSON list."`
}

func (c *suggestProductsCommand) Run(in *invocation) error {
	workspace, err := in.load(in.dir, "")
	if err != nil {
		return err
	}
	a, err := chooseAgora(workspace, c.Agora)
	if err != nil {
		return err
	}
	if len(a.Problems) > 0 {
		return usageError{a.Problems}
	}
	var listings []agora.Listing
	for _, who := range a.Agents {
		if who.Role == agent.Seller {
			listings = append(listings, who.Shop.Listing)
		}
	}
	suggestions := linkage.Suggest(listings, a.Rules.Products)
	switch {
	case c.JSON:
		return in.printJSON(append([]linkage.Suggestion{}, suggestions...))
	case len(suggestions) == 0:
		in.note("There is nothing to suggest for the %s of %s.", wording.Count(len(listings), "seller"), a.Name)
		return nil
	}
	in.note("Nothing was written. Read each entry, and copy those that are right into the agora.JSON of %s.", a.Name)
	out := bufio.NewWriter(in.out)
	writeSuggestions(out, suggestions)
	return out.Flush()
}

// writeSuggestions writes what can be pasted into agora.JSON as it is, with the doubtful entries as comments.
func writeSuggestions(w io.Writer, suggestions []linkage.Suggestion) {
	line := func(format string, args ...any) {
		_, _ = fmt.Fprintln(w, transcript.Printable(fmt.Sprintf(format, args...))) // the caller's Flush has the error
	}
	line(`"products": {`)
	for i, s := range suggestions {
		if i > 0 {
			line("")
		}
		comment := ""
		if s.Doubt != "" {
			comment = "// "
			line("  // DOUBTFUL: %s.", s.Doubt)
		}
		for _, l := range s.Lines {
			line("  // %s: %s", l.Seller, describeLine(l.Item))
		}
		if s.Replaces {
			line("  // This takes the place of the entry with the same name.")
		}
		members := make([]string, len(s.Members))
		for i, member := range s.Members {
			members[i] = asJSON(member)
		}
		line("  %s%s: [%s],", comment, asJSON(s.Name), strings.Join(members, ", "))
	}
	line("}")
}

func describeLine(item agora.Item) string {
	text := item.Name()
	if item.SKU != "" {
		text += ", SKU " + item.SKU
	}
	if item.GTIN != "" {
		text += ", GTIN " + item.GTIN
	}
	return text
}

func asJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any text can be written
	return strings.TrimSpace(quoted.String())
}
