package exchange

import "github.com/agora/agora/agora"

// An agora's first conversation fixes its currency. Servers that share a database may have started with
// different ones before that, so every write checks it.

// CheckCurrency refuses books that have traded in another currency than this server's.
func (t *Turn) CheckCurrency() error {
	own, stored := t.Rules.Currency.String(), t.books.Currency
	if stored != "" && stored != own && t.books.LastMission > 0 {
		return agora.Errorf(agora.CodeBadConfig,
			"the agora %s has traded in %s and cannot change to %s: change it back, or give the agora a new name",
			t.Config.Name, stored, own)
	}
	return nil
}

func (t *Turn) useCurrency() error {
	if err := t.CheckCurrency(); err != nil {
		return err
	}
	t.books.Currency = t.Rules.Currency.String()
	return nil
}
