package config

import "testing"

func buyerWithState(state string) string { return "{" + someMandate + ",\n\"state\": " + state + "\n}" }

func TestAVariableThatSomeBuyersHaveIsAProblemOfTheOthers(t *testing.T) {
	expectMarked(t, files{
		"m/states.JSON":   flowWith(`{"name": "a", "prompt": "Be {mood}."}`, `["go", "a", "end", "$patience > 1"]`),
		"m/agents/A.JSON": buyerWithState(`{"patience": 1, "mood": "calm"}`),
		"m/agents/B.JSON": buyerWithState(
			`{"mood": "calm"} //! lacks "patience", for the variable $patience at configurations/m/states.JSON:4`),
		"m/agents/C.JSON": buyerWithState(`{"patience": 1, "moood": "calm"} //! is "moood" misspelt?`),
		"m/agents/S.JSON": `{"catalog": [{"item": "tea", "price": 1}]}`,
	})
}

func TestAVariableThatNoBuyerHasIsAProblemOfItsUse(t *testing.T) {
	expectMarked(t, files{
		"m/agora.JSON":    `{"prompt": "{stranger}"} //! unknown placeholder {stranger}`,
		"m/states.JSON":   flowWith(`"a"`, `["go", "a", "end", "$patiense > 1"] //! did you mean $patience?`),
		"m/agents/A.JSON": buyerWithState(`{"patience": 1}`),
		"m/agents/B.JSON": buyerWithState(`{}`),
	})
}

func TestAnUnreadableFileMayHoldTheVariable(t *testing.T) {
	expectMarked(t, files{
		"a/states.JSON":   flowWith(`"a"`, `["go", "a", "end", "$patience > 1"]`),
		"a/agents/A.JSON": `{ //! ends inside`,
		"b/states.JSON":   `{ //! ends inside`,
		"b/agents/A.JSON": `{"system": "{user:visits}", ` + someMandate + `}`,
	})
}
