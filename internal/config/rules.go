package config

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // zones must also work where the system has none

	"github.com/agora/agora/agora"
)

var agoraKeys = []string{
	"title", "prompt", "currency", "timezone", "directory", "clock", "replyTimeout",
	"offerTTL", "approvalTimeout", "offerOrder", "searchResults", "negotiationRounds", "state", "periods",
	"settlement", "inspectionTime", "deliveryGrace", "disputeTimeout", "reputation",
	"rates", "products", "verifiedTags", "owners", webhooksKey,
	"auctions",
}

// readRules reads agora.JSON and returns the variables that its prompt uses.
func (a *Agora) readRules(folder listing) (uses []use) {
	root, ok := folder.optional(agoraFile)
	if !root.given() {
		a.unread.currency, a.unread.directory, a.unread.state = !ok, !ok, !ok
		a.unread.rates = !ok
		return nil
	}
	o, _ := root.object(agoraKeys...)
	rules := &a.Rules
	rules.Title = cmp.Or(o.get("title").optionalLine(), rules.Title)
	rules.Zone = cmp.Or(readZone(o.get("timezone")), rules.Zone)
	clock, _ := o.get("clock").object("start")
	rules.Start = clock.require("start").time(agora.ParseTime, rules.Zone)
	rules.ReplyTimeout = o.get("replyTimeout").duration(rules.ReplyTimeout)
	rules.OfferTTL = o.get("offerTTL").duration(rules.OfferTTL)
	rules.ApprovalTimeout = o.get("approvalTimeout").duration(rules.ApprovalTimeout)
	rules.ArrivalOrder = o.get("offerOrder").choice("order", "shuffled", "arrival") == "arrival"
	rules.SearchResults = o.get("searchResults").positive(rules.SearchResults)
	if rounds, ok := o.get("negotiationRounds").whole(0); ok {
		rules.NegotiationRounds = int(rounds)
	}
	rules.Escrow = readSettlement(o)
	rules.Periods = readPeriods(o.get("periods"))
	shown, stated := o.get("reputation").flag()
	rules.HideReputation = stated && !shown
	a.readCurrency(o.get("currency"))
	a.readRates(o.get("rates"))
	a.readProducts(o.get("products"))
	rules.VerifiedTags = o.get("verifiedTags").labels()
	a.readOwners(o.get("owners"))
	a.readWebhooks(o.get(webhooksKey))
	a.auctionList = o.get("auctions")
	a.readDirectory(o.get("directory"))
	rules.State, ok = readState(o.get("state"), nil)
	a.unread.state = !ok
	a.Prompt, uses = a.readInstruction(o.get("prompt"))
	return uses
}

func readZone(v value) *time.Location {
	name, ok := v.text()
	if !ok {
		return nil
	}
	name = strings.TrimSpace(name)
	if strings.EqualFold(name, "UTC") {
		return time.UTC
	}
	zone, err := time.LoadLocation(name)
	// The machine's own zone would make a run depend on where it happens.
	if err != nil || name == "" || name == "Local" {
		v.fail(`unknown time zone %s: use a name such as "UTC" or "Europe/Athens"`, quote(name))
		return nil
	}
	return zone
}

func (a *Agora) readCurrency(v value) {
	a.unread.currency = v.given()
	if code, ok := v.text(); ok {
		if currency, err := agora.ParseCurrency(code); v.check(err) {
			a.Rules.Currency, a.unread.currency = currency, false
		}
	}
}

func (a *Agora) readDirectory(v value) {
	name, ok := v.name()
	switch {
	case !ok:
		a.unread.directory = v.given()
	case agora.ID(name) == agora.Market:
		v.fail("the name %q belongs to the market itself", name)
	default:
		a.Rules.Directory = name
	}
}
