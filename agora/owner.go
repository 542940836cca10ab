package agora

// Owner is a person for whom buyers act, as agora.JSON describes them.
type Owner struct {
	Name string
	// Limit is the most that all of the owner's buyers may spend in one period. Nil means no limit.
	Limit *Money
	// Per is "day", "week" or "month". Empty means one period that never ends.
	Per string
}
