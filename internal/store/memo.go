package store

import "strings"

// memo is what a writer knows of the database without asking it. It holds only while nobody else writes the same rows:
// on PostgreSQL within one batch, which has its lane to itself, and on SQLite until another connection commits.
// A rollback makes it forget everything, and a statement what it knows of the table that this changes.
//
// A nil memo knows nothing.
type memo struct {
	heads map[string]Head
	// empty says by table and agora that there are no rows. False means that there may be some.
	empty map[string]map[string]bool
	// epoch marks the versions of conversations that are known to be the stored ones. A new one unmarks them all.
	epoch *epoch
}

// epoch has a size, so that two of them have different addresses.
type epoch byte

func (m *memo) forget() {
	*m = memo{heads: map[string]Head{}, empty: map[string]map[string]bool{}, epoch: new(epoch)}
}

// forgetFor is called before each statement that does not keep the memo true by itself.
func (m *memo) forgetFor(query string) {
	table, inserts := changedTable(query)
	switch {
	case table == "agoras":
		clear(m.heads)
	case table == "conversations":
		m.epoch = new(epoch)
	case inserts:
		for agoraID := range m.empty[table] {
			if m.empty[table][agoraID] {
				delete(m.empty[table], agoraID)
			}
		}
	}
}

// changedTable returns the table that a statement changes, or "". So a statement that changes one which the memo
// knows of must begin with its verb.
func changedTable(query string) (table string, inserts bool) {
	for i, verb := range [...]string{"INSERT INTO ", "UPDATE ", "DELETE FROM "} {
		if rest, found := strings.CutPrefix(query, verb); found {
			if end := strings.IndexAny(rest, " \n"); end >= 0 {
				rest = rest[:end]
			}
			return rest, i == 0
		}
	}
	return "", false
}

// known returns the memo, if the transaction has this agora's rows to itself.
func (t table) known() *memo {
	if t.writer == nil || t.writer.lane != t.store.engine.lane(t.agora) {
		return nil
	}
	return &t.writer.memo
}

func (m *memo) isCurrent(v *version) bool { return m != nil && v != nil && v.epoch.Load() == m.epoch }

func (m *memo) markCurrent(v *version) {
	if m != nil {
		v.epoch.Store(m.epoch)
	}
}

// knownEmpty spares a write the look into a table that its agora makes no use of, such as that of owners.
func (t table) knownEmpty(name string) bool {
	m := t.known()
	// On PostgreSQL the memo is too short-lived to repay the question.
	if m == nil || t.store.postgres != nil {
		return false
	}
	empty, asked := m.empty[name][t.agora]
	if !asked {
		empty = !t.exists(`SELECT 1 FROM `+name+` WHERE agora = $1`, t.agora)
		if m.empty[name] == nil {
			m.empty[name] = map[string]bool{}
		}
		m.empty[name][t.agora] = empty
	}
	return empty
}
