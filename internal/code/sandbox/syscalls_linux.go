package sandbox

import "strings"

// allowed are the system calls that a program may make, unless a guard objects to their arguments.
// Left out is all that reaches a network, another process or the kernel's settings, changes a file's
// mode, owner or times, leaves the process group, or holds memory that no process accounts for.
var allowed = strings.Fields(`
	read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile splice tee copy_file_range
	open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl ioctl flock fsync fdatasync
	ftruncate fadvise64 readahead
	stat lstat fstat fstatat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
	readlinkat getdents getdents64
	getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat
	symlink symlinkat mknod mknodat
	umask

	brk mmap munmap mremap mprotect madvise msync mincore membarrier mseal pkey_alloc pkey_free
	pkey_mprotect map_shadow_stack
	get_mempolicy

	clone fork vfork execve execveat exit exit_group wait4 waitid set_tid_address set_robust_list rseq futex futex_waitv
	arch_prctl prctl getrlimit setrlimit prlimit64 getrusage times sched_yield sched_getaffinity
	sched_getparam sched_getscheduler
	sched_get_priority_min sched_get_priority_max getpriority getcpu restart_syscall
	getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups capget

	rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
	signalfd signalfd4 pause
	kill tgkill tkill

	poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
	socketpair sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt setsockopt

	time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep alarm getitimer setitimer
	timer_create timer_settime timer_gettime timer_getoverrun timer_delete timerfd_create timerfd_settime timerfd_gettime
	uname sysinfo getrandom
`)

// absent calls fail as on an old kernel, which makes libraries fall back on one that is allowed.
// A filter cannot see the arguments of clone3 and openat2.
var absent = strings.Fields(`
	clone3 openat2 fallocate memfd_create pidfd_open io_uring_setup fchmodat2
`)

// unsupported calls fail as on a file system without extended attributes, which programs expect.
var unsupported = strings.Fields(`
	getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
`)
