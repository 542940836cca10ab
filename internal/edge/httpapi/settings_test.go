package httpapi

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/worktest"
)

const settingsChecks = heraklion + "/settings-checks"

func TestTypedAmountsAreReadOrRefusedByField(t *testing.T) {
	s := start(t, setup{})
	check := func(typed string) answer {
		const body = `{"budget": "%s", "approvalLimit": "%[1]s",
			"goals": [{"anyOf": [{"item": "x", "maxPrice": "%[1]s"}]}]}`
		return s.post(settingsChecks, fmt.Sprintf(body, typed))
	}
	for typed, want := range map[string]string{
		"7,50": "7.50", " $7.5": "7.50", "1.234,50": "1234.50", "1\u202f234,50 $": "1234.50", "1’234.50": "1234.50",
		"７.５０": "7.50", "1,00,000": "100000.00",
	} {
		check(typed).is(200, `"budget":"`+want, `"approvalLimit":"`+want, `"maxPrice":"`+want, `"problems":[]`)
	}
	for typed, cause := range map[string]string{
		"1.234": "ambiguous", "7,50 €": "currency", "-1": "negative", "7,5055": "decimals", "lots": "not an amount",
	} {
		check(typed).is(200, `"field":"budget"`, `"field":"approvalLimit"`, `"field":"goals.0.anyOf.0.maxPrice"`, cause)
	}
	s.post(settingsChecks, `{"deadline": "2024-05-19", "goals": [{"item": "x", "deliverBy": "2024-05-01"}]}`).
		is(200, `{"field":"deadline","message":"2024-05-19 23:59 has passed`, `"field":"goals.0.deliverBy"`)
	s.post(settingsChecks, `{"deadline": "2024-05-20", "budget": ""}`).is(200, `"problems":[]`)
}

func TestGoalsGetListedNamesAndVariants(t *testing.T) {
	s := start(t, setup{})
	const rows = `{"item":"Shakira concert ticket","variant":"front row"}`
	for goal, fragments := range map[string][]string{
		`{"item": "olives"}`:                 {"no seller lists", `{"item":"black olives"}`, `"pink olives"`},
		`{"allOf": ["red bull", "red bul"]}`: {`[{"field":"goals.0.allOf.1"`, `{"item":"red bull"}`},
		`{"item": "Black Olive"}`:            {`"advice":[]`},
		`{"item": "Shakira concert ticket"}`: {`{"field":"goals.0","suggestions"`, rows},

		`{"item": "Shakira concert ticket", "variant": "box"}`: {"no seller lists", rows},
		`{"item": "front row Shakira concert ticket"}`:         {"no seller lists", rows},
		`{"item": "red bull", "sellerTags": ["vegan"]}`:        {"is tagged vegan"},
	} {
		s.post(settingsChecks, `{"goals": [`+goal+`]}`).is(200, fragments...)
	}
}

func TestAddingABuyerIsSafeToRepeat(t *testing.T) {
	s, ann := start(t, setup{}), heraklion+"/agents/Ann/settings"
	const body = `{"task": "{x}", "budget": "9", "approvalLimit": "7,50",
		"goals": [{"item": "red bull", "quantity": "3"}]}`
	s.do(http.MethodPut, ann, body).refuses(404, agora.CodeUnknownAgent, "Ann")
	s.do(http.MethodPut, ann+"?new=true", `{"deadline": "2020-01-01"}`).refuses(422, agora.CodeInvalid, "has passed")
	s.do(http.MethodPut, ann+"?new=true", body).is(200, `"budget":"9.00"`)
	s.do(http.MethodPut, ann+"?new=true", body).is(200)
	s.get(ann).is(200, `"task":"{x}"`, `"approvalLimit":"7.50"`, `"hasFile":false`)
	const other = `{"budget": "1", "goals": [{"item": "x"}]}`
	s.do(http.MethodPut, ann+"?new=true", other).refuses(409, agora.CodeNameTaken, "already an agent named Ann")
	s.do(http.MethodPut, heraklion+"/agents/moe/settings?new=true", body).refuses(409, agora.CodeNameTaken, "Moe")
	s.do(http.MethodPut, heraklion+"/agents/moe/settings", body).refuses(409, agora.CodeWrongRole, "not a buyer")
	s.get(heraklion+"/agents/moe/settings").refuses(409, agora.CodeWrongRole, "not a buyer")

	s.post(heraklion+"/conversations/Ann", "").is(200)
	s.do(http.MethodDelete, heraklion+"/agents/Ann", "").is(204)
	s.do(http.MethodPut, ann+"?new=true", other).refuses(409, agora.CodeNameTaken, "has left a conversation")
}

func TestAnEditKeepsTheOtherKeysOfAFile(t *testing.T) {
	const agents = agorasPath + "/fair/agents/"
	s := start(t, setup{dir: worktest.New(t, worktest.Files{
		"fair/agents/Ann.JSON": "\ufeff// Hers.\r\n" + `{"owner": "Ralph", "system": "Act for {who}.",
			"task": "Figs for {who}.", "state": {"who": "Ralph"}, "approval": "$total > 1 and $total < 3",
			"deadline": "2001-01-01", "budget": 5, "goals": ["fig"],}`,
		"fair/agents/Bob.JSON": `{"owner": "Mona", "tools": ["bash"], "budget": 5, "goals": ["fig"]}`,
	}).Dir})
	s.do(http.MethodPut, agents+"Bob/settings", `{"budget": "6"}`).refuses(403, agora.CodeNotAllowed, `"tools"`)
	s.get(agents+"Bob/settings").is(200, `"refusal":"editing a buyer with the key \"tools\" needs an admin`)
	ralph := []string{authorization, s.tokenOf(access.Owner, "fair", "Ralph")}
	s.get(agents+"ann/settings", ralph...).is(200, `"name":"Ann"`, `"hasFile":true,"overridden":false}`)
	s.do(http.MethodPut, agents+"ann/settings", `{"budget": "6,5", "task": "Dates for {who}."}`, ralph...).is(200)
	s.get(agents+"Ann/settings", ralph...).is(200, `"budget":"6.50"`, `"approval":"$total > 1 and $total < 3"`,
		`"deadline":"2001`, `"otherKeys":["system","state","owner"]`, `"hasFile":true,"overridden":true`)
	s.do(http.MethodPut, agents+"Ann/settings", `{"deadline": "", "approvalLimit": ""}`, ralph...).is(200)
	s.get(agents+"Ann/settings", ralph...).is(200, `"budget":"6.50","goals":[{"item":"fig","quantity":1}],"otherKeys"`)
	s.post(agorasPath+"/fair/conversations/Ann", "", ralph...).is(200)
	s.get(agorasPath+"/fair/conversations/Ann", ralph...).is(200, "Act for Ralph.", "Dates for Ralph.")

	s.get(agents+"Bob/settings", ralph...).refuses(404, agora.CodeUnknownAgent, "you have no buyer")
	s.do(http.MethodDelete, agents+"Ann", "", ralph...).is(204)
	s.get(agents+"Ann/settings", authorization, s.bearer(access.Admin)).is(200, `"budget":"5.00"`, `"removed":true`)
	removed := agorasPath + "/fair/agents?removed=true"
	s.get(removed, authorization, s.bearer(access.Admin)).is(200, `"items":[{"name":"Ann"`, `"source":"file"}]`)
	s.get(removed, ralph...).is(200, `"items":[]`)
}
