package access

import (
	"slices"
	"testing"
)

func TestWhoCanDoWhat(t *testing.T) {
	var (
		ralph  = Identity{Role: Owner, Agora: "fair", Owner: "Ralph Ode"}
		ann    = Identity{Role: Agent, Agora: "fair", Agent: "ann"}
		anyone = []Verb{Probe}
		// Any owner can do these on its agora, whatever the agent.
		owners = []Verb{Probe, Describe, Browse, Decide, ManageWebhooks, ReadTask}
		reads  = []Verb{Probe, Describe, Browse, Inspect, ReadAgent, ReadConversation}
		writes = []Verb{Decide, ManageWebhooks, ReadTask, Control, Put, Remove, Act, Administer}
	)
	annOf := func(owner string, standing Standing) Subject { return Subject{"fair", "ann", owner, standing} }
	with := func(verbs []Verb, more ...Verb) []Verb { return slices.Concat(verbs, more) }
	for name, c := range map[string]struct {
		who     Identity
		subject Subject
		allowed []Verb
	}{
		"nobody":          {Identity{}, annOf("", Buyer), anyone},
		"an unknown role": {Identity{Role: "auditor", Agora: "fair", Agent: "ann"}, annOf("", Buyer), anyone},
		"an admin":        {Identity{Role: Admin}, annOf("mona", Buyer), with(with(reads, writes...), IssueToken, RunCode)},
		"an open server":  {Identity{Role: Local}, annOf("mona", Buyer), with(with(reads, writes...), Connect)},
		"a viewer":        {Identity{Role: Viewer}, annOf("mona", Buyer), reads},

		"an agent as itself":      {ann, annOf("", Buyer), with(anyone, Act, Connect)},
		"an agent as another":     {ann, Subject{"fair", "bob", "", Buyer}, anyone},
		"an agent's namesake":     {ann, Subject{"mart", "ann", "", Buyer}, anyone},
		"an agent without a name": {Identity{Role: Agent}, Subject{}, anyone},

		"an owner's buyer": {
			ralph, annOf("ralph-ode", Buyer), with(owners, ReadAgent, ReadConversation, Control, Put, Remove, Act, IssueToken),
		},
		"one that it was given":    {ralph, annOf("ralph-ode", Transferred), with(owners, ReadAgent, Put, Remove)},
		"one that it has deleted":  {ralph, annOf("ralph-ode", Deleted), with(owners, ReadConversation, Put, Remove)},
		"another's buyer":          {ralph, annOf("mona", Buyer), owners},
		"another's given buyer":    {ralph, annOf("mona", Transferred), owners},
		"another's deleted buyer":  {ralph, annOf("mona", Deleted), owners},
		"nobody's buyer":           {ralph, annOf("", Buyer), owners},
		"a seller":                 {ralph, annOf("ralph-ode", Seller), with(owners, ReadAgent)},
		"a free name":              {ralph, annOf("mona", Free), with(owners, Put)},
		"a reserved name":          {ralph, annOf("ralph-ode", Reserved), owners},
		"an owner's namesake":      {ralph, Subject{"mart", "ann", "ralph-ode", Buyer}, with(anyone, Describe)},
		"an owner who has no name": {Identity{Role: Owner, Agora: "fair"}, annOf("", Buyer), with(anyone, Describe)},
	} {
		for _, verb := range append(Verbs(), "", "unheard of") {
			if got := Can(c.who, verb, c.subject); got != slices.Contains(c.allowed, verb) {
				t.Errorf("%s: Can(%q) is %v", name, verb, got)
			}
		}
	}
}
