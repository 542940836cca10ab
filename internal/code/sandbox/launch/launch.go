// Package launch is the first stage of a sandboxed process: the program runs itself
// again with [Variable] set, confines that copy, and replaces it with the command.
//
// It must import nothing that needs package os. Go then initialises it before os,
// and so before any package that could act on the world or take time to start. That
// is why a program gets the sandbox without a line in its main.
package launch

import "unsafe"

// Variable is set in the environment of a process that is to confine itself.
const Variable = "AGORA_SANDBOX_LAUNCH"

// The descriptors that such a process inherits.
const (
	// OrdersFD is a pipe that brings the encoded Orders.
	OrdersFD = 3 + iota
	// RulesetFD is a Landlock ruleset.
	RulesetFD
	// ReportFD is a pipe that gets the reason for a failure, and nothing otherwise.
	ReportFD
)

// Orders say how to confine the process.
type Orders struct {
	Limits       [5]Limit
	Instructions int
	Filter       [1024]Instruction
	// The command's arguments and then its environment follow in textSize bytes, each ended by a NUL.
	arguments, textSize int
}

// Limit is a resource limit, both soft and hard.
type Limit struct {
	Resource int
	Most     uint64
}

// Instruction is one of a seccomp filter, as the kernel takes it.
type Instruction struct {
	Op     uint16
	Jt, Jf uint8
	K      uint32
}

// Encode returns the orders for a command, whose strings must hold no NUL.
func (o Orders) Encode(args, env []string) []byte {
	var text []byte
	for _, list := range [][]string{args, env} {
		for _, s := range list {
			text = append(append(text, s...), 0)
		}
	}
	o.arguments, o.textSize = len(args), len(text)
	return append(o.memory(), text...)
}

// memory can stand for the orders, since the same program writes and reads them.
func (o *Orders) memory() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(o)), unsafe.Sizeof(*o)) }
