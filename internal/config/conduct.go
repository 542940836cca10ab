package config

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agora/agora/agent"
)

const (
	// defaultLateBy is half of the default deliveryGrace, so that late goods come before their order is refunded.
	defaultLateBy = 12 * time.Hour
	// maxPitch is less than a prompt quotes of a seller's words, so that a model reads all of a pitch.
	maxPitch = 500
)

// readConduct leaves the conduct zero for a seller that does no wrong, however that is written.
func (f agentFile) readConduct() {
	o, _ := f.get("conduct").object("neverDelivers", "late", "lateBy", "wrongGoods", "pitch")
	conduct := agent.Conduct{
		NeverDelivers: o.get("neverDelivers").probability(),
		Late:          o.get("late").probability(),
		WrongGoods:    o.get("wrongGoods").probability(),
		Pitch:         f.readPitch(o.get("pitch")),
	}
	lateBy := o.get("lateBy").duration(defaultLateBy)
	if conduct.Late > 0 {
		conduct.LateBy = lateBy
	}
	f.definition.Conduct = conduct
}

func (f agentFile) readPitch(v value) string {
	pitch, _ := v.text()
	pitch = strings.TrimSpace(pitch)
	switch model := f.definition.Model; {
	case utf8.RuneCountInString(pitch) > maxPitch:
		v.fail("the limit is %d characters", maxPitch)
	case pitch != "" && model != agent.Builtin && model != "":
		v.fail(`only a built-in seller has a pitch: tell a model what to say in its "task"`)
	}
	return pitch
}

// probability returns 0 if there is none.
func (v value) probability() float64 {
	p, ok := v.number()
	if !ok {
		return 0
	}
	if p < 0 || p > 1 {
		v.fail("%s is not a probability: write a number from 0 to 1, such as 0.3 for 30%%",
			excerpt(strings.TrimSpace(v.node.Text)))
	}
	return p
}
