package config

import "testing"

func TestProblemsOfSequences(t *testing.T) {
	const catalog = `{"catalog": [{"item": "fig", "price": 1}],`
	expectMarked(t, files{
		"a/agents/Ann.JSON": catalog + `
			"pricing": "cheap"} //! a model must write the script`,
		"a/agents/Bob.JSON": catalog + `
			"pricing": {"instruction": "cheap", "model": "none"}} //! unknown model`,
		"a/agents/Cy.JSON": catalog + `
			"pricing": {"instruction": "cheap", "values": "%{script_location}(../a.py)"}} //! not a path inside`,
		"a/agents/Di.JSON": catalog + `
			"pricing": {"instruction": {"axes": ["f"], "data": ["a"]}, "values": "%{script_location}(a.py)"}} //! one price`,
		"a/agents/Ed.JSON": catalog + `"pricing": {"instruction": "cheap", "values": "%{script_location}(b.py)"}}`,
		"a/agents/Flo.JSON": catalog + `
			"pricing": {"instruction": "dear", "values": "%{script_location}(b.py)"}} //! Ed has the same script_location`,
		"b/states.JSON": `{"initial": "a", "states": [
			{"name": "a", "on_enter": ["evaluate",
				{"compute": {"instruction": "x"}}, //! "into" is missing
				{"compute": {"instruction": "x", "into": "spent"}}, //! would shadow
				{"compute": {"instruction": "x {2}", "into": "n", "values": [1, "%{prompt_location}(p.txt)"]}}, //! names {2}
				{"compute": {"instruction": "y", "into": "n", "values": "%{prompt_location}(p.txt)"}}, //! a callback has the same
				{"compute": {"instruction": "x", "into": "n", "value_selectors": {"input": 1, "key": "k"}}}]}, //! no input 1
			{"name": "z", "final": true,
				"on_enter": {"compute": {"instruction": "x", "into": "n"}}}], //! into a final state
			"transitions": [{"trigger": "ended", "source": "a", "dest": "z",
				"after": {"compute": {"instruction": "x", "into": "n"}}}]} //! into a final state`,
		"c/states.JSON": `{"initial": "a", "transitions": [["ended", "a", "z"]], "states": [{"name": "z", "final": true}, {"name": "a", "on_enter": ["evaluate",
			{"compute": {"instruction": "x", "into": "n", "values": ["$n", "$spnet"]}}]}]} //! did you mean $spent`,
	})
}
