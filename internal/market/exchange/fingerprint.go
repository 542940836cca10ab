package exchange

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
)

// Reconfigures notes this server's rules, flow, shops and mandates in a shared
// database, and reports whether the last server to start had others.
func (t *Turn) Reconfigures() bool {
	if !t.books.Shared() {
		return false
	}
	digest, rules := fnv.New32a(), t.Rules
	_, _ = fmt.Fprint(digest, t.Config.Flow.ID(), rules.Zone.String(), rules.Start.Unix(), rules.Directory, rules.OfferTTL, rules.ReplyTimeout)
	for _, who := range t.Config.Agents {
		_ = json.NewEncoder(digest).Encode([]any{who.Name, who.Role, who.Model, who.Remote, who.Shop.Listing, who.Mandate}) // all are stored as JSON
	}
	fingerprint := int64(digest.Sum32())
	return t.books.Swap("configuration/"+t.Config.Name, fingerprint) != fingerprint
}
