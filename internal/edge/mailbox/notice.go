package mailbox

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/agora/agora/agora"
)

const maxID = 128

// Notice returns the ERROR for a message that is turned away unread. It is in no mailbox. now is market time.
func Notice(payload []byte, reason error, now time.Time) agora.Message {
	notice := agora.Message{ID: FindID(payload)}.Refusal(reason)
	// With the same id, a second refusal of a message would be taken for a repeat of the first.
	notice.ID, notice.Now = "e"+rand.Text(), now
	return notice
}

// FindID reads a JSON object only as far as its id, so the rest may be cut off.
func FindID(payload []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(payload))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return ""
	}
	for {
		key, err := decoder.Token()
		var value json.RawMessage
		if err != nil || key == json.Delim('}') || decoder.Decode(&value) != nil {
			return ""
		}
		var id string
		if key == "id" && json.Unmarshal(value, &id) == nil && utf8.RuneCountInString(id) <= maxID {
			return id
		}
	}
}

// Discreet keeps the errors of an agora's configuration from an agent. They quote the operator's files,
// which may hold floors and budgets.
func Discreet(agoraName string, err error) error {
	if agora.CodeOf(err) != agora.CodeBadConfig {
		return err
	}
	return agora.Errorf(agora.CodeBadConfig, "the agora %s is not served, because its configuration has errors", agoraName)
}
