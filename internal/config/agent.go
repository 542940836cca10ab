package config

import (
	"slices"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

const maxTools = 16

var (
	buyerKeys = []string{
		"budget", "deadline", "goals", "mandate", "haggle", "approval", "owner", "planner", "confirmGoals",
		"minReputation",
	}
	sellerKeys = append([]string{"catalog", "pricing", "conduct"}, termsKeys...)
	agentKeys  = slices.Concat(
		[]string{"role", "model", "remote", "system", "task", "description", "tags", "state", "limits", "strategy"},
		buyerKeys, []string{"catalog", "tools", "pricing", "conduct"}, termsKeys,
	)
)

// agentFile is an agent being read. Its definition is nil if the file is no JSON object.
type agentFile struct {
	object
	agora      *Agora
	definition *agent.Definition
	// stateRead is false if a problem hides which variables the agent has.
	stateRead bool
	// madeRemote says that the file is that of a hosted agent. It keeps the mandate that it would have had.
	madeRemote bool
	// priceList is filled in if the catalog is in a file.
	priceList *PriceList
	// unpriced are checked once the auctions are known.
	unpriced *[]unpricedLine
	// known is set while a price list is read.
	known memo
}

// ParseAgent reads an agent that is not in a file, with the checks that a file
// gets. It returns either a definition or problems, and is safe for concurrent use.
func (w *Workspace) ParseAgent(a *Agora, name string, data []byte) (*agent.Definition, Problems) {
	read, problems := w.checkAgent(a, name, data)
	if len(problems) > 0 {
		return nil, problems
	}
	return read.definition, nil
}

// checkAgent returns as much as could be read, whatever the problems.
func (w *Workspace) checkAgent(a *Agora, name string, data []byte) (agentFile, Problems) {
	var problems Problems
	file := name + extension
	a.checkAgentName(name, file, &problems)
	read := w.readAgent(a, name, parseUpTo(file, data, maxStoredAgentBytes, &problems))
	if read.definition != nil {
		a.checkNeeds(read)
		a.checkScriptIsOwn(read)
		a.checkUnpriced(read)
	}
	return read, problems.sorted()
}

func (a *Agora) checkAgentName(name, file string, problems *Problems) {
	switch err := agora.CheckName(name); {
	case err != nil:
		problems.add(file, "%v", err)
	case agora.ID(name) == agora.Market:
		problems.add(file, "the name %q belongs to the market itself", name)
	case agora.ID(name) == agora.ID(a.Rules.Directory) && !a.unread.directory:
		problems.add(file, "the name %q belongs to the directory, which needs no file", name)
	}
}

func (w *Workspace) readAgent(a *Agora, name string, root value) agentFile {
	o, ok := root.object(agentKeys...)
	if !ok {
		return agentFile{}
	}
	d := &agent.Definition{Name: name, Role: readRole(o)}
	f := agentFile{object: o, agora: a, definition: d, priceList: new(PriceList), unpriced: new([]unpricedLine)}
	d.Remote, _ = o.get("remote").flag()
	f.madeRemote = !d.Remote && w.makesRemote(name, a.Name)
	d.Remote = d.Remote || f.madeRemote
	d.Model = w.readAgentModel(o.get("model"), d)
	d.State, f.stateRead = readState(o.get("state"), reservedVariables(d.Role))
	d.System, d.Task = f.readOwnInstruction("system"), f.readOwnInstruction("task")
	d.Shop.Description, d.Shop.Tags = o.get("description").prose(), o.get("tags").labels()
	d.Mandate.Limits = readLimits(o.get("limits"), d)
	f.readRoleKeys()
	f.readStrategy()
	f.checkRepeatable()
	if d.Role != agent.Buyer {
		d.Pricing = w.readPricingRule(f)
	}
	d.Tools = choices(o.get("tools"), "tool", maxTools, agent.Tools())
	return f
}

// readRole returns "" if the role is invalid.
func readRole(o object) agent.Role {
	sells, buys := o.has("catalog"), o.has("goals") || o.has("budget")
	switch {
	case o.has("role"):
		return agent.Role(o.get("role").choice("role", string(agent.Buyer), string(agent.Seller)))
	case sells && !buys:
		return agent.Seller
	case !sells && (buys || o.has("task")):
		return agent.Buyer
	}
	o.fail(`the key "role" is missing and the other keys do not show which it is: write "buyer" or "seller"`)
	return ""
}

func (f agentFile) readRoleKeys() {
	switch f.definition.Role {
	case agent.Buyer:
		f.refuse("a seller's key, and this agent is a buyer", sellerKeys...)
		f.readMandate()
		f.readPlanner()
		f.completeMandate()
	case agent.Seller:
		f.refuse("a buyer's key, and this agent is a seller", buyerKeys...)
		f.readShop()
		f.requireCatalog()
		f.readConduct()
	default:
		f.readMandate()
		f.readShop()
	}
}

// readAgentModel returns "" if the model is invalid.
func (w *Workspace) readAgentModel(v value, d *agent.Definition) string {
	name, ok := v.text()
	switch {
	case w.modelOverride != "" && d.Role == agent.Buyer && !d.Remote:
		return w.modelOverride
	case !v.given():
		return agent.Builtin
	case ok:
		w.checkModel(v, name)
	}
	return name
}

func readLimits(v value, d *agent.Definition) (limits agent.Limits) {
	if d.Role == agent.Buyer {
		limits = agent.Limits{Steps: agent.DefaultSteps, Tokens: agent.DefaultTokens}
		if d.Remote {
			limits.Steps = agent.DefaultRemoteSteps
		}
	}
	o, _ := v.object("steps", "tokens")
	return agent.Limits{Steps: o.get("steps").positive(limits.Steps), Tokens: o.get("tokens").positive(limits.Tokens)}
}

func reservedVariables(role agent.Role) []string {
	if role == agent.Seller {
		return slices.Concat(engine.BuiltinVariables(), floorVariables)
	}
	return engine.BuiltinVariables()
}

func (f agentFile) readOwnInstruction(key string) agent.Instruction {
	instruction, uses := f.agora.readInstruction(f.get(key))
	for _, u := range uses {
		if _, own := f.definition.State[u.name]; !own && f.stateRead && !f.agora.provides(u) {
			f.agora.reportUnknown(u, f.definition.State)
		}
	}
	return instruction
}
