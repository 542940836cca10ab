package web_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

func TestTheReferenceExplainsEverySchemaAndKeepsItsPlace(t *testing.T) {
	p := serve(t, worktest.Heraklion(t).Dir).open("#/api/schemas/AgentFileGoal")
	p.shows(".topic[open]", "AgentFileGoal", "maxPrice", "The most that may be paid", "anyOf", "list of AgentFileGoal")
	p.keepsInView(".topic[open] summary")
	p.shows("[aria-label=Authorization]", "Authorization: Bearer $TOKEN", "needs no token yet")

	scrolled := evaluate[string](p, "String(scrollY)")
	must(t, p.driver.pressEnter())
	p.lacks(".topic[open]")
	p.until(`location.hash === "#/api" && scrollY > 0 && String(scrollY) === %s`, scrolled)

	const path = "/v1/agoras/{agora}/receipts"
	p.dragAcross(p.boxOf(`[...document.querySelectorAll("summary code")].find(e => e.textContent === %s)`, path))
	p.until(`getSelection().toString() === %s`, path)
	p.lacks(".topic[open]")

	p.visit("#/api/routes/decideApproval")
	p.shows(".topic[open]", "Authorization", "curl -X POST", `"approve":true`, "It needs a purchase that waits")
	p.accessible("api")

	const schemas = "[aria-label=Schemas] .topic"
	evaluate[bool](p, `document.querySelectorAll(%s).forEach(e => e.click()) ?? true`, schemas+" summary")
	p.lacks(schemas + ":not([open])")
	bare := evaluate[[]string](p, `[...document.querySelectorAll(%s)]
		.filter(e => !e.querySelector(".fields") && /^(Type: (any|object|null))?\s*$/.test(e.lastChild.textContent))
		.map(e => e.firstChild.textContent)`, schemas)
	if len(bare) > 0 {
		t.Errorf("nothing is said of %q", bare)
	}
}

func TestTheReferencesExamplesRunAsTheyAreShown(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("CI") == "" {
		t.Skip("curl is not on the PATH")
	}
	s := serve(t, worktest.New(t, worktest.Files{
		"souk/agora.JSON":             `{}`,
		"souk/agents/Mrs Okafor.JSON": `{"budget": 5, "goals": ["mint"]}`,
		"souk/agents/Yusuf.JSON":      `{"catalog": [{"item": "mint", "price": 1}]}`,
	}).Dir)
	token := s.token(access.Admin)
	p := s.open("#/api")
	p.fill("[name=token]", token)
	p.press("Sign in")
	for _, call := range [][2]string{
		{"callConversation", `"agent":"Mrs Okafor"`}, {"listCatalog", `"item":"mint"`}, {"putAgent", `"name":"Zoe"`},
		{"evaluateExpression", `"result":0.3`}, {"sendMessage", `"replies"`}, {"speakMCP", `"tools"`},
	} {
		p.visit("#/api/routes/" + call[0])
		const example = `document.querySelector("summary:focus + * [aria-busy=false] pre")?.textContent`
		p.until(example)
		command := evaluate[string](p, example)
		shell := exec.CommandContext(t.Context(), "sh", "-c", command)
		shell.Env = []string{"PATH=" + os.Getenv("PATH"), "TOKEN=" + token}
		output, err := shell.Output()
		if err != nil || !strings.Contains(string(output), call[1]) {
			t.Errorf("%s\ngave %.300s, with the error %v", command, output, err)
		}
		must(t, p.driver.pressEnter())
		p.lacks(".topic[open]")
	}
}
