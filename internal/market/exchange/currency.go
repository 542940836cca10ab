package exchange

import "github.com/agora/agora/agora"

// An agora's first conversation fixes its currency. Servers that share a database may have started with
// different ones before that, so every write checks it.

// useCurrency gives the books this server's currency, unless they have traded in another.
func (t *Turn) useCurrency() error {
	own, stored := t.Rules.Currency.String(), t.books.Currency
	if stored != "" && stored != own && t.books.LastMission > 0 {
		return agora.Errorf(agora.CodeBadConfig,
			"the agora %s has traded in %s and cannot change to %s: change it back, or give the agora a new name",
			t.Config.Name, stored, own)
	}
	t.books.Currency = own
	return nil
}
