package main

import (
	"os"
	"strings"
	"testing"

	"github.com/agora/agora/internal/testing/worktest"
)

func TestAnExportWarnsOfANameWithoutReceipts(t *testing.T) {
	t.Parallel()
	workspace := worktest.New(t, worktest.Files{
		"shop/agents/Acme.JSON":  `{"catalog": [{"item": "toner", "price": 6}]}`,
		"shop/agents/Bella.JSON": `{"budget": 9, "goals": ["toner"], "owner": "Ralph"}`,
	})
	launch(t, command(t, workspace.Dir, "simulate", "--out", "run")).awaitExit(exitDone, "success")
	export := func(args ...string) *background {
		return launch(t, command(t, workspace.Dir, append([]string{"export", "receipts", "--dir", "run"}, args...)...))
	}
	export("--owner", "Ralhp").awaitExit(exitDone, `has the owner "Ralhp"; did you mean "Ralph"?`)
	export("--buyer", "Bela").awaitExit(exitDone, `has the buyer "Bela"; did you mean "Bella"?`)
	export("--seller", "Bella").awaitExit(exitDone, `no receipt in shop has the seller "Bella"`)
	emptyMonth := export("--owner", "ralph", "--to", "2001-01")
	emptyMonth.awaitExit(exitDone, "unitPrice")
	equal(t, "a known name is warned of", strings.Contains(emptyMonth.output(), "no receipt"), false)
}

func TestAMissingDataSetIsNamed(t *testing.T) {
	t.Parallel()
	launch(t, command(t, t.TempDir(), "import", "magentic", "absent", "--name", "x")).
		awaitExit(exitUsage, "the folder absent cannot be read")
}

func TestComposeLeavesABuyerWithOnlyATaskOnTheServer(t *testing.T) {
	t.Parallel()
	workspace := worktest.New(t, worktest.Files{
		"models.JSON":            `{"local": {"provider": "ollama", "model": "small"}}`,
		"shop/agents/Acme.JSON":  `{"catalog": [{"item": "toner", "price": 6}]}`,
		"shop/agents/Bella.JSON": `{"model": "local", "task": "Get a toner for at most 9$."}`,
	})
	launch(t, command(t, workspace.Dir, "compose", "shop", "--agent", "Bella")).awaitExit(exitUsage, "Bella has none")
	launch(t, command(t, workspace.Dir, "compose", "shop")).awaitExit(exitDone, "The server will host Bella")
	equal(t, "Bella is remote", strings.Contains(readText(t, workspace.Dir+"/docker-compose.yml"), "shop/bella"), false)
}

func TestComposeRefusesAnAgoraThatIsALink(t *testing.T) {
	t.Parallel()
	workspace := worktest.New(t, worktest.Files{"models.JSON": `{}`})
	elsewhere := worktest.New(t, worktest.Files{"shop/agents/Acme.JSON": `{"catalog": [{"item": "ink", "price": 6}]}`})
	err := os.Symlink(elsewhere.Dir+"/configurations/shop", workspace.Dir+"/configurations/shop")
	if err != nil {
		t.Skip("links cannot be made here:", err)
	}
	launch(t, command(t, workspace.Dir, "compose", "shop")).awaitExit(exitUsage, "configurations/shop is a link")
}
