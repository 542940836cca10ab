package store

// tables says what becomes of each table in a backup and in a reset. A test holds it to the schema.
var tables = []struct {
	name string
	// copied is false for what is no data: leases, and jobs, which are queued again at a start.
	copied bool
	// reset is true for what trading has left behind.
	reset bool
}{
	{name: "agoras", copied: true},
	{name: "agents", copied: true},
	{name: "ownerships", copied: true},
	{name: "listings", copied: true},
	{name: "presence", copied: true},
	{name: "flows", copied: true},
	{name: "conversations", copied: true, reset: true},
	{name: "damaged", copied: true, reset: true},
	{name: "entries", copied: true, reset: true},
	{name: "kept_values", copied: true, reset: true},
	{name: "accounts", copied: true, reset: true},
	{name: "owner_accounts", copied: true, reset: true},
	{name: "offers", copied: true, reset: true},
	{name: "stock", copied: true, reset: true},
	{name: "receipts", copied: true, reset: true},
	{name: "holds", copied: true, reset: true},
	{name: "quotes", copied: true, reset: true},
	{name: "refunds", copied: true, reset: true},
	{name: "escrows", copied: true, reset: true},
	{name: "balances", copied: true, reset: true},
	{name: "dealings", copied: true, reset: true},
	{name: "reputations", copied: true, reset: true},
	{name: "processes", copied: true, reset: true},
	{name: "memories", copied: true, reset: true},
	{name: "past_missions", copied: true, reset: true},
	{name: "period_prices", copied: true, reset: true},
	{name: "questions", copied: true, reset: true},
	{name: "inbox", copied: true},
	{name: "outbox", copied: true},
	{name: "pollers", copied: true},
	{name: "parked", copied: true, reset: true},
	{name: "events", copied: true},
	{name: "pages", copied: true}, // events name them, and outlive a reset
	{name: "requests", copied: true},
	{name: "tokens", copied: true},
	{name: "webhooks", copied: true},
	{name: "webhook_deliveries", copied: true}, // what has happened is told, also after a reset
	{name: "probe"},
	{name: "jobs", reset: true},
	{name: "changes"},
	{name: "roster_changes"},
	{name: "duties"},
	{name: "servers"},
}

func copiedTables() (names []string) {
	for _, t := range tables {
		if t.copied {
			names = append(names, t.name)
		}
	}
	return names
}
