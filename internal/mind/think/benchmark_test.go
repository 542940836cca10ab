package think_test

import (
	"os"
	"testing"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/testing/codetest"
	"github.com/agora/agora/llm"
)

// BenchmarkQuote has the kiosk's seller answer a question by its script.
func BenchmarkQuote(b *testing.B) {
	codetest.Need(b, "python3")
	kiosk, _ := config.Examples().Agora("kiosk")
	dora := kiosk.Agents[0]
	workshop, err := think.NewWorkshop(b.TempDir(), b.TempDir(), think.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer workshop.Close()
	const folder = "../../../configurations/kiosk"
	mind := think.Mind{
		Model: agent.Builtin, Bench: workshop.Bench("kiosk", dora.Name).In(os.DirFS(folder), ""), Bill: new(think.Bill),
	}
	stall := agent.Stall{
		Seller: dora, Rules: kiosk.Rules, Wares: dora.Shop.Catalog,
		Index:    agora.NewDirectory([]agora.Listing{dora.Shop.Listing}),
		Question: agora.Message{Action: agora.ActionQuery, Topic: "12 lemonade"},
	}
	quote := func() {
		answer, _, err := mind.Answer(b.Context(), stall, llm.Prompt{})
		if err != nil || len(answer.Offers) != 1 || answer.Offers[0].Total.String() != "27.00" {
			b.Fatalf("got %+v (%v)", answer, err)
		}
	}
	quote()
	for b.Loop() {
		quote()
	}
}
