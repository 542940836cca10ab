package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// group is a process group as /proc shows it.
type group struct {
	id      int
	members []int
	// lastPID was the system's newest process when the members were listed.
	lastPID int
}

// passed returns the limit that the group has passed, or "".
func (g *group) passed(limits Limits) string {
	g.list()
	if len(g.members) > limits.Processes {
		return fmt.Sprintf("the limit of %d processes", limits.Processes)
	}
	var threads, memory int64
	for _, pid := range g.members {
		status := procFile(pid, "status")
		threads, memory = threads+field(status, "Threads"), memory+resident(status)
	}
	switch {
	case threads > int64(limits.Threads):
		return fmt.Sprintf("the limit of %d threads", limits.Threads)
	case memory > limits.Memory && g.sharedOnce() > limits.Memory:
		return "the limit of " + Size(limits.Memory) + " of memory"
	}
	return ""
}

func (g *group) list() {
	_, newest := systemTasks()
	if newest != 0 && newest == g.lastPID {
		return
	}
	g.members, g.lastPID = nil, newest
	proc, err := os.Open("/proc")
	if err != nil {
		return
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(-1)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if id, err := unix.Getpgid(pid); err == nil && id == g.id {
				g.members = append(g.members, pid)
			}
		}
	}
}

// sharedOnce is the slower measure, which does not count pages twice after a fork.
func (g *group) sharedOnce() (bytes int64) {
	for _, pid := range g.members {
		if shares := procFile(pid, "smaps_rollup"); shares != "" {
			bytes += (field(shares, "Pss_Anon") + field(shares, "Pss_Shmem")) << 10
		} else {
			bytes += resident(procFile(pid, "status"))
		}
	}
	return bytes
}

func resident(status string) int64 {
	return (field(status, "RssAnon") + field(status, "RssShmem")) << 10
}

// procFile returns "" for a process that has gone.
func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

func field(text, name string) (value int64) {
	if _, rest, found := strings.Cut(text, "\n"+name+":"); found {
		_, _ = fmt.Sscan(rest, &value)
	}
	return value
}

// systemTasks returns how many threads the system has, and the id of its newest.
func systemTasks() (count, newest int) {
	text, _ := os.ReadFile("/proc/loadavg")
	_, rest, _ := strings.Cut(string(text), "/")
	_, _ = fmt.Sscan(rest, &count, &newest)
	return count, newest
}
