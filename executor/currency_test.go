package executor_test

import (
	"fmt"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestServersWithTwoCurrenciesCannotShareALedger(t *testing.T) {
	postgres := pgtest.Start(t)
	for first, spent := range []string{"3.00", "3"} {
		options := executor.Options{Database: postgres.NewDatabase()}
		var servers []market
		for _, currency := range []string{"USD", "JPY"} {
			buyer := `{"role": "buyer", "budget": 5, "goals": ["raki"]}`
			servers = append(servers, openWith(t, worktest.New(t, worktest.Files{
				"heraklion/agora.JSON":      fmt.Sprintf(`{"currency": %q}`, currency),
				"heraklion/agents/Moe.JSON": `{"role": "seller", "catalog": [{"item": "raki", "price": 3}]}`,
				xenosFile:                   buyer, annFile: buyer,
			}), options))
		}
		trader, other := servers[first], servers[1-first]
		expect(t, trader.run(), "success finished "+spent)

		_, err := other.Run(other.ctx, "Ann", "heraklion")
		equal(t, "the code", agora.CodeOf(err), agora.CodeBadConfig)
		contains(t, err.Error(), "USD", "JPY")
		_, _, err = other.PutAgent(other.ctx, "Zoe", "heraklion", []byte(`{"budget": 3, "goals": ["raki"]}`))
		equal(t, "the code", agora.CodeOf(err), agora.CodeBadConfig)
		equal(t, "why it is not ready", agora.CodeOf(other.Ready(other.ctx)), agora.CodeBadConfig)
		check(t, trader.Ready(trader.ctx))
		activity, err := other.Activity(other.ctx, "heraklion")
		equal(t, "the turnover", fmt.Sprint(activity.Turnover, err), spent+" <nil>")

		expect(t, trader.must(trader.Run(trader.ctx, "Ann", "heraklion")), "success finished "+spent)
		equal(t, "faults", violationsOf(t, store.Place{Workspace: trader.dir, Database: options.Database}), "[]")
	}
}
