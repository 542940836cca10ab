package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
)

// AgoraIDs returns the agoras that have books.
func (tx *Tx) AgoraIDs() (ids []string) {
	var id string
	tx.Each([]any{&id}, func() { ids = append(ids, id) }, `SELECT id FROM agoras ORDER BY id`)
	return ids
}

// AgentRecords returns an agora's agents that were put over REST, from data of any format.
func (tx *Tx) AgentRecords(agoraID string) []AgentRecord { return tx.books(agoraID).Agents.All() }

// Tolerate runs a read, and returns the damage that it meets instead of failing the transaction.
func (tx *Tx) Tolerate(read func()) *Damage {
	read()
	damage, found := errors.AsType[*Damage](tx.err)
	if found {
		tx.err = nil
	}
	return damage
}

// Corruption returns what SQLite finds wrong with its own pages and indexes.
func (tx *Tx) Corruption() (findings []string) {
	if from := tx.store.original; from != nil {
		tx.fail(from.store.Read(context.Background(), func(tx *Tx) error {
			findings = tx.Corruption()
			return nil
		}))
		return findings
	}
	if tx.store.postgres != nil {
		return nil
	}
	var finding string
	tx.Each([]any{&finding}, func() {
		if finding != "ok" {
			findings = append(findings, finding)
		}
	}, `PRAGMA integrity_check(10)`)
	return findings
}

// Unreadable returns the tables with a body that is not JSON, of those that an audit does not read whole.
func (b *Books) Unreadable() (tables []string) {
	for _, table := range []string{
		"listings", "kept_values", "offers", "questions", "inbox", "outbox", "parked", "events", "pages",
	} {
		var body sql.RawBytes
		valid := true
		b.Each([]any{&body}, func() {
			for line := range bytes.SplitSeq(body, []byte("\n")) {
				valid = valid && json.Valid(line)
			}
		}, `SELECT body FROM `+table+` WHERE agora = $1`, b.agora)
		if !valid {
			tables = append(tables, table)
		}
	}
	return tables
}
