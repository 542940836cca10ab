package config

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/spell"
)

// readOwners reads the people for whom buyers act, and their limits.
func (a *Agora) readOwners(v value) {
	owners := map[string]agora.Owner{}
	for _, m := range v.members() {
		name := norm.NFC.String(m.name)
		if !m.key.check(agora.CheckName(name)) {
			continue
		}
		if first, taken := owners[agora.ID(name)]; taken {
			m.key.fail("%s and %s are one owner: remove one of them", quote(first.Name), quote(name))
			continue
		}
		o, _ := m.value.object("limit", "per")
		owners[agora.ID(name)] = agora.Owner{
			Name:  name,
			Limit: a.readMoney(o.get("limit")),
			Per:   o.get("per").choice("period", "day", "week", "month"),
		}
	}
	if len(owners) > 0 {
		a.Rules.Owners = owners
	}
}

// readOwner reads a buyer's owner. One that agora.JSON lists is spelt as it is there.
func (a *Agora) readOwner(v value) string {
	name, ok := v.name()
	if !ok {
		return ""
	}
	if listed, found := a.Rules.Owners[agora.ID(name)]; found {
		return listed.Name
	}
	return name
}

// OwnerWarnings names the owners of a valid agora who have no limit, where that is probably a slip.
func (a *Agora) OwnerWarnings() (warnings []string) {
	var names []string
	for _, id := range slices.Sorted(maps.Keys(a.Rules.Owners)) {
		owner := a.Rules.Owners[id]
		names = append(names, owner.Name)
		if owner.Per != "" && owner.Limit == nil {
			warnings = append(warnings,
				fmt.Sprintf(`%s: the owner %s has "per" but no "limit", so nothing limits that owner's spending`,
					a.Name, owner.Name))
		}
	}
	for _, who := range a.Agents {
		_, listed := a.Rules.Owners[agora.ID(who.Owner)]
		if len(names) > 0 && who.Owner != "" && !listed {
			warnings = append(warnings, fmt.Sprintf(
				`%s: %s has the owner %q, whom "owners" does not list, and who therefore has no limit%s`,
				a.Name, who.Name, who.Owner, spell.Hint(who.Owner, names)))
		}
	}
	return warnings
}
