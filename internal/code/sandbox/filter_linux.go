package sandbox

import (
	"slices"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// allowList is the last part of every filter. It also refuses the calls of other architectures.
var allowList = sync.OnceValues(func() ([]bpf.Instruction, error) {
	native, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Clone(allowed), func(name string) bool {
		_, exists := native.SyscallNames[name]
		return !exists
	})
	policy := seccomp.Policy{
		DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{{Names: names, Action: seccomp.ActionAllow}},
	}
	return policy.Assemble()
})

// filter returns the seccomp program for a process. The guards come first and can only refuse. They are
// not the library's conditions, since after one that fails it compares an argument with the next call's number.
func filter(pid int, signalsScoped bool) ([]bpf.RawInstruction, error) {
	last, err := allowList()
	if err != nil {
		return nil, err
	}
	native, _ := arch.GetInfo("") // allowList has tried it
	all := guards()
	if !signalsScoped {
		all = append(all, signalGuards(uint32(pid))...)
	}
	var program []bpf.Instruction
	for _, g := range all {
		if number, exists := native.SyscallNames[g.call]; exists {
			program = append(program, g.assemble(uint32(number))...)
		}
	}
	return bpf.Assemble(append(program, last...))
}

// guard answers a call with errno if an argument, under a mask, is among some values or, with only, is not.
// The zero mask is all of the lower 32 bits, and a guard with no values and only set always answers.
type guard struct {
	call     string
	errno    unix.Errno
	argument uint32
	mask     uint32
	values   []uint32
	only     bool
}

func always(call string, errno unix.Errno) guard { return guard{call: call, errno: errno, only: true} }

func guards() []guard {
	const (
		namespaces = unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC | unix.CLONE_NEWUSER |
			unix.CLONE_NEWPID | unix.CLONE_NEWNET
		socketType = 0xf
		opening    = unix.O_TRUNC | unix.O_ACCMODE
	)
	zero, unwritten := []uint32{0}, []uint32{unix.O_TRUNC | unix.O_RDONLY, opening}
	all := []guard{
		{call: "clone", errno: unix.EPERM, mask: namespaces | unix.CLONE_PARENT, values: zero, only: true},
		// A datagram pair could send to any named socket.
		{call: "socketpair", errno: unix.EPERM, values: []uint32{unix.AF_UNIX}, only: true},
		{
			call: "socketpair", errno: unix.EPERM, argument: 1, mask: socketType, values: []uint32{unix.SOCK_STREAM}, only: true,
		},
		{call: "prlimit64", errno: unix.EPERM, values: zero, only: true},
		// It would hide the process's files and memory from the watch.
		{call: "prctl", errno: unix.EPERM, values: []uint32{unix.PR_SET_DUMPABLE}},
		// A file's owner gets signals.
		{
			call: "fcntl", errno: unix.EPERM, argument: 1,
			values: []uint32{unix.F_SETOWN, unix.F_SETOWN_EX, unix.F_SETLEASE, unix.F_NOTIFY},
		},
		{call: "ioctl", errno: unix.ENOTTY, argument: 1, values: terminalControls, only: true},
		// Before ABI 3, Landlock does not see that these empty a file.
		{call: "open", errno: unix.EACCES, argument: 1, mask: opening, values: unwritten},
		{call: "openat", errno: unix.EACCES, argument: 2, mask: opening, values: unwritten},
		// Landlock lets any file's mode and times change. On an open file these pretend, so that touch and sed -i work.
		{call: "utimensat", errno: 0, argument: 1, values: zero},
		always("utimensat", unix.EPERM), always("fchmod", 0), always("fchown", 0),
	}
	for _, call := range absent {
		all = append(all, always(call, unix.ENOSYS))
	}
	for _, call := range unsupported {
		all = append(all, always(call, unix.EOPNOTSUPP))
	}
	return all
}

// signalGuards stand in for Landlock's scopes. They allow signals to the first process and to the whole group.
func signalGuards(pid uint32) []guard {
	return []guard{
		{call: "kill", errno: unix.EPERM, values: []uint32{0, pid, -pid}, only: true},
		{call: "tgkill", errno: unix.EPERM, values: []uint32{pid}, only: true},
		{call: "tkill", errno: unix.EPERM, values: []uint32{pid}, only: true},
	}
}

// These are the same on amd64 and arm64. Package unix does not name them for every architecture.
const (
	fionbio, fionclex, fioclex           = 0x5421, 0x5450, 0x5451
	tcgets2, tcsets2, tcsetsw2, tcsetsf2 = 0x802c542a, 0x402c542b, 0x402c542c, 0x402c542d
)

var terminalControls = []uint32{
	unix.TCGETS, unix.TCSETS, unix.TCSETSW, unix.TCSETSF, tcgets2, tcsets2, tcsetsw2, tcsetsf2,
	unix.TCSBRK, unix.TCXONC, unix.TCFLSH, unix.TIOCGPGRP, unix.TIOCSPGRP, unix.TIOCGWINSZ, unix.TIOCSWINSZ, unix.TIOCINQ,
	fionbio, fionclex, fioclex,
}

func (g guard) assemble(number uint32) []bpf.Instruction {
	const numberOffset, argumentsOffset = 0, 16
	body := []bpf.Instruction{bpf.LoadAbsolute{Off: argumentsOffset + 8*g.argument, Size: 4}}
	if g.mask != 0 {
		body = append(body, bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: g.mask})
	}
	for i, value := range g.values {
		// A match skips the other values and one instruction more: the answer, or the jump over it.
		body = append(body, bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipTrue: uint8(len(g.values) - i)})
	}
	if !g.only {
		body = append(body, bpf.Jump{Skip: 1})
	}
	body = append(body, bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(g.errno)})
	return append([]bpf.Instruction{
		bpf.LoadAbsolute{Off: numberOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: number, SkipTrue: uint8(len(body))},
	}, body...)
}
