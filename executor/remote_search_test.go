package executor_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTheDirectoryShowsARemoteBuyerTheLinesThatMatch(t *testing.T) {
	p := openPost(t, remoteXenos(t))
	for topic, want := range map[string]string{
		"back row tickets": `[{"seller":"Joker","description":"The town's event agency.","tags":["events"],` +
			`"catalog":[{"item":"Shakira concert ticket","variant":"back row","quantity":1}]}]`,
		"harbour": `[{"seller":"Olivia","description":"Cold drinks by the harbour.","tags":["drinks"],` +
			`"catalog":[{"item":"red bull","quantity":1}]}]`,
		"anvils": "null",
	} {
		sellers, err := json.Marshal(p.ask(topic, query("Archos", topic), "ANSWER").Sellers)
		check(t, err)
		equal(t, topic, string(sellers), want)
	}
	file, err := p.File(p.ctx, "xenos", "heraklion")
	check(t, err)
	kept, err := json.Marshal(file)
	check(t, err)
	equal(t, "the conversation keeps listings", strings.Contains(string(kept), `"sellers"`), false)
}
