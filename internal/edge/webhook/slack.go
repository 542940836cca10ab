package webhook

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Slack takes 3,000 characters in a text. These limits are in bytes as sent, which is never fewer. A story has
// at most mostItems+4 details, so that they fit together and a long item cannot push out the rule.
const (
	maxHeadline = 1500
	maxDetail   = 200
)

// slackMessage is the body for one of Slack's incoming webhooks.
type slackMessage struct {
	// Text is what a notification shows, and all that a chat without blocks does.
	Text        string       `json:"text"`
	Mrkdwn      bool         `json:"mrkdwn"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia bool         `json:"unfurl_media"`
	Blocks      []slackBlock `json:"blocks"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Emoji    *bool  `json:"emoji,omitempty"`
	Verbatim bool   `json:"verbatim,omitempty"`
}

// slackMessageOf puts agents' text only into plain_text, where Slack finds no formatting, mention or link.
// Its markup has no way to escape * and _.
func slackMessageOf(s story, link string) slackMessage {
	plain := func(text string) slackBlock {
		return slackBlock{"section", slackText{Type: "plain_text", Text: text, Emoji: new(false)}}
	}
	var details []string
	for _, detail := range s.details {
		details = append(details, slackLine(detail, maxDetail))
	}
	m := slackMessage{Text: slackLine(s.headline, maxHeadline)}
	m.Blocks = []slackBlock{plain(m.Text), plain(strings.Join(details, "\n"))}
	if link != "" {
		markup := "<" + slackEscaper.Replace(link) + "|" + slackLine(s.action, maxDetail) + ">"
		m.Text += " " + markup
		m.Blocks = append(m.Blocks, slackBlock{"section", slackText{Type: "mrkdwn", Text: markup, Verbatim: true}})
	}
	return m
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackLine escapes a text and cuts it between characters. Line breaks and changes of direction become spaces,
// so that it cannot pass for another line of the message.
func slackLine(text string, mostBytes int) string {
	const ellipsis = '…'
	var line strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			r = ' '
		}
		escaped := slackEscaper.Replace(string(r))
		if line.Len()+len(escaped)+utf8.RuneLen(ellipsis) > mostBytes {
			line.WriteRune(ellipsis)
			break
		}
		line.WriteString(escaped)
	}
	return line.String()
}
