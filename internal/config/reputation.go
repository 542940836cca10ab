package config

import "fmt"

func readMinReputation(v value) float64 {
	least, ok := v.number()
	if ok && (least < 0 || least > 1) {
		v.fail("a reputation is from 0 to 1, and a new seller's is 0.5: write a number such as 0.4, not %g", least)
		return 0
	}
	return least
}

// ReputationWarnings names the first buyer whose minReputation has no effect. That is not a problem,
// so that an experiment can vary the settlement alone.
func (a *Agora) ReputationWarnings() []string {
	for _, who := range a.Agents {
		if who.Mandate.MinReputation > 0 && !a.Rules.ShowsReputation() {
			return []string{fmt.Sprintf(`%s: the minReputation of %s has no effect unless %s has `+
				`"settlement": "escrow" and leaves "reputation" on`, a.Name, who.Name, agoraFile)}
		}
	}
	return nil
}
