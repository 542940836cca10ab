package config

import (
	"strings"

	"github.com/agora/agora/agora"
)

func (a *Agora) readProducts(v value) {
	products := agora.Products{}
	for _, m := range v.members() {
		name := strings.TrimSpace(m.name)
		if !m.key.check(agora.CheckLabel(name)) {
			continue
		}
		for _, entry := range m.value.oneOrMore(agora.MaxLabels) {
			if member := entry.sku(); member != "" {
				products[name] = append(products[name], member)
			}
		}
	}
	if len(products) > 0 {
		a.Rules.Products = products
	}
}
