package launch

import (
	"syscall"
	"unsafe"
)

// What package syscall is too old to name.
const (
	sysCloseRange           = 436
	sysLandlockRestrictSelf = 446
	closeRangeOnExec        = 1 << 2
	prSetNoNewPrivs         = 38
	seccompModeFilter       = 2
	capabilityVersion3      = 0x20080522
)

// Confinement is a thread's. Go keeps init on one thread, and only that lives on after execve.
func init() {
	if _, wanted := syscall.Getenv(Variable); !wanted {
		return
	}
	var orders Orders
	read(orders.memory())
	text := make([]byte, orders.textSize)
	read(text)
	argv, envp := split(text, orders.arguments)
	confine(&orders)
	// Nothing is allocated from here on, since this process may be over its limits already.
	for _, limit := range orders.Limits {
		setLimit(limit)
	}
	_, _, errno := syscall.RawSyscall(syscall.SYS_EXECVE, uintptr(unsafe.Pointer(argv[0])),
		uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&envp[0])))
	must("running it", errno)
}

func read(into []byte) {
	for len(into) > 0 {
		switch n, err := syscall.Read(OrdersFD, into); {
		case n > 0:
			into = into[n:]
		case err != syscall.EINTR: //nolint:errorlint // nothing wraps it
			must("reading the orders", syscall.EPIPE)
		}
	}
}

func split(text []byte, arguments int) (argv, envp []*byte) {
	var starts []*byte
	for i := range text {
		if i == 0 || text[i-1] == 0 {
			starts = append(starts, &text[i])
		}
	}
	return append(starts[:arguments:arguments], nil), append(starts[arguments:], nil)
}

func confine(orders *Orders) {
	_, _, errno := syscall.RawSyscall(sysCloseRange, OrdersFD, uintptr(^uint32(0)), closeRangeOnExec)
	must("closing inherited files", errno)
	_, _, errno = syscall.RawSyscall6(syscall.SYS_PRCTL, prSetNoNewPrivs, 1, 0, 0, 0, 0)
	must("giving up new privileges", errno)
	header, none := [2]uint32{capabilityVersion3}, [6]uint32{}
	_, _, errno = syscall.RawSyscall(syscall.SYS_CAPSET, uintptr(unsafe.Pointer(&header)),
		uintptr(unsafe.Pointer(&none)), 0)
	must("dropping capabilities", errno)
	_, _, errno = syscall.RawSyscall(sysLandlockRestrictSelf, RulesetFD, 0, 0)
	must("applying Landlock", errno)
	program := syscall.SockFprog{
		Len: uint16(orders.Instructions), Filter: (*syscall.SockFilter)(unsafe.Pointer(&orders.Filter)),
	}
	_, _, errno = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_SECCOMP, seccompModeFilter,
		uintptr(unsafe.Pointer(&program)))
	must("applying seccomp", errno)
}

// setLimit keeps a limit that is lower already.
func setLimit(limit Limit) {
	var now syscall.Rlimit
	err := syscall.Getrlimit(limit.Resource, &now)
	if most := min(limit.Most, now.Max); err == nil {
		err = syscall.Setrlimit(limit.Resource, &syscall.Rlimit{Cur: most, Max: most})
	}
	if err != nil {
		fail("setting a limit", err)
	}
}

func must(step string, errno syscall.Errno) {
	if errno != 0 {
		fail(step, errno)
	}
}

func fail(step string, err error) {
	_, _ = syscall.Write(ReportFD, []byte(step+": "+err.Error()))
	syscall.Exit(127)
}
