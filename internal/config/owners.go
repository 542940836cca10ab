package config

import (
	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agora"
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
