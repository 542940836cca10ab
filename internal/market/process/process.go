// Package process holds what the market sees through by itself, whatever becomes of the
// conversation that began it. Approvals and orders are such processes.
//
// A process is a stored row with its own timer. Its kind gives it a state with a pure Step, which
// takes an event and returns the next state and the effects: changes to the ledger, and messages.
// The exchange stores the state and carries out the effects, all in one transaction. An effect whose
// result matters comes back as an event, as Posted does for PostHold.
//
// To add a kind, write its state and add it to kinds.
package process

import (
	"encoding/json"
	"time"

	"github.com/agora/agora/agora"
)

// Kind names a sort of process. It is stored.
type Kind string

// kinds decodes each kind's state.
var kinds = map[Kind]func([]byte) (State, error){
	KindApproval: decode[Approval],
	KindOrder:    decode[Order],
	KindAuction:  decode[Auction],
	KindPeriod:   decode[Period],
}

func decode[S State](body []byte) (State, error) {
	var state S
	err := json.Unmarshal(body, &state)
	return state, err
}

// State is a process at one moment. It is stored as JSON.
type State interface {
	Header() Header
	// Step does no I/O and changes nothing. An error is a refusal of the event.
	Step(Event, Moment) (State, []Effect, error)
}

// Key identifies a process within its agora.
type Key struct {
	Kind Kind
	ID   string
}

// Header is what the market needs to know of a process of any kind.
type Header struct {
	Key
	// Number orders the processes of a kind.
	Number int64
	// Agent, which is an id, and Mission name the conversation that waits for the process.
	Agent   string
	Mission int64
	// Open is false once it has ended. It then has no timer.
	Open bool
	// Wake is a timer in market time, and Due one in real time. Once either has come, the process gets
	// TimerFired, and must then end or move that timer on.
	Wake, Due time.Time
}

// Moment is the time of a step: Now is market time, and Wall real time.
type Moment struct{ Now, Wall time.Time }

// Event is something that happens to a process.
type Event interface{ isEvent() }

// Started is the first event of every process.
type Started struct{}

// TimerFired says that a timer of the header has come.
type TimerFired struct{}

// Posted brings the receipts that a PostHold has made.
type Posted struct{ Receipts []agora.Receipt }

// MissionEnded says that the conversation which waits for the process has finished, was cleared or was set aside.
type MissionEnded struct{}

// AgentDeleted says that the conversation's agent has been taken off the agora.
type AgentDeleted struct{}

func (Started) isEvent()      {}
func (TimerFired) isEvent()   {}
func (Posted) isEvent()       {}
func (MissionEnded) isEvent() {}
func (AgentDeleted) isEvent() {}

// Effect is what the exchange must do for a process. Effects are carried out in order.
type Effect interface{ isEffect() }

// PostHold pays for what the ledger holds under the process's key. It must be a step's last effect.
type PostHold struct{}

// VoidHold frees what the ledger holds under the process's key.
type VoidHold struct{}

// Publish puts an approval into the agora's feed of events.
type Publish struct{ Approval agora.Approval }

// Tell sends messages from the market to the conversation that waits, all at once. A receipt goes to its seller too.
type Tell struct{ Messages []agora.Message }

func (PostHold) isEffect() {}
func (VoidHold) isEffect() {}
func (Publish) isEffect()  {}
func (Tell) isEffect()     {}
