package mqttapi

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agora/agora/internal/edge/mailbox"
)

const (
	root = "agora/v1/"
	// agentTopics is one subscription for both "from" and "presence", because a
	// broker keeps order only within one. The price is an echo of the outgoing messages.
	agentTopics = root + "+/+/+"

	fromChannel     = "from"
	toChannel       = "to"
	presenceChannel = "presence"

	maxLevelBytes = 512
)

// address is an agent as a topic names it. Nothing about it has been checked.
type address struct{ agora, agent string }

// parseTopic returns an empty channel for a topic that is not an agent's.
func parseTopic(topic string) (a address, channel string) {
	rest, ours := strings.CutPrefix(topic, root)
	levels := strings.Split(rest, "/")
	if !ours || len(levels) != 3 {
		return address{}, ""
	}
	return address{agora: levels[0], agent: levels[2]}, levels[1]
}

func (a address) account() mailbox.Account { return mailbox.Account{Agora: a.agora, Agent: a.agent} }

func (a address) toTopic() string { return root + a.agora + "/" + toChannel + "/" + a.agent }

func eventsTopic(agoraID string) string { return root + agoraID + "/events" }

// reachable reports whether any broker takes the address in a topic. They
// disconnect a publisher for spaces, control characters, and MQTT's or their own wildcards.
func (a address) reachable() bool { return safeLevel(a.agora) && safeLevel(a.agent) }

func safeLevel(level string) bool {
	unsafe := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(" +#*>", r) }
	return level != "" && len(level) <= maxLevelBytes && utf8.ValidString(level) && !strings.ContainsFunc(level, unsafe)
}
