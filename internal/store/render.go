package store

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agora/agora/engine"
)

// fileLayout changes nothing but white space. jsontext does that several times as fast as encoding/json.
var fileLayout = []jsontext.Options{
	jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
}

// Render returns the content of a conversation's file.
func (t Entries) Render(c *engine.Conversation) []byte {
	defer t.blame(c, t.err)
	summary := t.Encode(c.Summary())
	if t.Failed() {
		return nil
	}
	compact, release := borrowBuffer()
	defer release()
	compact.WriteString(summary[:len(summary)-1] + `,"conversation":[`)
	var separator, body string
	t.Each([]any{&body}, func() {
		compact.WriteString(separator)
		compact.WriteString(body)
		separator = ","
	}, `SELECT body FROM entries WHERE agora = $1 AND mission = $2 ORDER BY seq`, t.agora, c.Mission)
	compact.WriteString("]}")
	file, err := jsontext.AppendFormat(nil, compact.Bytes(), fileLayout...)
	if err != nil {
		t.fail(errUnreadable)
	}
	return append(file, '\n')
}
