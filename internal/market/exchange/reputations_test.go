package exchange_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/exchange"
)

func TestAChangeOfReputationKeepsTheDirectoryAndOutlivesTheListing(t *testing.T) {
	f := open(t, []txtar.File{
		{Name: "agora.JSON", Data: []byte(`{"settlement": "escrow"}`)},
		{Name: "agents/Bo.JSON", Data: []byte(`{"budget": 9, "goals": ["lamp"]}`)},
	})
	look := func() (directory *agora.Directory, score float64) {
		must(t, f.change(func(turn *exchange.Turn) error {
			directory, score = turn.Roster.Directory(), turn.Reputations.Of("Ann").Score
			return nil
		}))
		return directory, score
	}
	register := func(id string) string {
		return `ann sends REGISTER "id": "` + id + `", "catalog": [{"item": "lamp"}]`
	}
	played := f.play("> " + register("1") + `
> Bo plans QUERY "targetAgent": "ann", "topic": "lamp"
> ann sends OFFER "id": "o", "replyTo": "m2", "offers": [{"items": [{"item": "lamp"}], "total": 5}]
> Bo plans BUY "offerId": "o1"
`)
	before, _ := look()
	must(t, f.run(`ann sends CANCEL "id": "c", "orderId": "r1"`))
	if after, score := look(); after != before || score != 0.25 {
		t.Fatalf("the directory is the same: %t, and the score is %g, after\n%s", after == before, score, played)
	}
	for _, command := range []string{`ann sends LEAVE "id": "l"`, register("2"), "delete ann", register("3")} {
		must(t, f.run(command))
		after, score := look()
		if after == before || score != 0.25 {
			t.Errorf("after %s, the directory is the same: %t, and the score is %g", command, after == before, score)
		}
		before = after
	}
}
