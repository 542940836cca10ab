package config

import "testing"

func TestAnOwnerWhoSeemsMeantToHaveALimitAndHasNoneIsWarnedOf(t *testing.T) {
	warnings := func(owners string) []string {
		return sound(t, files{
			"m/agora.JSON":    `{"owners": {` + owners + `}}`,
			"m/agents/A.JSON": `{"owner": "Pryia", "budget": 1, "goals": ["fig"]}`,
			"m/agents/B.JSON": `{"owner": "sue", "budget": 1, "goals": ["fig"]}`,
		}).OwnerWarnings()
	}
	expectEqual(t, warnings(`"Priya": {"limit": 5}, "Sue": {"per": "week"}`), []string{
		`m: the owner Sue has "per" but no "limit", so nothing limits that owner's spending`,
		`m: A has the owner "Pryia", whom "owners" does not list, and who therefore has no limit; did you mean "Priya"?`,
	})
	expectEqual(t, len(warnings(``)), 0)
	expectEqual(t, len(warnings(`"Pryia": {}, "Sue": {"limit": 5}`)), 0)
}
