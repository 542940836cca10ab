package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
)

// Damage is an error in what is stored of one conversation. Trying again does not fix it.
type Damage struct {
	// Agent is an id.
	Agent   string
	Mission int64
	Cause   error
}

// Damaged returns a conversation's Damage.
func Damaged(c *engine.Conversation, cause error) *Damage {
	return &Damage{Agent: agora.ID(c.Agent), Mission: c.Mission, Cause: cause}
}

func (d *Damage) Error() string {
	return fmt.Sprintf("the stored conversation of %s is damaged: %v", d.Agent, d.Cause)
}

// blame puts a row that could not be decoded or stored down to a conversation, unless
// the transaction had failed before.
func (tx *Tx) blame(c *engine.Conversation, before error) {
	if before == nil && errors.Is(tx.err, errUnreadable) {
		tx.err = Damaged(c, errUnreadable)
	} else if before == nil && isAboutData(tx.err) {
		tx.err = Damaged(c, tx.err)
	}
}

// isAboutData tells a value that will be refused every time from a transient error.
func isAboutData(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Data exceptions, violated constraints and limits of size.
		return slices.Contains([]string{"22", "23", "54"}, refusal.Code[:2])
	}
	if refusal, ok := errors.AsType[*modernc.Error](err); ok {
		return refusal.Code()&0xff == sqlite3.SQLITE_CONSTRAINT || refusal.Code() == sqlite3.SQLITE_TOOBIG
	}
	_, unencodable := errors.AsType[*json.MarshalerError](err)
	return unencodable
}

// Damages are the conversations that are set aside.
type Damages struct{ table }

// SetAside moves a damaged conversation out of the way, and reports whether it was
// still there. Its entries and its part of the ledger stay.
func (t Damages) SetAside(d *Damage) bool {
	t.Exec(`INSERT INTO damaged (agora, mission, agent, body, cause, pending)
		SELECT agora, mission, agent, body, $4, TRUE FROM conversations WHERE agora = $1 AND agent = $2 AND mission = $3`,
		t.agora, d.Agent, d.Mission, d.Cause.Error())
	if !t.Exec(`DELETE FROM conversations WHERE agora = $1 AND agent = $2 AND mission = $3`, t.agora, d.Agent, d.Mission) {
		return false
	}
	t.books.Jobs.Set(d.Agent, nil)
	t.Exec(`UPDATE changes SET seq = `+nextChange+` WHERE agora = $1 AND agent = $2`, t.agora, d.Agent)
	return true
}

// Of returns why an agent's conversation is set aside, or nil.
func (t Damages) Of(agent string) *Damage {
	for _, d := range t.All() {
		if d.Agent == agent {
			return d
		}
	}
	return nil
}

// All returns the conversations that are set aside, and neither cleared nor imported since.
func (t Damages) All() (damages []*Damage) {
	if t.knownEmpty("damaged") {
		return nil
	}
	var d Damage
	var cause string
	t.Each([]any{&d.Agent, &d.Mission, &cause}, func() {
		damages = append(damages, &Damage{d.Agent, d.Mission, errors.New(cause)})
	},
		`SELECT agent, mission, cause FROM damaged WHERE agora = $1 AND pending ORDER BY agent`, t.agora)
	return damages
}

// Dismiss lets an agent whose conversation was set aside have another.
func (t Damages) Dismiss(name string) {
	d := t.Of(agora.ID(name))
	if d == nil {
		return
	}
	t.Exec(`UPDATE damaged SET pending = FALSE WHERE agora = $1 AND agent = $2`, t.agora, d.Agent)
	t.books.Pages.deleteUnreadable(d.Mission)
	t.books.Pages.release(d.Mission)
	t.books.Changes.note(Change{Agent: name, Ended: true, Gone: true})
}
