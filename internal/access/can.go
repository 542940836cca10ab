package access

import (
	"slices"

	"github.com/agora/agora/agora"
)

// Verb is a kind of thing that a caller may ask for.
type Verb string

// The verbs. Those from ReadAgent to IssueToken are about one agent.
const (
	// Probe reads what holds no data: the health checks and the dashboard's files.
	Probe Verb = "probe"
	// Describe reads what the server says of itself and its caller, and the list of agoras.
	Describe Verb = "describe"
	// Browse reads an agora's lists and events. Whatever serves it must narrow them by [OwnerIn].
	Browse Verb = "browse"
	// Decide approves or refuses a purchase. Whatever serves it must narrow the approvals by [OwnerIn].
	Decide Verb = "decide"
	// ManageWebhooks lists, tests and retries webhooks. Whatever serves it must narrow them by [OwnerIn].
	ManageWebhooks Verb = "manage webhooks"
	// ReadTask has a model read a task into goals, or checks typed ones. It changes nothing, but a call costs money.
	ReadTask Verb = "read a task"
	// Inspect reads what is about all buyers at once, such as scores, metrics and the broker's event feed.
	Inspect Verb = "inspect"

	// ReadAgent reads an agent's description and catalog.
	ReadAgent Verb = "read an agent"
	// ReadConversation reads an agent's conversation.
	ReadConversation Verb = "read a conversation"
	// Control steps, runs or pauses a buyer, fires its triggers, or reads its settings.
	Control Verb = "control a buyer"
	// Put adds or replaces an agent.
	Put Verb = "put an agent"
	// Remove deletes an agent, its conversation or its tokens.
	Remove Verb = "remove"
	// Act sends and reads an agent's messages over HTTP.
	Act Verb = "act as an agent"
	// Connect sends and reads an agent's messages on the broker.
	Connect Verb = "connect as an agent"
	// IssueToken creates an agent's token.
	IssueToken Verb = "issue a token"

	// Administer changes what is no one buyer's: the configuration, the clock, stock and disputes.
	Administer Verb = "administer"
	// RunCode makes the server run a program, fetch a URL or read a file.
	RunCode Verb = "run code"
)

// Verbs returns all verbs.
func Verbs() []Verb {
	return []Verb{
		Probe, Describe, Browse, Decide, ManageWebhooks, ReadTask, Inspect, ReadAgent, ReadConversation, Control, Put,
		Remove, Act, Connect, IssueToken, Administer, RunCode,
	}
}

// Subject is what a verb is applied to. Its names are ids, and empty where the verb has no such object.
type Subject struct {
	Agora, Agent string
	// Owner is whose the agent is.
	Owner    string
	Standing Standing
}

// Standing says what bears an agent's name. It matters to owners alone.
type Standing int

// The standings.
const (
	// Reserved is a name that no agent has and no owner can take.
	Reserved Standing = iota
	// Free is a name that no agent has and any owner can take.
	Free
	Seller
	Buyer
	// Transferred is a buyer that still has the conversation that it had under its former owner.
	Transferred
	// Deleted is a buyer that is gone, and whose conversation or file is kept.
	Deleted
)

// Can is the one place that says who may do what. What it does not list is denied.
func Can(who Identity, verb Verb, subject Subject) bool {
	if verb == Probe {
		return true
	}
	switch who.Role {
	case Admin:
		return isOneOf(verb, Verbs()...) && verb != Connect
	case Local:
		// The first token would close the server, and lock out the caller that made it.
		return isOneOf(verb, Verbs()...) && !isOneOf(verb, RunCode, IssueToken)
	case Viewer:
		return isOneOf(verb, Describe, Browse, Inspect, ReadAgent, ReadConversation)
	case Agent:
		itself := who.Agent != "" && subject.Agora == who.Agora && subject.Agent == who.Agent
		return itself && isOneOf(verb, Act, Connect)
	case Owner:
		return verb == Describe || who.Owner != "" && subject.Agora == who.Agora && ownerCan(who, verb, subject)
	}
	return false
}

func ownerCan(who Identity, verb Verb, subject Subject) bool {
	own := subject.Owner == agora.ID(who.Owner)
	switch {
	case isOneOf(verb, Browse, Decide, ManageWebhooks, ReadTask):
		return true
	case subject.Standing == Seller:
		return verb == ReadAgent
	case subject.Standing == Free:
		return verb == Put
	case own && subject.Standing == Buyer:
		return isOneOf(verb, ReadAgent, ReadConversation, Control, Put, Remove, Act, IssueToken)
	case own && subject.Standing == Transferred:
		return isOneOf(verb, ReadAgent, Put, Remove)
	case own && subject.Standing == Deleted:
		return isOneOf(verb, ReadConversation, Put, Remove)
	}
	return false
}

func isOneOf(verb Verb, verbs ...Verb) bool { return slices.Contains(verbs, verb) }
