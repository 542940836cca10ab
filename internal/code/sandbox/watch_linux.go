package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	busyInterval   = 25 * time.Millisecond
	frozenInterval = 2 * time.Second
	folderInterval = 200 * time.Millisecond
	maxFiles       = 10_000
)

// watch kills a program that passes a limit on the sum of its processes or files.
// The kernel's own limits are for one process or one file, and root has none on processes.
func (p *Process) watch(limits Limits, folder *folderWatch) {
	processes := group{id: p.cmd.Process.Pid}
	for p.awaitCheck() {
		passed := processes.passed(limits)
		if passed == "" {
			passed = folder.passed(processes.members)
		}
		if passed != "" {
			p.signal(kill, func() { p.exit.Limit = passed })
			return
		}
	}
}

// awaitCheck reports false once the program has ended.
func (p *Process) awaitCheck() bool {
	p.mu.Lock()
	frozen := p.frozen
	p.mu.Unlock()
	if frozen {
		select {
		case <-p.thawed:
		case <-time.After(frozenInterval):
			// A timer that sends SIGCONT would have woken it.
			p.refreeze()
		case <-p.done:
		}
	}
	select {
	case <-time.After(busyInterval):
		return true
	case <-p.done:
		return false
	}
}

func (p *Process) refreeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.frozen && !p.ended {
		send(p.cmd.Process, freeze)
	}
}

// folderWatch objects to a folder that is too full and still grows, so that it can always be tidied.
type folderWatch struct {
	path         string
	limit        int64
	checked      time.Time
	bytes, files int64
}

func watchFolder(path string, limit int64) *folderWatch {
	w := &folderWatch{path: path, limit: limit}
	w.measure(nil)
	return w
}

func (w *folderWatch) full() bool { return w.bytes > w.limit || w.files > maxFiles }

func (w *folderWatch) measure(processes []int) {
	w.bytes, w.files = unlinkedBytes(processes), 0
	walk(w.path, func(info fs.FileInfo) { w.bytes, w.files = w.bytes+info.Size(), w.files+1 })
	w.checked = time.Now()
}

func (w *folderWatch) passed(processes []int) string {
	if time.Since(w.checked) < folderInterval {
		return ""
	}
	before := *w
	w.measure(processes)
	switch {
	case w.bytes > max(w.limit, before.bytes):
		return "the limit of " + Size(w.limit) + " in the scratch folder"
	case w.files > max(maxFiles, before.files):
		return fmt.Sprintf("the limit of %d files in the scratch folder", maxFiles)
	}
	return ""
}

// unlinkedBytes counts the files that have no name, and live on because they are open.
func unlinkedBytes(processes []int) (bytes int64) {
	seen := map[uint64]bool{}
	for _, pid := range processes {
		descriptors := fmt.Sprintf("/proc/%d/fd/", pid)
		open, _ := os.ReadDir(descriptors)
		for _, entry := range open {
			var file unix.Stat_t
			if unix.Stat(descriptors+entry.Name(), &file) == nil && file.Nlink == 0 && !seen[file.Ino] {
				bytes, seen[file.Ino] = bytes+file.Size, true
			}
		}
	}
	return bytes
}
