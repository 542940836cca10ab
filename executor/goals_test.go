package executor_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// hundredGoals is a market of 100 items, and a buyer with 100 goals that each name some of them.
func hundredGoals(alternatives, mostUnits int) worktest.Files {
	r := rand.New(rand.NewPCG(1, 1))
	var wares, goals []string
	for i := range agora.MaxGoals {
		wares = append(wares, fmt.Sprintf(`{"item": "part %d", "price": %d}`, i, 1+r.IntN(50)))
		var ways []string
		for _, item := range append([]int{i}, r.Perm(agora.MaxGoals)[:alternatives-1]...) {
			ways = append(ways, fmt.Sprintf(`{"item": "part %d", "quantity": %d}`, item, 1+r.IntN(mostUnits)))
		}
		goals = append(goals, `{"anyOf": [`+strings.Join(ways, ",")+`]}`)
	}
	return worktest.Files{
		"a/agents/Seller.JSON": `{"catalog": [` + strings.Join(wares, ",") + `]}`,
		"a/agents/Buyer.JSON":  `{"budget": 99999, "goals": [` + strings.Join(goals, ",") + `]}`,
	}
}

func BenchmarkAMissionOfAHundredGoals(b *testing.B) {
	for _, c := range []struct {
		name                    string
		alternatives, mostUnits int
	}{{"plain", 1, 1}, {"anyOf", 3, 1}, {"anyOfWithQuantities", 3, 5}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				e, err := executor.Open(b.Context(), worktest.New(b, hundredGoals(c.alternatives, c.mostUnits)).Dir,
					executor.Options{})
				if err != nil {
					b.Fatal(err)
				}
				summary, err := e.Run(b.Context(), "Buyer", "a")
				if closing := e.Close(); err != nil || closing != nil || summary.State != engine.Success {
					b.Fatal(err, closing, summary.Reason)
				}
			}
		})
	}
}
