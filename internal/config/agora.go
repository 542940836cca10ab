package config

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/market/auction"
)

// Agora is one folder of configurations.
type Agora struct {
	// Name is the folder's.
	Name  string
	Rules agora.Rules
	// Prompt is zero if it is to be generated from the rules.
	Prompt agent.Instruction
	Flow   *engine.Flow
	// Agents are in the order of their names, letter case aside.
	Agents []*agent.Definition
	// PriceLists are the files that sellers' catalogs were read from.
	PriceLists []PriceList
	// Webhooks are not among the Rules, which agents and users of the Go API can see.
	Webhooks []Webhook
	// Auctions open by themselves: once, or in each period.
	Auctions []auction.Terms
	// Folder cannot be left by ".." or a symbolic link.
	Folder fs.FS
	// Dir is its path, and empty for an embedded example.
	Dir string
	// Problems, if there are any, mean that the other fields are incomplete and
	// the agora must not be served.
	Problems Problems

	// unwritten holds the files of an import that is being checked, by their paths in Folder.
	unwritten Files
	// auctionList is read once the agents are known.
	auctionList value
	// assigned holds the variables that the flow sets.
	assigned map[string]bool
	// computations are the flow's sequences.
	computations []agent.Sequence
	// needs are the variables that each buyer must have in its state.
	needs []use
	// unread marks what a problem hides. Checks that depend on it are skipped,
	// since they would only repeat that fault in other words.
	unread struct{ currency, rates, directory, state, assigned bool }
}

func (w *Workspace) readAgora(name string) *Agora {
	a := &Agora{Name: name, Rules: agora.DefaultRules(name), Folder: w.folderOf(name), assigned: map[string]bool{}}
	if !w.Embedded {
		a.Dir = filepath.Join(w.dir, name)
	}
	folder := list(a.Folder, ".", configurationsDir+"/"+name, &a.Problems)
	if err := agora.CheckName(name); err != nil {
		a.Problems.add(folder.shown, "%v", err)
	}
	uses := slices.Concat(a.readRules(folder), w.readFlow(a, folder))
	agents := w.readAgents(a, folder)
	a.settleNeeds(uses, agents)
	for _, read := range agents {
		if read.definition != nil {
			a.checkNeeds(read)
			a.checkScriptIsOwn(read)
			a.Agents = append(a.Agents, read.definition)
			if read.priceList.File != "" {
				a.PriceLists = append(a.PriceLists, *read.priceList)
			}
		}
	}
	a.readAuctions(a.auctionList)
	for _, read := range agents {
		a.checkUnpriced(read)
	}
	a.Rules.Detailed = len(a.Rules.Rates)+len(a.Rules.Products) > 0 || slices.ContainsFunc(a.Agents, isDetailed)
	a.Problems = a.Problems.sorted()
	return a
}

func isDetailed(who *agent.Definition) bool {
	return who.Shop.Detailed() || slices.ContainsFunc(who.Mandate.Goals, agora.Goal.Detailed)
}
